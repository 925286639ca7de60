//! Sizes and angles of a main stem's organs, rank by rank, as people take them with a ruler and a protractor.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use chrono::NaiveDateTime;
use crownshy_base::{
    Files,
    error::{Error, Result, excerpt},
};

use crate::{
    decoding,
    delimited::{Row, check_comma, is_blank, is_missing_mark, number},
    measurements::{FILE_LIMIT_MIB, Pick, is_group, is_statistic, labels, picks},
    table::{
        Heading, Meaning, Names, Table, Vocabulary, listed, plain,
        timeline::Timeline,
        units::{DAY_S, Dimension, Unit},
    },
};

/// Lengths are in m, areas in m² and angles in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    InternodeLength,
    /// Of the node or collar, above the soil.
    NodeHeight,
    PetioleLength,
    BladeLength,
    BladeWidth,
    LeafArea,
    /// Between the stem above and the base of the leaf.
    LeafAngle,
    /// From the blade's base to its tip, above level.
    BladeSlope,
}

/// Each with its headings, and the values that a plant can have.
const MEASURES: [(Measure, Dimension, Names, [f64; 2]); 8] = {
    use Dimension::{Angle, Area, Length};
    [
        (Measure::InternodeLength, Length, &[("internodelength lengthinternode internode", "")], [0.0, 2.0]),
        (
            Measure::NodeHeight,
            Length,
            &[("collarheight liguleheight nodeheight insertionheight leafheight", "")],
            [0.0, 30.0],
        ),
        (Measure::PetioleLength, Length, &[("petiolelength lengthpetiole petiole", "")], [0.0, 2.0]),
        (
            Measure::BladeLength,
            Length,
            &[(
                "bladelength laminalength leafletlength leafbladelength leaflength lengthblade lengthleaf length",
                "",
            )],
            [0.0, 3.0],
        ),
        (
            Measure::BladeWidth,
            Length,
            &[(
                "bladewidth laminawidth leafletwidth leafbladewidth leafwidth widthblade widthleaf width",
                "",
            )],
            [0.0, 1.5],
        ),
        (Measure::LeafArea, Area, &[("leafarea bladearea laminaarea area", "")], [0.0, 3.0]),
        (
            Measure::LeafAngle,
            Angle,
            &[(
                "anglefromstem leafanglefromstem leafanglefromvertical anglefromvertical petioleangle \
                 insertionangle leafinsertionangle leafangle angle",
                "deg",
            )],
            [0.0, 180.0],
        ),
        (
            Measure::BladeSlope,
            Angle,
            &[(
                "chordslope bladeslope leafslope bladeinclination leafletinclination leafinclination \
                 leafanglefromhorizontal anglefromhorizontal inclination slope",
                "deg",
            )],
            [-90.0, 90.0],
        ),
    ]
};
const RANKS: Names =
    &[("rank leafrank noderank phytomer phytomerrank leafposition nodeposition position node leaf", "")];
const FILLERS: &[&str] = &["mean", "avg", "average", "measured", "final", "max", "greatest", "of", "the"];
/// No species has more nodes.
const HIGHEST_RANK: f64 = 1000.0;

pub struct Column {
    pub heading: String,
    /// The replicates of each rank.
    pub by_rank: BTreeMap<u32, Vec<f64>>,
}

#[derive(Default)]
pub struct OrganTable {
    pub columns: BTreeMap<Measure, Column>,
    /// The headings of the file's other columns.
    pub unread: Vec<String>,
}

/// A measure, by its place in `MEASURES`, or else the rank.
type Quantity = Option<usize>;

struct Known(Vocabulary<Quantity>);

impl Known {
    fn new() -> Self {
        let measures = MEASURES.iter().enumerate().map(|(place, own)| (Some(place), own.1, own.2));
        Self(Vocabulary::new(FILLERS, measures.chain([(None, Dimension::Count, RANKS)])))
    }

    /// `Length (SE)` is no length.
    fn meaning(&self, heading: &Heading) -> Option<Meaning<Quantity>> {
        let is_spread = |word: &str| is_statistic(word) && !FILLERS.contains(&&*word.to_lowercase());
        let meaning = self.0.meaning(heading)?;
        (!meaning.stated_units.iter().flat_map(|unit| unit.split([',', ' ', ';'])).any(is_spread))
            .then_some(meaning)
    }

    fn score(&self, cells: &[&str]) -> usize {
        BTreeSet::from_iter(cells.iter().filter_map(|cell| Some(self.meaning(&Heading::new(cell))?.quantity)))
            .len()
    }

    /// The index of the column with the most telling name for each quantity.
    fn columns(&self, table: &Table) -> Result<BTreeMap<Quantity, (usize, Meaning<Quantity>)>> {
        let all =
            table.headings.iter().enumerate().filter_map(|(index, own)| Some((index, self.meaning(own)?)));
        let mut all = Vec::from_iter(all);
        all.sort_by_key(|(_, meaning)| meaning.rank);
        let mut chosen = BTreeMap::<_, (usize, Meaning<_>)>::new();
        for (index, meaning) in all {
            match chosen.get(&meaning.quantity) {
                Some((other, own)) if own.rank == meaning.rank => {
                    let [first, second] = [*other, index].map(|index| excerpt(&table.headings[index].text));
                    return Err(table.refuse(format!(
                        "{first} and {second} name the same thing; keep one, and give each plant rows of its own"
                    )));
                }
                Some(_) => {}
                None => _ = chosen.insert(meaning.quantity, (index, meaning)),
            }
        }
        Ok(chosen)
    }
}

/// The rows that the user has asked for, and the columns that tell them.
struct Only<'a> {
    picks: Vec<Pick>,
    columns: Vec<&'a str>,
}

/// Blocks and plots are replicates here.
fn tells_treatments(heading: &Heading) -> bool {
    let name = plain(&heading.text);
    is_group(heading) && !["rep", "bl", "plot"].iter().any(|start| name.starts_with(start))
        || ["planting", "species", "crop"].contains(&&*name)
}

/// Such as `1, 5.2 cm`. With no bare number but a 1, it looks like a row of units.
fn is_of_rank_one(row: &Row) -> bool {
    let with_digits = row.cells().filter(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
    !row.is_comment() && row.cells().any(|cell| cell == "1") && with_digits.count() > 1
}

/// The rows that were picked, without the means and errors that stand among replicates.
fn replicates<'a>(table: &'a Table, only: &Only) -> Result<Vec<&'a Row>> {
    let mut timeline = Timeline::timeless(table);
    let first_ranks = timeline.undated.iter().filter(|row| is_of_rank_one(row));
    timeline.dated.extend(first_ranks.map(|&row| (NaiveDateTime::MIN, row)));
    timeline.dated.sort_by_key(|(_, row)| row.line);
    let mut kept = picks::choose_rows(table, &timeline, &only.picks)?;
    let says = |row: usize, test: &dyn Fn(&str) -> bool| timeline.dated[row].1.cells().any(test);
    let is_mean = |cell: &str| is_statistic(cell) && FILLERS.contains(&&*plain(cell));
    if kept.iter().any(|&row| !says(row, &is_statistic)) {
        kept.retain(|&row| !says(row, &is_statistic));
    } else {
        kept.retain(|&row| says(row, &is_mean));
    }
    for (index, heading) in table.headings.iter().enumerate().filter(|own| tells_treatments(own.1)) {
        let all = labels(&timeline, index);
        let own = BTreeSet::from_iter(kept.iter().map(|&row| all[row].as_str()));
        let is_picked = only.columns.iter().any(|column| heading.is_called(column));
        if let (2.., Some(first), false) = (own.len(), own.first(), is_picked) {
            let (column, first) = (excerpt(&heading.text), excerpt(first));
            return Err(table.refuse(format!(
                "the column {column} parts the rows into {}; pick one with --only \"{column}={first}\", or pool them with --only \"{column}=*\"",
                listed(own)
            )));
        }
    }
    Ok(kept.into_iter().map(|row| timeline.dated[row].1).collect())
}

/// In our unit, or `None` if it was not measured.
fn value(cell: &str, name: &str, place: usize, stated: Option<Unit>) -> Result<Option<f64>, String> {
    let (measure, dimension, _, [least, most]) = MEASURES[place];
    if is_blank(cell) {
        return Ok(None);
    }
    let (digits, unit) = stated.unwrap_or(Unit::OURS).or_own(cell, dimension);
    if stated.is_none() && digits == cell {
        let example = if dimension == Dimension::Area { "cm2" } else { "cm" };
        return Err(format!("{name} has no unit; state it in the heading, as in \"{name} ({example})\""));
    }
    check_comma(digits, name, most / unit.convert(1.0, DAY_S))?;
    let typed = number(digits, name)?;
    let can_be_zero = !matches!(measure, Measure::BladeLength | Measure::BladeWidth | Measure::LeafArea);
    match unit.convert(typed, DAY_S) {
        value if (least..=most).contains(&value) => Ok((value != 0.0 || can_be_zero).then_some(value)),
        _ if is_missing_mark(typed) => Ok(None),
        _ => {
            let [least, most] = [least, most].map(|end| (end / unit.convert(1.0, DAY_S)) as f32);
            Err(format!(
                "{name} is {}, and must be from {least} to {most}; check it and its unit",
                excerpt(cell)
            ))
        }
    }
}

impl OrganTable {
    /// Each of `only` is `COLUMN=VALUE`, and picks rows by their cells, or one of a file's tables.
    pub fn read(files: &dyn Files, path: &Path, only: &[String]) -> Result<Self> {
        let pick = |text: &String| text.parse().map_err(|problem| Error::input("--only", problem));
        let asked = only.iter().map(pick).collect::<Result<Vec<Pick>>>()?;
        let (known, bytes) = (Known::new(), decoding::read_bytes(files, path, FILE_LIMIT_MIB)?);
        let score = |cells: &[&str]| known.score(cells);
        let mut tables = Table::as_typed(path, &bytes, &score)?;
        let starts_like_units = |table: &Table| {
            let first = Timeline::timeless(table).undated.first().copied();
            first.is_some_and(|row| is_of_rank_one(row) && row.line == table.rows[0].line)
        };
        if !tables.iter().any(starts_like_units) {
            tables = Table::all(path, &bytes, &score)?;
        }
        let has = |table: &Table, is_measure: bool| {
            table
                .headings
                .iter()
                .any(|own| known.meaning(own).is_some_and(|own| own.quantity.is_some() == is_measure))
        };
        let usable = Vec::from_iter(tables.iter().filter(|table| has(table, true) && has(table, false)));
        if usable.is_empty() {
            let table = tables.iter().find(|table| has(table, true)).unwrap_or(&tables[0]);
            let lack = match has(table, true) {
                true => {
                    "no column is named Rank, Node or Leaf, with the numbers of the nodes from the base up"
                }
                false => {
                    "no column has a size or an angle, such as Internode length (cm), Leaf length (cm), Leaf width (mm) or Leaf angle (deg)"
                }
            };
            return Err(table.refuse(format!("{lack}; the table has {}", table.names())));
        }
        let (chosen, picks) = picks::choose_tables(path, &usable, &asked)?;
        let are_tables_picked = picks.len() < asked.len();
        let for_rows =
            Only { picks, columns: only.iter().filter_map(|text| text.split('=').next()).collect() };
        let mut whole = Self::default();
        for (label, table) in chosen {
            let part = Self::of_table(&known, table, &for_rows)?;
            whole.unread.extend(part.unread);
            for (measure, Column { heading, by_rank }) in part.columns {
                let pooled =
                    whole.columns.entry(measure).or_insert(Column { heading, by_rank: BTreeMap::new() });
                if !are_tables_picked && by_rank.keys().any(|rank| pooled.by_rank.contains_key(rank)) {
                    return Err(table.refuse(format!(
                        "two tables give {} at the same ranks; pick one, as with --only \"{}\", or pool them with --only \"table=*\"",
                        excerpt(&pooled.heading),
                        excerpt(&label)
                    )));
                }
                by_rank
                    .into_iter()
                    .for_each(|(rank, values)| pooled.by_rank.entry(rank).or_default().extend(values));
            }
        }
        if whole.columns.is_empty() {
            let picked = if for_rows.picks.is_empty() { "" } else { " that was picked" };
            return Err(usable[0].refuse(format!("no row{picked} has a rank and a size or an angle")));
        }
        Ok(whole)
    }

    fn of_table(known: &Known, table: &Table, only: &Only) -> Result<Self> {
        let (chosen, mut read) = (known.columns(table)?, Self::default());
        let mut sizes = Vec::new();
        for (place, (index, meaning)) in chosen.iter().filter_map(|(place, own)| Some(((*place)?, own))) {
            let unit = meaning.unit(&table.headings[*index].text, MEASURES[place].1);
            sizes.push((place, *index, unit.map_err(|problem| table.refuse(problem))?));
        }
        let is_other = |index: &usize| chosen.values().all(|own| own.0 != *index);
        let others = Vec::from_iter((0..table.headings.len()).filter(is_other));
        let mut rank_above = None;
        for row in replicates(table, only)? {
            let refuse = |problem| Error::at_line(&table.path, row.line, problem);
            table.check_width(row).map_err(refuse)?;
            // A merged cell stands for the plants below it.
            let names_a_plant = others.iter().any(|&index| !row.cell(index).is_empty());
            let rank = match row.cell(chosen[&None].0) {
                "" => rank_above.filter(|_| names_a_plant).ok_or("the row has no rank".to_owned()),
                cell => number(cell, "")
                    .ok()
                    .filter(|rank| rank.fract() == 0.0 && (0.0..=HIGHEST_RANK).contains(rank))
                    .map(|rank| rank as u32)
                    .ok_or_else(|| {
                        format!(
                            "the rank \"{}\" is not a whole number from 0 to {HIGHEST_RANK}",
                            excerpt(cell)
                        )
                    }),
            };
            rank_above = rank.clone().ok();
            for &(place, index, unit) in &sizes {
                let heading = &table.headings[index].text;
                if let Some(value) = value(row.cell(index), &excerpt(heading), place, unit).map_err(refuse)? {
                    let blank = || Column { heading: heading.clone(), by_rank: BTreeMap::new() };
                    let column = read.columns.entry(MEASURES[place].0).or_insert_with(blank);
                    column.by_rank.entry(rank.clone().map_err(refuse)?).or_default().push(value);
                }
            }
        }
        let is_label = |heading: &Heading| {
            is_group(heading)
                || tells_treatments(heading)
                || ["", "plant", "plants"].contains(&&*plain(&heading.text))
        };
        let unread = others.iter().map(|&index| &table.headings[index]).filter(|heading| !is_label(heading));
        let empty = sizes.iter().filter(|size| !read.columns.contains_key(&MEASURES[size.0].0));
        let empty = empty.map(|size| format!("{} (empty)", table.headings[size.1].text));
        read.unread = unread.map(|heading| heading.text.clone()).chain(empty).collect();
        Ok(read)
    }
}

#[cfg(test)]
mod tests {
    use crownshy_base::HeldFiles;

    use super::*;

    /// Each measure's values, in millionths of our unit.
    type Values = Vec<(Measure, u32, Vec<i64>)>;

    fn read(text: &str, only: &[&str]) -> Result<(Values, Vec<String>), String> {
        let only = Vec::from_iter(only.iter().map(|pick| (*pick).to_owned()));
        let table = OrganTable::read(&HeldFiles::new([("a.csv", text)]), "a.csv".as_ref(), &only);
        let OrganTable { columns, unread } = table.map_err(|error| error.to_string())?;
        let rounded =
            |values: Vec<f64>| values.into_iter().map(|value| (1e6 * value).round() as i64).collect();
        let of_column = |(measure, column): (Measure, Column)| {
            column.by_rank.into_iter().map(move |(rank, values)| (measure, rank, rounded(values)))
        };
        Ok((columns.into_iter().flat_map(of_column).collect(), unread))
    }

    #[test]
    fn a_table_reads_alike_however_it_is_typed() {
        let expected = vec![
            (Measure::BladeLength, 2, vec![105_000, 115_000]),
            (Measure::BladeLength, 3, vec![200_000]),
            (Measure::BladeSlope, 2, vec![30_000_000, -9_000_000]),
        ];
        for text in [
            "rank,blade_length_m,inclination_deg\n2,0.105,30\n2,0.115,-9\n3,0.2,\n",
            "Plot 7\n\nLeaf no.;Plant;Length of leaf (cm);Slope (°)\n2;a;10,5;30\n;b;11,5;-9\n2;Mean;11;10,5\n3;a;20;NA\n",
            "Node\tLeaf length\tLeaf inclination\n\tmm\tdegrees\n2\t105\t30°\n2\t115\t-9°\n3\t200\t-99\n3\t0\t\n",
            "Rank,Length,Slope\n2,10.5 cm,30\n2,115 mm,-9\n3,0.2 m,\nMean,14,10\n",
        ] {
            assert_eq!(read(text, &[]), Ok((expected.clone(), Vec::new())), "{text}");
        }
    }

    #[test]
    fn rank_one_is_no_row_of_units() {
        let (values, unread) = read("Rank,Length,Angle\n1,5 cm,\n1,6 cm,\n2,9 cm,\n1,7 cm,\n", &[]).unwrap();
        assert_eq!(values[0], (Measure::BladeLength, 1, vec![50_000, 60_000, 70_000]));
        assert_eq!(unread, ["Angle (empty)"]);
    }

    #[test]
    fn treatments_are_kept_apart_and_other_columns_are_named() {
        let text =
            "Cultivar,Rep,Rank,Width (mm),Width (SE),Sheath (cm)\nA,1,4,20,2,9\nA,2,4,22,2,9\nB,1,4,30,2,9\n";
        assert!(read(text, &[]).unwrap_err().contains("--only \"Cultivar=a\""));
        let unread = vec!["Width (SE)".to_owned(), "Sheath (cm)".to_owned()];
        assert_eq!(
            read(text, &["cultivar=A"]),
            Ok((vec![(Measure::BladeWidth, 4, vec![20_000, 22_000])], unread))
        );
        assert_eq!(read(text, &["cultivar=*"]).unwrap().0[0].2.len(), 3);
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (text, cause) in [
            ("Rank,Leaf length\n2,10\n", "has no unit"),
            ("Rank,Leaf length (g)\n2,10\n", "cannot be converted"),
            ("Rank,Leaf length (m)\n2,10\n", "from 0 to 3"),
            ("Rank,Leaf length (cm)\n2.5,10\n", "not a whole number"),
            ("Rank,Leaf length (cm)\n2,10\n,12\n", "no rank"),
            ("Rank,Leaf length (cm),Leaf length (mm)\n2,10,100\n", "keep one"),
            ("Rank,Leaf length (cm)\n2,\n", "no row has"),
            ("Plant,Leaf length (cm)\n2,10\n", "no column is named Rank"),
            ("Rank,Mass (g)\n2,10\n", "no column has a size"),
            ("Rank,Width (cm)\n2,3\n\nRank,Width (cm)\n2,4\n", "two tables"),
        ] {
            let message = read(text, &[]).unwrap_err();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
