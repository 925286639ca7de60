//! The outline of text that ron has already found valid.
//!
//! ron reads a value several times over to hand out its text, and again for each level of brackets.
//! Finding the commas here keeps a walk down a large scene to one quick pass for each level.

use std::ops::Range;

/// The place of each bracket, comma and colon, and of the words and literals between them.
/// Blanks and comments are left out.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (end, text.get(end..).filter(|rest| !rest.is_empty())?);
            match gap_length(rest) {
                0 => {
                    end += token_length(rest);
                    return Some(start..end);
                }
                gap => end += gap,
            }
        }
    })
}

fn is_blank(letter: char) -> bool {
    // ron also skips the marks of writing direction.
    letter.is_whitespace() || matches!(letter, '\u{200E}' | '\u{200F}')
}

/// The blanks, or the comment, with which `text` starts.
fn gap_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'/', b'/', ..] => text.find('\n').unwrap_or(text.len()),
        bytes @ [b'/', b'*', ..] => {
            let (mut depth, mut at) = (1, 2);
            while depth > 0 && at < bytes.len() {
                (depth, at) = match bytes[at..] {
                    [b'/', b'*', ..] => (depth + 1, at + 2),
                    [b'*', b'/', ..] => (depth - 1, at + 2),
                    _ => (depth, at + 1),
                };
            }
            at
        }
        _ => text.len() - text.trim_start_matches(is_blank).len(),
    }
}

fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    match bytes[0] {
        quote @ (b'"' | b'\'') => {
            // The first letter between single quotes may be one itself.
            let mut at = if text.starts_with("''") { 2 } else { 1 };
            while at < bytes.len() && bytes[at] != quote {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            bytes.len().min(at + 1)
        }
        b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b':' | b'/' => 1,
        _ => {
            let ends_word = |letter| {
                matches!(letter, '(' | ')' | '[' | ']' | '{' | '}' | ',' | ':' | '/' | '"' | '\'')
                    || is_blank(letter)
            };
            let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
            let prefix = word.trim_end_matches('#');
            match rest.strip_prefix('"').filter(|_| matches!(prefix, "r" | "br")) {
                Some(raw_string) => {
                    let close = format!("\"{}", &word[prefix.len()..]);
                    raw_string.find(&close).map_or(text.len(), |at| word.len() + 1 + at + close.len())
                }
                None => word.len(),
            }
        }
    }
}
