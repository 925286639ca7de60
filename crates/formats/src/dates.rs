//! Dates as people and spreadsheets spell them.

use chrono::{Datelike, Days, Month, NaiveDate};
use crownshy_base::error::excerpt;

use super::delimited::number;

/// What a spelling can mean. The two differ only for all-number dates with the year last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Readings {
    pub day_first: Option<NaiveDate>,
    pub month_first: Option<NaiveDate>,
}

impl Readings {
    pub fn of(text: &str) -> Self {
        // Programs that hold 19880521 as a number may write it as one.
        let text = text.strip_suffix(".0").unwrap_or(text);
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
        let compact = || match plain.len() {
            _ if plain.contains(' ') => None,
            7 => read("%Y%j").filter(|date| (1800..2200).contains(&date.year())).or_else(|| read("%d%b%y")),
            8 => read("%Y%m%d"),
            9 => read("%d%b%Y"),
            12 => read("%Y%m%d%H%M"),
            _ => None,
        };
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

    pub(crate) fn is_date(self) -> bool {
        self.day_first.or(self.month_first).is_some()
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

/// A stated way to write dates in numbers, such as `mm/dd/yyyy`: each part's letter and its width.
pub(crate) struct Format(Vec<(char, usize)>);

impl Format {
    /// A time of day may follow.
    pub fn parse(text: &str) -> Option<Self> {
        let (text, mut parts) = (text.to_lowercase(), Vec::<(char, usize)>::new());
        let date = text.split_once('h').map_or(&*text, |(date, _)| date.trim_end_matches('t'));
        for letter in date.chars().filter(|c| c.is_alphanumeric()) {
            match parts.last_mut().filter(|part| part.0 == letter) {
                Some(part) => part.1 += 1,
                None => parts.push((letter, 1)),
            }
        }
        let has = |letter| parts.iter().any(|part| part.0 == letter);
        (parts.len() == 3 && has('y') && has('m') && has('d')).then_some(Self(parts))
    }

    /// `None` where the text is plainly written in another way, as after a spreadsheet has saved it.
    pub fn read(&self, text: &str) -> Option<Result<NaiveDate, String>> {
        let date = text.split([' ', 'T']).next()?;
        let mut fields: Vec<&str> = date.split(['/', '-', '.', '_']).collect();
        if fields.len() == 1 && date.len() == self.0.iter().map(|part| part.1).sum::<usize>() {
            let mut rest = date;
            let next = |part: &(char, usize)| {
                let field;
                (field, rest) = rest.split_at_checked(part.1)?;
                Some(field)
            };
            fields = self.0.iter().map(next).collect::<Option<_>>()?;
        }
        let field = |letter| {
            let (_, text) = self.0.iter().zip(&fields).find(|(part, _)| part.0 == letter)?;
            let widths = if letter == 'y' { self.year_widths() } else { [1, 2] };
            text.parse::<u32>().ok().filter(|_| widths.contains(&text.len()))
        };
        // Years of two digits turn where chrono's do.
        let year = match field('y')? {
            year @ 0..70 => 2000 + year,
            year @ 70..100 => 1900 + year,
            year => year,
        };
        let date = NaiveDate::from_ymd_opt(year as i32, field('m')?, field('d')?);
        let stated: Vec<String> =
            self.0.iter().map(|(letter, width)| letter.to_string().repeat(*width)).collect();
        Some(date.ok_or_else(|| format!("is not a date in the stated format, {}", stated.join("/"))))
    }

    /// Under `yyyy-mm-dd`, 10/05/23 is not in the year 2010.
    fn year_widths(&self) -> [usize; 2] {
        if self.0[0] == ('y', 4) { [4, 4] } else { [2, 4] }
    }
}

/// A year with its month and day, or with its day of the year. Programs that give every year 366 days
/// write one that does not exist, which is `None`.
pub fn numbered(parts: &[&str]) -> Result<Option<NaiveDate>, String> {
    let whole = |part: &&str| {
        let whole = number(part, "").ok().filter(|value| value.fract() == 0.0).map(|value| value as u32);
        whole.or_else(|| part.parse().ok().map(|month: Month| month.number_from_month())).unwrap_or(0)
    };
    let date = match parts.iter().map(whole).collect::<Vec<_>>()[..] {
        [year @ 1000..=9999, 366] => return Ok(NaiveDate::from_yo_opt(year as i32, 366)),
        [year @ 1000..=9999, day] => NaiveDate::from_yo_opt(year as i32, day),
        [year @ 1000..=9999, month, day] => NaiveDate::from_ymd_opt(year as i32, month, day),
        _ => None,
    };
    date.map(Some).ok_or_else(|| format!("{} is not a date with its year in full", excerpt(&parts.join(" "))))
}

/// The year with these last two digits that is nearest to `near_year`.
pub(crate) fn full_year(short: i32, near_year: i32) -> i32 {
    near_year + (short - near_year + 50).rem_euclid(100) - 50
}

/// DSSAT's YYDDD, whose leading zeros may be lost.
pub(crate) fn year_and_day(number: u32, near_year: i32) -> Option<NaiveDate> {
    NaiveDate::from_yo_opt(full_year((number / 1000) as i32, near_year), number % 1000)
}

/// What a spreadsheet shows of a date that has lost its format.
pub(crate) fn serial(number: u32) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(Days::new(number.into()))
}

/// Seconds since 1970. Nine or ten digits are no other kind of date.
pub(crate) fn unix_time(text: &str) -> Option<i64> {
    text.parse().ok().filter(|seconds: &i64| (100_000_000..10_000_000_000).contains(&seconds.abs_diff(0)))
}

/// The seconds since midnight of the first time in `text`, such as `13:30`, `1:30 PM` or `24:00`.
pub(crate) fn time_of_day_s(text: &str) -> Option<i64> {
    let Some((before, after)) = text.split_once(':') else {
        let stamp: i64 = text.parse().ok().filter(|_| text.len() == 12)?;
        return Some(stamp / 100 % 100 * 3600 + stamp % 100 * 60);
    };
    let two_digits = |text: &str| text.get(..2)?.parse::<u8>().ok().map(i64::from);
    let hour = i64::from(before.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse::<u8>().ok()?);
    let second = after.get(2..).and_then(|rest| two_digits(rest.strip_prefix(':')?)).unwrap_or(0);
    let hour = match after.to_lowercase() {
        half if half.ends_with("am") => hour % 12,
        half if half.ends_with("pm") => hour % 12 + 12,
        _ => hour,
    };
    Some(hour * 3600 + two_digits(after)? * 60 + second)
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
            "19880521.0",
            "1988142",
            "21MAY1988",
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
