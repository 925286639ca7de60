//! A coding file's sections, from its classes to its rows of features.

use std::path::Path;

use crownshy_base::error::{Error, Result, excerpt};
use csv::StringRecord;

use super::{Entity, code::Coder};
use crate::{
    delimited::{has_doubtful_mark, number},
    table::plain,
};

const CLASS_LIMIT: usize = 200;
const FEATURE_LIMIT: usize = 1000;

#[derive(Debug)]
pub struct Class {
    pub symbol: String,
    pub scale: u32,
    /// What a comment such as `# I: internode` says that it is.
    pub meaning: Option<String>,
}

#[derive(Debug, Default)]
pub struct Graph {
    pub classes: Vec<Class>,
    /// The name and the column of each.
    features: Vec<(String, usize)>,
    /// In the order in which the file names them.
    pub entities: Vec<Entity>,
    rows: Vec<(usize, StringRecord)>,
    are_doubtful: Vec<bool>,
}

/// A cell without its comment.
fn content(cell: &str) -> &str {
    cell.split('#').next().unwrap_or_default().trim_matches(|sign: char| sign == '"' || sign.is_whitespace())
}

/// The format has tabs, which a spreadsheet may have saved as another sign.
fn separator(text: &str) -> Option<u8> {
    let after_heading = |line: &str| {
        let (heading, rest) = line.trim_start_matches([' ', '"']).split_at_checked("SYMBOL".len())?;
        heading.eq_ignore_ascii_case("SYMBOL").then(|| rest.bytes().find(|sign| b"\t;,".contains(sign)))?
    };
    text.split(['\n', '\r']).find_map(after_heading)
}

/// Whether nothing in a column shows that `1.025` has decimals, while `980` beside it suggests thousands.
fn is_doubtful(rows: &[(usize, StringRecord)], column: usize) -> bool {
    let cells = || rows.iter().filter_map(|row| row.1.get(column)).map(content);
    let is_hundreds = |cell: &str| cell.len() == 3 && cell.bytes().all(|byte| byte.is_ascii_digit());
    cells().any(is_hundreds) && cells().all(|cell| has_doubtful_mark(cell) || !cell.contains([',', '.']))
}

impl Graph {
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let refuse = |problem: &str| Error::input(path.display(), problem);
        let separator = separator(text).ok_or_else(|| {
            refuse("this is no MTG: it has no table of CLASSES, with tabs between its columns")
        })?;
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).delimiter(separator).quoting(separator != b'\t');
        let mut records = reader.from_reader(text.as_bytes()).into_records().flatten().map(|record| {
            // A record's position lies before the empty lines that come ahead of it.
            let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte()));
            let ahead = text.as_bytes()[byte as usize..].iter().take_while(|sign| b"\r\n".contains(sign));
            (line as usize + ahead.filter(|&&sign| sign == b'\n').count(), record)
        });

        let mut graph = Self::default();
        graph.read_header(path, records.by_ref())?;
        let mut rows = records.filter(|row| row.1.iter().any(|cell| !content(cell).is_empty()));
        let is_heading =
            |row: &(usize, StringRecord)| ["entitycode", "topo"].contains(&plain(&row.1[0]).as_str());
        let (line, headings) = rows
            .find(is_heading)
            .ok_or_else(|| refuse("it has no section MTG, with the heading ENTITY-CODE or TOPO"))?;
        let named = headings.iter().map(content).enumerate().skip(1).filter(|cell| !cell.1.is_empty());
        graph.features =
            named.take(FEATURE_LIMIT + 1).map(|(column, name)| (name.to_owned(), column)).collect();
        if graph.features.len() > FEATURE_LIMIT {
            return Err(Error::at_line(path, line, format!("there are over {FEATURE_LIMIT} features")));
        }

        let code_columns = graph.features.first().map_or(usize::MAX, |feature| feature.1);
        let alias_column =
            graph.features.iter().find(|feature| plain(&feature.0) == "alias").map(|own| own.1);
        let mut coder = Coder::new(&graph.classes);
        for (line, row) in rows {
            let codes =
                row.iter().map(content).take(code_columns).enumerate().filter(|cell| !cell.1.is_empty());
            let (column, code) = match Vec::from_iter(codes)[..] {
                [only] => only,
                [] => return Err(Error::at_line(path, line, "no code stands before the features' columns")),
                [_, (_, other), ..] => {
                    let problem =
                        format!("`{}` stands in a column of the code; a tab is missing", excerpt(other));
                    return Err(Error::at_line(path, line, problem));
                }
            };
            let owners =
                coder.read(code, column, line).map_err(|problem| Error::at_line(path, line, problem))?;
            if let Some((&owner, alias)) = owners.last().zip(alias_column.and_then(|column| row.get(column)))
            {
                coder.call(owner, content(alias));
            }
            owners.into_iter().for_each(|owner| coder.entities[owner].rows.push(graph.rows.len()));
            graph.rows.push((line, row));
        }
        graph.entities = coder.entities;
        graph.are_doubtful =
            graph.features.iter().map(|feature| is_doubtful(&graph.rows, feature.1)).collect();
        Ok(graph)
    }

    /// Reads up to the keyword MTG. The rules of DESCRIPTION and the features' types add nothing to a plant.
    fn read_header(
        &mut self,
        path: &Path,
        records: impl Iterator<Item = (usize, StringRecord)>,
    ) -> Result<()> {
        let (mut section, mut meanings) = (String::new(), Vec::new());
        for (line, record) in records {
            let cell = |column: usize| content(record.get(column).unwrap_or_default());
            let remark = record.get(0).and_then(|cell| cell.strip_prefix('#')?.split_once(':'));
            meanings.extend(
                remark.map(|(symbol, meaning)| (symbol.trim().to_owned(), meaning.trim().to_owned())),
            );
            match (plain(cell(0)).as_str(), section.as_str()) {
                ("mtg", "classes" | "description" | "features") if cell(1).is_empty() => break,
                ("code", "") if plain(cell(1)) == "formb" => {
                    return Err(Error::at_line(path, line, "FORM-B is not read; save it as FORM-A"));
                }
                (keyword @ ("classes" | "description" | "features"), _) => section = keyword.to_owned(),
                ("symbol" | "", _) => {}
                (_, "classes") if self.classes.len() == CLASS_LIMIT => {
                    return Err(Error::at_line(path, line, format!("there are over {CLASS_LIMIT} classes")));
                }
                (_, "classes") => {
                    let not_a_scale =
                        |_| Error::at_line(path, line, "a class's SCALE must be a whole number");
                    let (symbol, scale) = (cell(0).to_owned(), cell(1).parse().map_err(not_a_scale)?);
                    let meaning = meanings.iter().find(|own| own.0 == symbol).map(|own| own.1.clone());
                    self.classes.push(Class { symbol, scale, meaning });
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.features.iter().map(|feature| feature.0.as_str())
    }

    /// A cell of a feature as a number.
    pub fn number(&self, cell: &str, feature: usize) -> Result<f64, String> {
        let name = excerpt(&self.features[feature].0);
        if self.are_doubtful[feature] && has_doubtful_mark(cell) {
            return Err(format!(
                "{name} is \"{cell}\", whose mark could be a decimal one or group thousands"
            ));
        }
        number(cell, &name)
    }

    /// An entity's latest value of a feature, with its line.
    pub fn value(&self, entity: usize, feature: usize) -> Option<(&str, usize)> {
        self.entities[entity].rows.iter().rev().find_map(|&row| {
            let (line, cells) = &self.rows[row];
            Some((content(cells.get(self.features[feature].1)?), *line)).filter(|cell| !cell.0.is_empty())
        })
    }
}
