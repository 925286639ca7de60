//! DSSAT's .SOL format.
//!
//! A line that starts with `*` opens a profile, and one with `@` names the columns of the rows below
//! it. A value ends where its column's name does.

use std::{collections::BTreeMap, path::Path};

use crownshy_base::error::{Error, Result, excerpt};

use super::{
    BOTTOM, BULK_DENSITY, CARBON, CURVE_NUMBER, FIELD_CAPACITY, MISSING, Profile, REQUIRED, ROOT_PREFERENCE,
    Row, SATURATION, WILTING_POINT, choose,
};
use crate::{
    delimited::{is_blank, number, with_plain_line_ends},
    table::is_workbook,
};

/// A column, its value, and how many of its unit make one of ours.
type Column = (&'static str, &'static str, f64);

const OF_THE_SURFACE: [Column; 3] =
    [("SALB", "albedo", 1.0), ("SLRO", CURVE_NUMBER, 1.0), ("SLDR", "drainage_per_day", 1.0)];
const OF_A_LAYER: [Column; 7] = [
    ("SLB", BOTTOM, 100.0),
    ("SLLL", WILTING_POINT, 1.0),
    ("SDUL", FIELD_CAPACITY, 1.0),
    ("SSAT", SATURATION, 1.0),
    ("SBDM", BULK_DENSITY, 1.0),
    ("SLOC", CARBON, 1.0),
    ("SRGF", ROOT_PREFERENCE, 1.0),
];

/// A column that we have no use for, what it is, and the values at which it makes little difference.
const UNUSED: [(&str, &str, [f64; 2]); 5] = [
    ("SLPF", "a factor of growth", [1.0, 1.0]),
    ("SLNF", "a factor of mineralisation", [1.0, 1.0]),
    ("SLU1", "the mm that evaporate freely", [3.0, 9.0]),
    ("SLCF", "the percentage of stones", [0.0, 5.0]),
    ("SSKS", "the cm/h that can drain", [0.1, f64::MAX]),
];

/// What parts the cells of a profile that has been through a spreadsheet.
const MARKS: [char; 3] = ['\t', ';', ','];

pub(super) fn is_its_format(path: &Path, bytes: &[u8]) -> bool {
    let lines = || bytes.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_start);
    let starts_a_line = |mark: &u8| lines().any(|line| line.first() == Some(mark));
    let is_named_so = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("sol"));
    !is_workbook(bytes) && (is_named_so || b"*@".iter().all(starts_a_line))
}

/// Each word, with the places of its first character and of the one after its last.
fn words(line: &str) -> Vec<(usize, usize, &str)> {
    let (mut words, mut start) = (Vec::new(), 0);
    for word in line.split(char::is_whitespace) {
        let end = start + word.chars().count();
        words.extend((end > start).then_some((start, end, word)));
        start = end + 1;
    }
    words
}

fn marked_cells(line: &str, mark: char) -> Vec<String> {
    line.split(mark).map(|cell| cell.trim().trim_matches('"').to_owned()).collect()
}

fn is_used(name: &str) -> bool {
    OF_THE_SURFACE.iter().chain(&OF_A_LAYER).any(|column| column.0 == name)
}

/// A line with `@`.
#[derive(Default)]
struct Header {
    /// Each with the place of its end.
    names: Vec<(usize, String)>,
    /// Its mark, if it has one, and for each cell between marks whether it is a name.
    marked: Option<(char, Vec<bool>)>,
}

impl Header {
    fn of(line: &str) -> Self {
        let line = line.replacen('@', " ", 1).to_uppercase();
        let spaced = line.replace(MARKS, " ").replace('"', " ");
        let names = Vec::from_iter(words(&spaced).into_iter().map(|(_, end, name)| (end, name.to_owned())));
        let marked = MARKS.into_iter().find_map(|mark| {
            let is_name = Vec::from_iter(marked_cells(&line, mark).iter().map(|cell| !cell.is_empty()));
            (is_name.iter().filter(|&&is_name| is_name).count() == names.len()).then_some((mark, is_name))
        });
        Self { names, marked }
    }

    fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.1 == name)
    }

    /// A row's cell for each name. `None` if it cannot be told which are blank.
    fn cells(&self, line: &str) -> Option<Vec<String>> {
        let one_for_each_word = || {
            let words = words(line);
            (words.len() == self.names.len()).then(|| words.iter().map(|word| word.2.to_owned()).collect())
        };
        match &self.marked {
            Some((mark, is_name)) if line.contains(*mark) => {
                let cells = marked_cells(line, *mark);
                let fits = (0..)
                    .zip(&cells)
                    .all(|(index, cell)| cell.is_empty() || is_name.get(index) == Some(&true));
                let is_whole = fits && cells.len() == is_name.len();
                let named = cells.into_iter().zip(is_name).filter(|cell| *cell.1).map(|cell| cell.0);
                // A row of another length may be padded with tabs to line up.
                one_for_each_word().filter(|_| !is_whole).or_else(|| fits.then(|| named.collect()))
            }
            _ if line.trim().contains('\t') => one_for_each_word().or_else(|| {
                Some(marked_cells(line.trim(), '\t')).filter(|cells| cells.len() <= self.names.len())
            }),
            _ => one_for_each_word().or_else(|| self.cells_by_place(line)),
        }
    }

    fn cells_by_place(&self, line: &str) -> Option<Vec<String>> {
        let ends = || self.names.iter().map(|name| name.0);
        let last_used = self.names.iter().rfind(|name| is_used(&name.1)).map_or(0, |name| name.0);
        // Wide values may run together, but each still ends under its name.
        let is_in_place = |&(start, end, _): &(usize, usize, &str)| {
            let crossed = ends().find(|&own| start < own).filter(|&own| own < end);
            start >= last_used || crossed.is_none() || ends().any(|own| own == end)
        };
        let (mut rest, starts) = (line.chars(), [0].into_iter().chain(ends()));
        let cell = |(start, end)| String::from_iter(rest.by_ref().take(end - start)).trim().to_owned();
        words(line).iter().all(is_in_place).then(|| starts.zip(ends()).map(cell).collect())
    }
}

/// A profile's id, and the lines from there to the next, each with its number.
struct Section<'a> {
    id: &'a str,
    line: usize,
    lines: Vec<(usize, &'a str)>,
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || MARKS.contains(&c);
    let mut sections = Vec::<Section>::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('!').next().unwrap_or_default();
        if let Some(title) = line.trim_start().strip_prefix('*') {
            let id = title.split(is_gap).find(|word| !word.is_empty()).unwrap_or_default();
            sections.push(Section { id, line: number, lines: Vec::new() });
        } else if let Some(section) = sections.last_mut().filter(|_| !line.chars().all(is_gap)) {
            section.lines.push((number, line));
        }
    }
    // The others are titles.
    sections.retain(|section| section.lines.iter().any(|line| is_header(line.1)));
    sections
}

fn is_header(line: &str) -> bool {
    line.trim_start().starts_with('@')
}

fn values(cells: &BTreeMap<&str, String>, columns: &[Column]) -> Result<BTreeMap<&'static str, f64>, String> {
    let mut values = BTreeMap::new();
    for &(name, field, per_unit) in columns {
        let Some(cell) = cells.get(name).filter(|cell| !is_blank(cell)) else { continue };
        let value =
            number(cell, name).map_err(|_| format!("{name} is `{}`, which is no number", excerpt(cell)))?;
        values.extend((value > MISSING).then_some((field, value / per_unit)));
    }
    Ok(values)
}

fn profile(path: &Path, section: &Section) -> Result<Profile> {
    let columns = OF_THE_SURFACE.iter().chain(&OF_A_LAYER);
    let headings = columns.map(|column| (column.1, column.0.to_owned())).collect();
    let (mut profile, mut header) = (Profile { headings, ..Profile::default() }, Header::default());
    let (mut unused, mut by_depth) = (BTreeMap::new(), BTreeMap::new());
    for &(line, text) in &section.lines {
        if is_header(text) {
            header = Header::of(text);
            continue;
        }
        let refuse = |problem: String| Error::at_line(path, line, problem);
        if text.split(|c: char| !c.is_alphanumeric()).filter(|word| is_used(&word.to_uppercase())).count() > 1
        {
            return Err(refuse("a line that names columns must start with @".to_owned()));
        }
        let is_wanted = |name: &str| name != "SLB" && is_used(name) || UNUSED.iter().any(|own| own.0 == name);
        if !header.names.iter().any(|name| is_wanted(&name.1)) {
            continue;
        }
        let cells = header.cells(text).ok_or_else(|| {
            refuse(format!(
                "the row does not line up with its {} names; give it a value for each, and -99 for one that is missing",
                header.names.len()
            ))
        })?;
        let cells: BTreeMap<&str, String> = header.names.iter().map(|name| &*name.1).zip(cells).collect();
        for (index, (name, meaning, [low, high])) in UNUSED.into_iter().enumerate() {
            let value = cells.get(name).and_then(|cell| number(cell, name).ok());
            if let Some(value) = value.filter(|value| *value >= 0.0 && !(low..=high).contains(value)) {
                unused.entry(index).or_insert_with(|| format!("{name} ({value}, {meaning})"));
            }
        }
        let (surface, layer) =
            (values(&cells, &OF_THE_SURFACE).map_err(refuse)?, values(&cells, &OF_A_LAYER).map_err(refuse)?);
        if !surface.is_empty() {
            profile.surface.line = line;
            profile.surface.values.extend(surface);
        }
        let depth = layer.get(BOTTOM).map(|depth_m| depth_m.to_bits());
        if ["SLLL", "SDUL", "SSAT"].iter().any(|name| header.has(name)) {
            if let Some(field) = REQUIRED.iter().find(|field| !layer.contains_key(*field)) {
                return Err(refuse(format!("the layer has no number for {}", profile.headings[field])));
            }
            by_depth.insert(depth, profile.layers.len());
            profile.layers.push(Row { line, values: layer });
        } else if layer.keys().any(|&field| field != BOTTOM) {
            // A second table says more about the layers of the first.
            let index =
                by_depth.get(&depth).ok_or_else(|| refuse("no layer above has this SLB".to_owned()))?;
            profile.layers[*index].values.extend(layer);
        }
    }
    if profile.layers.is_empty() {
        return Err(Error::at_line(
            path,
            section.line,
            "the profile has no layers with SLB, SLLL, SDUL, SSAT",
        ));
    }
    if !unused.is_empty() {
        let unused = Vec::from_iter(unused.into_values()).join(", ");
        profile.warnings.push(format!("the run takes no account of {unused}"));
    }
    Ok(profile)
}

pub(super) fn read(path: &Path, text: &str, wanted: Option<&str>) -> Result<Profile> {
    let text = with_plain_line_ends(text);
    let mut sections = sections(&text);
    if sections.is_empty() {
        let problem =
            "there is no soil profile: no line starts with * and an id, above one that starts with @";
        return Err(Error::input(path.display(), problem));
    }
    let id = choose(path, sections.iter().map(|section| section.id), wanted)?;
    sections.retain(|section| section.id.eq_ignore_ascii_case(id));
    let first = profile(path, &sections[0])?;
    for section in &sections[1..] {
        let other = profile(path, section)?;
        let [ours, theirs] = [&first, &other]
            .map(|profile| profile.layers.iter().chain([&profile.surface]).map(|row| &row.values));
        if !ours.eq(theirs) {
            let (id, line) = (excerpt(id), sections[0].line);
            let problem = format!("this profile and another on line {line} are both called {id}; rename one");
            return Err(Error::at_line(path, section.line, problem));
        }
    }
    Ok(first)
}
