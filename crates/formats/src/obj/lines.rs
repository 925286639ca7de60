//! The statements of an OBJ or MTL file. They stay bytes, since names come in any encoding.

use crownshy_base::error::excerpt;

pub(super) struct Statement<'a> {
    pub line: usize,
    pub keyword: &'a [u8],
    /// All that follows the keyword. A name may hold a `#`, as 3ds Max's "Material #25" does.
    pub rest: &'a [u8],
}

/// The first word, and what follows it.
pub(super) fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    let (word, rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

/// `text` without a comment that follows a blank.
pub(super) fn before_comment(text: &[u8]) -> &[u8] {
    let end = text.windows(2).position(|pair| pair[0].is_ascii_whitespace() && pair[1] == b'#');
    text[..end.unwrap_or(text.len())].trim_ascii_end()
}

pub(super) fn shown(text: &[u8]) -> String {
    excerpt(&String::from_utf8_lossy(text))
}

/// Some exporters write the decimal comma of their locale, and some put commas between numbers.
pub(super) fn number(word: &[u8]) -> Result<f64, String> {
    let parse = |text: &str| {
        text.parse::<f64>().or_else(|_| text.trim_end_matches(',').replace(',', ".").parse()).ok()
    };
    let number = std::str::from_utf8(word).ok().and_then(parse).filter(|&number| (number as f32).is_finite());
    number.ok_or_else(|| format!("`{}` is not a finite number", shown(word)))
}

impl<'a> Statement<'a> {
    pub fn words(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let data = self.rest.split(|&byte| byte == b'#').next().unwrap_or_default();
        data.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
    }

    /// Up to `N` numbers, and how many there were. There must be at least `least`.
    pub fn numbers<const N: usize>(&self, least: usize) -> Result<([f64; N], usize), String> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        for (slot, word) in numbers.iter_mut().zip(self.words()) {
            *slot = number(word)?;
            count += 1;
        }
        if count < least {
            return Err(format!("`{}` needs {least} numbers, and has {count}", shown(self.keyword)));
        }
        Ok((numbers, count))
    }
}

/// Calls `take` with each statement, its keyword in lower case. An error comes back with its line.
pub(super) fn for_each(
    mut text: &[u8],
    mut take: impl FnMut(&Statement) -> Result<(), String>,
) -> Result<(), (usize, String)> {
    let (mut joined, mut keyword, mut line, mut first_line) = (Vec::new(), Vec::new(), 0, 0);
    while !text.is_empty() {
        let end = text.iter().position(|&byte| byte == b'\n' || byte == b'\r').unwrap_or(text.len());
        let mut content = text[..end].trim_ascii();
        text = &text[(end + 1 + usize::from(text[end..].starts_with(b"\r\n"))).min(text.len())..];
        line += 1;
        if joined.is_empty() {
            first_line = line;
            if content.starts_with(b"#") {
                continue;
            }
        }
        // In GBK and Shift JIS the last byte of a name can be that of a backslash.
        if let Some(start) = content.strip_suffix(b"\\").filter(|start| start.last().is_none_or(u8::is_ascii))
        {
            joined.extend_from_slice(start);
            joined.push(b' ');
            if !text.is_empty() {
                continue;
            }
            content = b"";
        }
        if !joined.is_empty() {
            joined.extend_from_slice(content);
            content = joined.trim_ascii();
        }
        let (word, rest) = split_word(content);
        keyword.clear();
        keyword.extend(word.iter().map(u8::to_ascii_lowercase));
        if !word.is_empty() {
            take(&Statement { line: first_line, keyword: &keyword, rest })
                .map_err(|problem| (first_line, problem))?;
        }
        joined.clear();
    }
    Ok(())
}
