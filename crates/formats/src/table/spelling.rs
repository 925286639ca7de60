//! Names and units, however they are spelt.

/// Only the letters and digits, in lower case, so that `MJ/m²`, `MJ m-2` and `mj_m2` agree.
pub fn plain(text: &str) -> String {
    words(text).concat()
}

pub(crate) fn words(text: &str) -> Vec<String> {
    let signs = [("³", "3"), ("²", "2"), ("¹", "1"), ("℃", "c"), ("℉", "f"), ("%", " percent ")];
    let text = signs.iter().fold(text.to_lowercase(), |text, (sign, spelt)| text.replace(sign, spelt));
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
