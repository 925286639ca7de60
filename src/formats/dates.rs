//! Dates as people and spreadsheets spell them.

use chrono::{Datelike, NaiveDate};

/// What a spelling can mean. The two differ only for all-number dates with the year last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Readings {
    pub day_first: Option<NaiveDate>,
    pub month_first: Option<NaiveDate>,
}

impl Readings {
    pub fn of(text: &str) -> Self {
        let words: Vec<&str> = text.split(|c: char| !c.is_ascii_alphanumeric() && c != ':').collect();
        // A time of day may follow, after a space or a T.
        let words = words.into_iter().filter(|word| !word.is_empty()).take(3);
        let words = words.map(|word| match word.split_once(['T', 't']) {
            Some((day, time)) if time.contains(':') => day,
            _ => word,
        });
        let plain = words.filter(|word| !word.contains(':')).collect::<Vec<_>>().join(" ");
        let read = |format: &str| {
            NaiveDate::parse_from_str(&plain, format).ok().filter(|date| (1000..=9999).contains(&date.year()))
        };
        let compact = || (plain.len() == 8 && !plain.contains(' ')).then(|| read("%Y%m%d")).flatten();
        let certain =
            ["%Y %m %d", "%Y %B %d", "%d %B %Y", "%B %d %Y"].into_iter().filter(|_| plain.contains(' '));
        match certain.filter_map(read).next().or_else(compact) {
            Some(date) => Self { day_first: Some(date), month_first: Some(date) },
            None => {
                let read =
                    |long, short| plain.contains(' ').then(|| read(long).or_else(|| read(short))).flatten();
                let named = read("%d %B %Y", "%d %B %y");
                Self {
                    day_first: named.or_else(|| read("%d %m %Y", "%d %m %y")),
                    month_first: named.or_else(|| read("%m %d %Y", "%m %d %y")),
                }
            }
        }
    }

    /// The one date that the spelling can mean, or why there is none.
    pub fn certain(self) -> Result<NaiveDate, String> {
        match (self.day_first, self.month_first) {
            (Some(a), Some(b)) if a != b => Err(format!("could be {a} or {b}; write it as YYYY-MM-DD")),
            (Some(date), _) | (_, Some(date)) => Ok(date),
            (None, None) => Err("is not a date in the calendar; write it as YYYY-MM-DD".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_day_agree() {
        for text in [
            "1988-05-21",
            "1988/5/21",
            "19880521",
            "21.05.1988",
            "5/21/1988",
            "5/21/88",
            "21 May 1988",
            "21-MAY-88",
            "May 21, 1988",
            "1988-05-21T00:00:00Z",
            "1988-05-21 00:00",
            "1988年5月21日",
        ] {
            assert_eq!(Readings::of(text).certain().ok(), NaiveDate::from_ymd_opt(1988, 5, 21), "{text}");
        }
    }

    #[test]
    fn doubtful_and_impossible_dates_are_refused() {
        assert!(Readings::of("01/02/2024").certain().unwrap_err().contains("2024-02-01 or 2024-01-02"));
        for text in ["2025-02-30", "", "32264", "1988", "soon"] {
            assert!(Readings::of(text).certain().is_err(), "{text}");
        }
    }
}
