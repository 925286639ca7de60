//! The grammar of an organ's address, such as `3/2/petiole.2`.

use crownshy_base::error::excerpt;

use super::schema::Mistake;

/// The kinds that an address names by a word. A stem goes by its rank.
const NAMED_KINDS: [&str; 7] = ["petiole", "peduncle", "blade", "flower", "fruit", "root", "tendril"];
const STEM_KINDS: [&str; 2] = ["internode", "sheath"];

fn plain_number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|number: &u32| number.to_string() == text)
}

/// Refuses an address that no organ of any plant could have.
pub(super) fn check(address: &str) -> Result<(), Mistake> {
    let refuse = |problem: &str| {
        Err(Mistake::new(format!(
            "`{}` is no organ's address: {problem}. For example, 5 is the main stem from rank 5 up, and 3/petiole the leaf on node 3",
            excerpt(address)
        )))
    };
    for (place, step) in address.replace(' ', "").to_lowercase().split('/').enumerate() {
        let (name, count) = step.split_once('.').map_or((step, None), |(name, count)| (name, Some(count)));
        let is_rank = plain_number(name).is_some();
        if STEM_KINDS.contains(&name) {
            return refuse(&format!("a stem goes by the number of its rank, and not by the word `{name}`"));
        } else if !is_rank && !name.starts_with(char::is_alphabetic) {
            return refuse("its steps are ranks and kinds of organ, with one / between two");
        } else if !is_rank && !NAMED_KINDS.contains(&name) {
            return Err(Mistake::unknown("kind of organ", name, NAMED_KINDS));
        } else if place == 0 && (!is_rank || count.is_some()) {
            return refuse("it must start with a rank on the main stem");
        } else if count.is_some_and(|count| plain_number(count).is_none_or(|count| count < 2)) {
            return refuse(
                "a dot picks the second or a later one of several, as in `.2`; the first has none",
            );
        }
    }
    Ok(())
}
