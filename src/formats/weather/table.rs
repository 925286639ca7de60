//! Daily weather as a delimited table: a plain one, or NASA POWER's.

use std::path::Path;

use chrono::NaiveDate;

use super::{Record, calendar_date, day_weather};
use crate::{
    error::{Error, Result},
    formats::delimited::{Column, Table},
};

const PLAIN: [Column; 3] =
    [("tmin_c", &["tmin"]), ("tmax_c", &["tmax"]), ("srad_mj_m2", &["srad_mj_m", "srad"])];
const POWER: [Column; 3] = [("T2M_MIN", &[]), ("T2M_MAX", &[]), ("ALLSKY_SFC_SW_DWN", &[])];
/// POWER gives sunlight in a unit that depends on the user community. Each with its worth in MJ/m² a day.
const POWER_UNITS: [(&str, f64); 6] =
    [("mj", 1.0), ("kw-hr", 3.6), ("kwh", 3.6), ("wh", 0.0036), ("w m", 0.0864), ("w/m", 0.0864)];

/// A row's line, its date and its weather.
type Dated = (usize, NaiveDate, Result<[f64; 3], String>);

pub(super) fn plain_records(path: &Path, text: &str) -> Result<Vec<Record>> {
    records(path, text, PLAIN, 1.0)
}

pub(super) fn power_records(path: &Path, text: &str) -> Result<Vec<Record>> {
    let described = text
        .lines()
        .map(str::to_lowercase)
        .find(|line| line.contains("allsky_sfc_sw_dwn") && line.contains('('));
    let unit = described.as_ref().and_then(|line| line.rsplit('(').next());
    let unknown_unit =
        "the header does not give the unit of ALLSKY_SFC_SW_DWN; keep the lines from -BEGIN HEADER- on";
    let factor = POWER_UNITS
        .iter()
        .find(|known| unit.is_some_and(|unit| unit.starts_with(known.0)))
        .map(|known| known.1);
    // A missing column is the more useful thing to hear of.
    let records = records(path, text, POWER, factor.unwrap_or(1.0))?;
    factor.map(|_| records).ok_or_else(|| Error::input(path.display(), unknown_unit))
}

fn records(
    path: &Path,
    text: &str,
    [tmin, tmax, srad]: [Column; 3],
    srad_factor: f64,
) -> Result<Vec<Record>> {
    let (year, month, day): (Column, Column, Column) = (("year", &[]), ("month", &["mo"]), ("day", &["dy"]));
    let by_date = || Table::parse(path, text, [tmin, tmax, srad, ("date", &["yyyymmdd"])]);
    let rows = if let Ok(table) = by_date() {
        let rows = table.dated_rows(path, 3)?.into_iter();
        rows.map(|(date, row)| (row.line, date, row.numbers([tmin.0, tmax.0, srad.0]))).collect()
    } else if let Ok(table) = Table::parse(path, text, [tmin, tmax, srad, year, month, day]) {
        with_numbered_dates(path, table, [tmin.0, tmax.0, srad.0])?
    } else if let Ok(table) = Table::parse(path, text, [tmin, tmax, srad, year, ("doy", &["day", "yday"])]) {
        with_numbered_dates(path, table, [tmin.0, tmax.0, srad.0])?
    } else {
        Table::parse(path, text, [tmin, tmax, srad])?;
        return by_date().map(|_| Vec::new());
    };
    let record = |(line, date, values): Dated| Record {
        line,
        date,
        weather: values.and_then(|values| day_weather(values, srad_factor)),
    };
    Ok(rows.into_iter().map(record).collect())
}

fn with_numbered_dates<const N: usize>(path: &Path, table: Table<N>, names: [&str; 3]) -> Result<Vec<Dated>> {
    let rows = table.rows.iter().filter(|row| row.cells[3].starts_with(|c: char| c.is_ascii_digit()));
    rows.map(|row| {
        let date =
            calendar_date(&row.cells[3..]).map_err(|problem| Error::at_line(path, row.line, problem))?;
        Ok((row.line, date, row.numbers(names)))
    })
    .collect()
}
