use super::*;

const CLEAN: &str = "date,tmin_c,tmax_c,srad_mj_m2,rain_mm\n\
    1988-05-11,-1.5,12,20.25,0\n1988-05-12,8,21.5,9,3\n1988-05-13,9,22,11,0\n";

fn season(text: &str) -> Result<Vec<DayWeather>, String> {
    let first = NaiveDate::from_ymd_opt(1988, 5, 11).unwrap();
    let file = WeatherFile::parse(Path::new("site.csv"), text);
    file.and_then(|file| file.season(first, 2)).map_err(|error| error.to_string())
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = vec![
        DayWeather { tmin_c: -1.5, tmax_c: 12.0, srad_mj_m2: 20.25 },
        DayWeather { tmin_c: 8.0, tmax_c: 21.5, srad_mj_m2: 9.0 },
    ];
    let dated = |spell: fn(u32) -> String| {
        (11..=13).fold(CLEAN.to_owned(), |text, day| text.replace(&format!("1988-05-{day}"), &spell(day)))
    };
    for text in [
        CLEAN.to_owned(),
        CLEAN.replace(',', ";").replace('.', ",").replace('\n', "\r\n"),
        CLEAN.replace(',', "\t").replace('\n', "\r"),
        format!("Station 4, by date\n\n{},,,,\nSource: logger 2\n", CLEAN.to_uppercase()),
        CLEAN.replace(",9,22,", ",-99,,"),
        "Srad (MJ/m²),Tmax (°C),Tmin (°C),Date\n9,21.5,8,19880512\n20.25,12,-1.5,19880511".to_owned(),
        dated(|day| format!("{day}/05/1988")),
        dated(|day| format!("5/{day}/88")),
        to_csv(NaiveDate::from_ymd_opt(1988, 5, 11).unwrap(), &expected),
    ] {
        assert_eq!(season(&text), Ok(expected.clone()), "{text}");
    }
}

#[test]
fn faults_inside_the_run_are_named() {
    for (text, words) in [
        (CLEAN.replace("1988-05-12,8,21.5,9,3\n", ""), "1988-05-12 is missing"),
        (CLEAN.replace("\n1988-05-12,8", "\n\n1988-05-12,-99"), "line 4: 1988-05-12: tmin_c is missing"),
        (CLEAN.replace("21.5", "warm"), "tmax_c is \"warm\""),
        (CLEAN.replace("21.5", "21,5"), "decimal commas"),
        (CLEAN.replace("21.5", "7"), "must not be above tmax_c"),
        (CLEAN.replace("20.25", "20250"), "from 0 to 50 MJ/m²"),
        (CLEAN.replace("1988-05-13", "1988-05-12"), "other values for the same date"),
        (CLEAN.replace("1988-05-13", "1988-05-32"), "line 4: the date \"1988-05-32\""),
        (CLEAN.replace("1988", "1989"), "covers 1989-05-11 to 1989-05-13"),
        (CLEAN.replace("srad_mj_m2", "sun"), "no column is named srad_mj_m2"),
        (CLEAN.replace("rain_mm", "tmin"), "two columns are named tmin_c"),
        (
            "date,tmin,tmax,srad\n11/05/1988,1,2,3\n12/05/1988,1,2,3".to_owned(),
            "could be 1988-05-11 or 1988-11-05",
        ),
        (String::new(), "empty"),
    ] {
        let message = season(&text).unwrap_err();
        assert!(message.starts_with("site.csv") && message.contains(words), "{message}");
    }
}
