//! Weather that goes on into other files and other years.

use super::{read, read_text};
use crate::weather::Variable;

#[test]
fn yearly_files_follow_on_past_the_end_of_the_run() {
    let cabo = |days: &str| format!("5.7 52. 7. -0.18 -0.55\n1 {days} 2000. 1. 5. 1 1 1");
    let dssat = |days: &str| format!("@DATE  SRAD  TMAX  TMIN\n{days}   2.0   5.0   1.0");
    for [(name, text), (next_name, next_text)] in [
        [("NL1.999", cabo("1999 365")), ("NL1.000", cabo("2000 1"))],
        [("WAGE9901.WTH", dssat("99365")), ("WAGE0001.WTH", dssat("00001"))],
        [("wage9010.wth", dssat("99365")), ("wage0010.wth", dssat("00001"))],
    ] {
        let files = [(name, text.as_bytes()), (next_name, next_text.as_bytes())];
        for days in [1, 2] {
            assert_eq!(read(&files, "1999-12-31", days, &[]).unwrap().0.len(), 2, "{name}");
        }
        // A faulty file matters only to a run that needs it.
        let files = [files[0], (next_name, b"lost")];
        assert_eq!(read(&files, "1999-12-31", 1, &[]).unwrap().0.len(), 1);
        assert!(read(&files, "1999-12-31", 2, &[]).unwrap_err().contains(next_name));
    }
}

#[test]
fn only_daymet_has_the_end_of_a_leap_year_filled() {
    let text = "year,yday,dayl (s),prcp (mm/day),srad (W/m^2),tmax (deg c),tmin (deg c)\n2024,365,30000,4,200,9,1\n2025,1,30000,2,100,7,0";
    let (days, warnings) = read_text(text, "2024-12-30", 3).unwrap();
    assert_eq!((days[1].tmax_c, days[1].optional[Variable::Rain], days[2].tmax_c), (9.0, Some(0.0), 7.0));
    assert!(warnings.concat().contains("2024-12-31 is not in Daymet's calendar"));
    assert_eq!(read_text(text, "2025-01-01", 1).unwrap().1, [""; 0]);
    assert!(read_text(&text.replace("dayl (s)", "vp"), "2025-01-01", 1).unwrap_err().contains("dayl"));
    let other = text.replace("yday,dayl (s)", "doy,vp");
    assert!(read_text(&other, "2024-12-30", 3).unwrap_err().contains("2024-12-31 is missing"));
}

#[test]
fn a_typical_year_serves_for_every_year_and_a_record_for_its_own() {
    let epw = |days: &[(&str, u32)]| {
        let hours = days.iter().flat_map(|(date, air_c)| {
            (1..=24).map(move |hour| format!("{date},{hour},0,?,{air_c},,,,,,,50\n"))
        });
        format!("LOCATION,Here,,,Made up,1,42,0,0,0\nDATA PERIODS,1,1\n{}", hours.collect::<String>())
    };
    let typical = epw(&[("1991,1,1", 1), ("1987,2,28", 2), ("1994,3,1", 3), ("1990,12,31", 4)]);
    let air_c = |first, days| {
        Vec::from_iter(read_text(&typical, first, days).unwrap().0.iter().map(|day| day.tmax_c))
    };
    assert_eq!(air_c("2023-12-31", 2), [4.0, 1.0]);
    assert_eq!(air_c("2023-02-28", 2), [2.0, 3.0]);
    assert_eq!(air_c("2024-02-28", 3), [2.0, 2.0, 3.0]);
    assert!(
        read_text(&typical, "2024-02-28", 3)
            .unwrap()
            .1
            .concat()
            .contains("2024-02-29 is not in a typical year")
    );

    let record = epw(&[("2020,12,31", 4), ("2021,1,1", 1)]);
    assert_eq!(read_text(&record, "2020-12-31", 2).unwrap().0.len(), 2);
    assert!(read_text(&record, "2023-12-31", 2).unwrap_err().contains("covers 2020-12-31 to 2021-01-01"));
}

#[test]
fn the_days_on_which_the_clocks_change_have_23_and_25_hours() {
    // Each hour brings 0.5 MJ/m² and 1 mm, and the second round of an hour is the coldest.
    let day = |date: &str, per_hour: usize, odd_hour: usize, rounds: usize| {
        let mut text = "time,temperature_c,srad_mj_m2 (MJ/m2),rain_mm\n".to_owned();
        for hour in 0..24 {
            for step in 0..per_hour * if hour == odd_hour { rounds } else { 1 } {
                let (minute, air_c, share) =
                    (step % per_hour * 60 / per_hour, 9 - step / per_hour, 1.0 / per_hour as f64);
                text += &format!("{date} {hour:02}:{minute:02},{air_c},{},{share}\n", 0.5 * share);
            }
        }
        read_text(&text, date, 1).map(|(days, warnings)| (days[0], warnings.concat()))
    };
    for per_hour in [1, 4] {
        // Central Europe, the United States, and Sydney.
        for (date, hour, rounds) in
            [("2025-03-30", 2, 0), ("2025-10-26", 2, 2), ("2025-11-02", 1, 2), ("2025-10-05", 2, 0)]
        {
            let ((day, warning), hours) = (day(date, per_hour, hour, rounds).unwrap(), 23.0 + rounds as f64);
            assert_eq!((day.srad_mj_m2, day.optional[Variable::Rain]), (0.5 * hours, Some(hours)));
            assert_eq!(day.tmin_c, if rounds == 2 { 8.0 } else { 9.0 });
            assert!(warning.contains(&format!("{date} has {hours} hours")), "{warning}");
        }
        // At noon, on a Tuesday, in July, and three times over.
        for (date, hour, rounds) in
            [("2025-03-30", 12, 0), ("2025-10-28", 2, 2), ("2025-07-06", 2, 0), ("2025-10-26", 2, 3)]
        {
            assert!(day(date, per_hour, hour, rounds).unwrap_err().contains(date));
        }
    }
}
