//! A view of RON text that keeps enum names and places in the text, which `ron::Value` drops.

use std::{fmt, ops::Range};

use ron::value::RawValue;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// One valid RON value, as a slice of its document.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'a>(&'a str);

/// What a struct, tuple or list holds: each value, with its name if it has one.
pub(crate) struct Entries<'a>(pub Vec<(Option<String>, Node<'a>)>);

impl<'a> Node<'a> {
    pub const NESTING_LIMIT: usize = 32;

    pub fn parse(text: &'a str) -> Result<Self, ron::error::SpannedError> {
        // ron counts each level of a struct twice.
        let options = ron::Options::default().with_recursion_limit(2 * Self::NESTING_LIMIT);
        options.from_str::<&RawValue>(text).map(Self::from_raw)
    }

    fn from_raw(raw: &'a RawValue) -> Self {
        Self(raw.trim().get_ron())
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

    pub fn is_word(self) -> bool {
        self.name() == Some(self.0)
    }

    /// `None` for a value without brackets.
    pub fn entries(self) -> Option<Entries<'a>> {
        let brackets = &self.0[self.name().map_or(0, str::len)..];
        self.0.ends_with([')', ']']).then(|| ron::from_str(brackets).ok())?
    }

    /// The values of a list or tuple.
    pub fn items(self) -> Option<Vec<Self>> {
        self.entries()?.0.into_iter().map(|(name, node)| name.is_none().then_some(node)).collect()
    }

    pub fn fields(self) -> Option<Vec<(String, Self)>> {
        let entries = self.entries().filter(|_| self.0.ends_with(')'))?;
        entries.0.into_iter().map(|(name, node)| Some((name?, node))).collect()
    }

    /// The field with this name, or the item with this number.
    pub fn child(self, step: &str) -> Option<Self> {
        let entries = self.entries()?.0;
        match step.parse::<usize>() {
            Ok(index) => entries.get(index).filter(|entry| entry.0.is_none()),
            Err(_) => entries.iter().find(|entry| entry.0.as_deref() == Some(step)),
        }
        .map(|entry| entry.1)
    }

    /// The deepest value along `path`, and the steps that lead nowhere.
    pub fn descend<S: AsRef<str>>(self, path: &[S]) -> (Self, &[S]) {
        match path.first().and_then(|step| self.child(step.as_ref())) {
            Some(child) => child.descend(&path[1..]),
            None => (self, path),
        }
    }

    pub fn value<T: Deserialize<'a>>(self) -> Option<T> {
        ron::from_str(self.0).ok()
    }
}

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("values in brackets")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(raw) = items.next_element()? {
            self.0.push((None, Node::from_raw(raw)));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some((name, raw)) = fields.next_entry()? {
            self.0.push((Some(name), Node::from_raw(raw)));
        }
        Ok(self)
    }
}
