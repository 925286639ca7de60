//! The topological code, such as `^<E6<<E10+F1`, and the entities that it names.

use std::collections::HashMap;

use crownshy_base::error::excerpt;

use super::Class;

const ENTITY_LIMIT: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// `/`: it is a part of the entity before it.
    Component,
    /// `<`: it goes on from it.
    Successor,
    /// `+`: it is borne on it.
    Branch,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    /// An index in the graph's classes.
    pub class: usize,
    pub index: u32,
    /// The entity before it in its name, which is earlier in the list.
    pub before: Option<usize>,
    pub edge: Edge,
    /// The entity of a coarser scale that it is a part of.
    pub complex: Option<usize>,
    /// The line that first names it.
    pub line: usize,
    /// The rows of features that it has, of which the last counts most.
    pub rows: Vec<usize>,
}

/// Each spelling of an edge, longest first: whether it stands for a range, and whether all of that share the row.
const EDGES: [(&str, Edge, bool, bool); 7] = [
    ("<.<", Edge::Successor, true, true),
    ("+.+", Edge::Branch, true, true),
    ("<<", Edge::Successor, true, false),
    ("++", Edge::Branch, true, false),
    ("<", Edge::Successor, false, false),
    ("+", Edge::Branch, false, false),
    ("/", Edge::Component, false, false),
];

pub(super) struct Coder<'a> {
    classes: &'a [Class],
    pub entities: Vec<Entity>,
    named: HashMap<(Option<usize>, Edge, usize, u32), usize>,
    /// Where each column's latest code ended.
    positions: Vec<(usize, usize)>,
    aliases: HashMap<String, usize>,
}

impl<'a> Coder<'a> {
    pub fn new(classes: &'a [Class]) -> Self {
        let (entities, named, positions, aliases) = Default::default();
        Self { classes, entities, named, positions, aliases }
    }

    /// Reads one cell, and returns the entities to which its line's features belong.
    pub fn read(&mut self, code: &str, column: usize, line: usize) -> Result<Vec<usize>, String> {
        let code: String = code.split_whitespace().collect();
        // `^` goes on in its own column, `*` observes that entity again, and any other code goes on from the left.
        let goes_on = code.starts_with(['^', '*']);
        self.positions.retain(|position| position.0 < column + usize::from(goes_on));
        let (mut rest, mut at) =
            (code.trim_start_matches(['^', '*']), self.positions.last().map(|own| own.1));
        let mut is_whole_name = at.is_none();
        if let Some((alias, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
            let known = self.aliases.get(alias).ok_or_else(|| format!("no alias `{}`", excerpt(alias)))?;
            (rest, at, is_whole_name) = (after, Some(*known), true);
        }
        let mut owners = Vec::from_iter(at);
        while !rest.is_empty() {
            let &(sign, edge, is_range, is_shared) = EDGES
                .iter()
                .find(|edge| rest.starts_with(edge.0))
                .ok_or_else(|| format!("expected /, < or + before `{}`", excerpt(rest)))?;
            let (class, last_index);
            (class, last_index, rest) = self.label(&rest[sign.len()..])?;
            let first_index = match at.map(|at| &self.entities[at]) {
                _ if !is_range => last_index,
                Some(start) if start.class == class && start.index < last_index => start.index + 1,
                _ => {
                    return Err(format!(
                        "a range with {sign} must rise within one class, as E1{sign}E5 does"
                    ));
                }
            };
            if self.entities.len() + (last_index - first_index) as usize >= ENTITY_LIMIT {
                return Err(format!("the file has more than the limit of {ENTITY_LIMIT} entities"));
            }
            for index in first_index..=last_index {
                // People give one label to each leaf of a whorl, so only a whole name can repeat a branch.
                let may_repeat = is_whole_name || edge != Edge::Branch;
                let entity = self.step(at, (edge, class, index), may_repeat, line)?;
                owners.truncate(if is_shared { owners.len() } else { 0 });
                owners.push(entity);
                at = Some(entity);
            }
        }
        self.positions.retain(|position| position.0 < column);
        self.positions.extend(at.map(|at| (column, at)));
        Ok(owners)
    }

    pub fn call(&mut self, entity: usize, alias: &str) {
        self.aliases.insert(alias.to_owned(), entity);
    }

    /// A class, an index, and what follows them.
    fn label<'b>(&self, text: &'b str) -> Result<(usize, u32, &'b str), String> {
        let (label, rest) = text.split_at(text.find(['/', '<', '+']).unwrap_or(text.len()));
        let (symbol, digits) = label.split_at(label.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let class = self
            .classes
            .iter()
            .position(|class| class.symbol == symbol)
            .ok_or_else(|| format!("`{}` is of no class that CLASSES lists", excerpt(label)))?;
        let index = if digits.is_empty() { Ok(0) } else { digits.parse() };
        Ok((class, index.map_err(|_| format!("the index of `{}` is too large", excerpt(label)))?, rest))
    }

    fn step(
        &mut self,
        before: Option<usize>,
        (edge, class, index): (Edge, usize, u32),
        may_repeat: bool,
        line: usize,
    ) -> Result<usize, String> {
        if before.is_none() && edge != Edge::Component {
            return Err("the code must start with /, as /P1 does".to_owned());
        }
        if let Some(&known) = self.named.get(&(before, edge, class, index)).filter(|_| may_repeat) {
            return Ok(known);
        }
        let is_coarser =
            |&other: &usize| self.classes[self.entities[other].class].scale < self.classes[class].scale;
        let complex = std::iter::successors(before, |&other| self.entities[other].complex).find(is_coarser);
        self.named.insert((before, edge, class, index), self.entities.len());
        self.entities.push(Entity { class, index, before, edge, complex, line, rows: Vec::new() });
        Ok(self.entities.len() - 1)
    }
}
