//! A crop's figures by date: a user's observations, or the `daily.csv` of a run.

use std::path::Path;

use chrono::NaiveDate;

use super::{
    delimited::{Column, Table, number},
    files,
};
use crate::error::{Error, Result};

const FILE_LIMIT_MIB: u64 = 64;
const NOT_MEASURED: [&str; 8] = ["", "na", "n/a", "#n/a", "nan", "-", "–", "."];
/// DSSAT's mark for a missing value, and others like it.
const MISSING_MARKS: [f64; 3] = [-99.0, -999.0, -9999.0];

/// What can be observed, by its column in `daily.csv` and the other names that people give it.
pub(crate) const VARIABLES: [Column; 10] = [
    ("lai", &["lai_m2_m2", "leaf_area_index"]),
    ("shoot_g_m2", &[]),
    ("leaf_g_m2", &[]),
    ("stem_g_m2", &[]),
    ("fruit_g_m2", &["pod_g_m2", "ear_g_m2", "pod_or_ear_g_m2"]),
    ("seed_g_m2", &["grain_g_m2"]),
    ("main_stem_nodes", &["nodes", "leaf_number", "nodes_or_leaf_number"]),
    ("height_m", &[]),
    ("root_g_m2", &[]),
    ("intercepted_share", &[]),
];

pub(crate) type Series = Vec<(NaiveDate, f64)>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Measurements {
    /// For each of `VARIABLES`, in order of date. Replicates share a date.
    pub series: [Series; VARIABLES.len()],
    /// The file's other columns.
    pub unread: Vec<String>,
}

impl Measurements {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read_text(path, FILE_LIMIT_MIB)?)
    }

    fn parse(path: &Path, text: &str) -> Result<Self> {
        let columns: [Column; VARIABLES.len() + 1] = std::array::from_fn(|place| {
            place.checked_sub(1).map_or(("date", &[][..]), |place| VARIABLES[place])
        });
        let (table, mut measurements) = (Table::parse_some(path, text, columns, 1)?, Self::default());
        let has_a_number = |cells: &[String]| cells.iter().any(|cell| number(cell, "").is_ok());
        if let Some(row) = table.rows.iter().find(|row| row.cells[0].is_empty() && has_a_number(&row.cells)) {
            return Err(Error::at_line(path, row.line, "the row has values and no date"));
        }
        for (date, row) in table.dated_rows(path, 0)? {
            let refuse = |problem| Error::at_line(path, row.line, problem);
            row.check_width().map_err(refuse)?;
            for ((series, cell), (name, _)) in
                measurements.series.iter_mut().zip(&row.cells[1..]).zip(VARIABLES)
            {
                series.extend(value(cell, name).map_err(refuse)?.map(|value| (date, value)));
            }
        }
        if measurements.series.iter().all(Vec::is_empty) {
            let names = VARIABLES.map(|variable| variable.0).join(", ");
            return Err(Error::input(
                path.display(),
                format!("no row has a date and a value under any of {names}"),
            ));
        }
        measurements.series.iter_mut().for_each(|series| series.sort_by_key(|point| point.0));
        Ok(Self { unread: table.unread, ..measurements })
    }
}

fn value(cell: &str, name: &str) -> Result<Option<f64>, String> {
    if NOT_MEASURED.iter().any(|mark| mark.eq_ignore_ascii_case(cell)) {
        return Ok(None);
    }
    // A mass can pass 1000 g/m², so here a comma may also group thousands.
    let groups_thousands = |(whole, rest): (&str, &str)| {
        name.ends_with("_g_m2") && whole.len() == 1 && whole != "0" && rest.len() == 3
    };
    if cell.split_once(',').is_some_and(groups_thousands) {
        return Err(format!("{name} is \"{cell}\", whose comma could be a decimal one or group thousands"));
    }
    match number(cell, name)? {
        mark if MISSING_MARKS.contains(&mark) => Ok(None),
        value if (0.0..1e9).contains(&value) => Ok(Some(value)),
        value => Err(format!("{name} is {value:e}, and must be from 0 to 1e9")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Measurements> {
        Measurements::parse(Path::new("field.csv"), text)
    }

    #[test]
    fn a_spreadsheets_table_reads_as_a_clean_one() {
        let clean = parse("date,lai,seed_g_m2\n2025-06-02,0.5,\n2025-07-21,3.25,12\n").unwrap();
        let saved =
            "Plot 4\r\n\r\nGrain (g/m2);LAI;Date\r\n12;3,25;21.07.2025\r\n;;\r\nNA;0,5;02.06.2025\r\n";
        assert_eq!(parse(saved).unwrap(), clean);
        assert_eq!((clean.series[0].len(), clean.series[5].len()), (2, 1));
    }

    #[test]
    fn what_is_doubtful_is_named() {
        for (text, cause) in [
            ("date,lai\n01/02/2025,1\n", "could be"),
            ("date,shoot_g_m2\n2025-07-01,\"1,234\"\n", "thousands"),
            ("date,lai\n2025-07-01,1\n,2\n", "line 3"),
            ("date,biomass\n2025-07-01,1\n", "shoot_g_m2"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
        assert_eq!(parse("date,lai,height_cm\n2025-07-01,1,80\n").unwrap().unread, ["height_cm"]);
    }
}
