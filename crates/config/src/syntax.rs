//! A view of RON text that keeps enum names and places in the text, which `ron::Value` drops.

use std::ops::Range;

use ron::value::RawValue;
use serde::Deserialize;

use super::tokens::tokens;

/// One valid RON value, as a slice of its document.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a>(&'a str);

/// What a struct, tuple or list holds: each value, with its name if it has one.
pub(crate) struct Entries<'a>(pub Vec<(Option<&'a str>, Node<'a>)>);

impl<'a> Node<'a> {
    pub const NESTING_LIMIT: usize = 32;

    pub fn parse(text: &'a str) -> Result<Self, ron::error::SpannedError> {
        // ron counts each level of a struct twice.
        let options = ron::Options::default().with_recursion_limit(2 * Self::NESTING_LIMIT);
        options.from_str::<&RawValue>(text).map(|raw| Self::known_valid(raw.get_ron()))
    }

    /// For text that has been parsed before. Blanks and comments around the value are left off.
    pub(crate) fn known_valid(text: &'a str) -> Self {
        let span = tokens(text).reduce(|first, last| first.start..last.end);
        Self(&text[span.unwrap_or_default()])
    }

    /// The value that stands at `span` in valid text.
    pub fn at(text: &'a str, span: Range<usize>) -> Self {
        Self(&text[span])
    }

    pub fn text(self) -> &'a str {
        self.0
    }

    /// Where the value stands in the document that it came from.
    pub fn span(self, document: &str) -> Range<usize> {
        let start = self.0.as_ptr().addr() - document.as_ptr().addr();
        start..start + self.0.len()
    }

    /// The word before the brackets, as in `Rows(…)`, or the bare word, as in `Off`.
    pub fn name(self) -> Option<&'a str> {
        let end = self.0.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.0.len());
        let is_raw_string = self.0[end..].starts_with(['"', '#']);
        (self.0.starts_with(char::is_alphabetic) && !is_raw_string).then(|| &self.0[..end])
    }

    /// `None` for a value without brackets.
    pub(crate) fn entries(self) -> Option<Entries<'a>> {
        self.0.ends_with([')', ']']).then(|| Entries(self.each_entry().collect()))
    }

    /// It reads only as far as it is asked to.
    fn each_entry(self) -> impl Iterator<Item = (Option<&'a str>, Self)> {
        let text = if self.0.ends_with([')', ']']) { self.0 } else { "" };
        let (mut tokens, mut depth) = (tokens(text), 0);
        std::iter::from_fn(move || {
            let (mut name, mut value) = (None, None::<Range<usize>>);
            for token in tokens.by_ref() {
                let (first, outer_depth) = (text.as_bytes()[token.start], depth);
                match first {
                    b'(' | b'[' | b'{' => depth += 1,
                    b')' | b']' | b'}' => depth -= 1,
                    _ => {}
                }
                match (outer_depth, first) {
                    (0, _) => {}
                    (1, b',' | b')' | b']') => break,
                    (1, b':') => name = value.take().map(|word| text[word].trim_start_matches("r#")),
                    _ => value = Some(value.map_or(token.start, |value| value.start)..token.end),
                }
            }
            Some((name, Self(&text[value?])))
        })
    }

    /// The values of a list or tuple.
    pub(crate) fn items(self) -> Option<Vec<Self>> {
        self.entries()?.0.into_iter().map(|(name, node)| name.is_none().then_some(node)).collect()
    }

    pub fn fields(self) -> Option<Vec<(String, Self)>> {
        let entries = self.entries().filter(|_| self.0.ends_with(')'))?;
        entries.0.into_iter().map(|(name, node)| Some((name?.to_owned(), node))).collect()
    }

    /// The field with this name, or the item with this number.
    pub fn child(self, step: &str) -> Option<Self> {
        match step.parse::<usize>() {
            Ok(index) => self.each_entry().nth(index).filter(|entry| entry.0.is_none()),
            Err(_) => self.each_entry().find(|entry| entry.0 == Some(step)),
        }
        .map(|entry| entry.1)
    }

    /// The deepest value along `path`, and the steps that lead nowhere.
    pub(crate) fn descend<S: AsRef<str>>(self, path: &[S]) -> (Self, &[S]) {
        match path.first().and_then(|step| self.child(step.as_ref())) {
            Some(child) => child.descend(&path[1..]),
            None => (self, path),
        }
    }

    pub fn value<T: Deserialize<'a>>(self) -> Option<T> {
        ron::from_str(self.0).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_end_where_ron_ends_them() {
        let values = [
            r#""a, \"b\": ) // c \\""#,
            r##"r#"say "x, ]" \"#"##,
            r#"r"\""#,
            r#"b"x)""#,
            "')'",
            r"'\''",
            "'\"'",
            "-1.5e-3",
            "\"é,\"",
            "Rows /* ( /* , */ ] */ (a: 1, b: [2, (3, 4)], // ),\n)",
            "{\"k\": [1], \"l\": ()}",
            "()",
        ];
        for gap in ["", " ", "\r\n\t", "/* \" */", " // it's, (\n", "\u{200E}"] {
            let list = format!("{gap}[{gap}{}{gap},{gap}]{gap}", values.join(&format!("{gap},{gap}")));
            let by_ron: Vec<&RawValue> = ron::from_str(&list).unwrap();
            let items = Node::parse(&list).unwrap().items().unwrap();
            assert!(items.iter().map(|item| item.text()).eq(by_ron.iter().map(|raw| raw.trim().get_ron())));
            assert_eq!(items.len(), values.len());
            for value in values {
                let group = format!("Name{gap}({gap}first{gap}:{gap}{value}{gap},r#last:0{gap})");
                let fields = Node::parse(&group).unwrap().fields().unwrap();
                let fields = fields.iter().map(|(name, node)| (name.as_str(), node.text()));
                assert_eq!(Vec::from_iter(fields), [("first", value), ("last", "0")]);
            }
        }
    }
}
