//! Humidity and wind, on 2023-05-06.

use super::*;
use crate::weather::Variable::{Humidity, Wind};

const DATE: &str = "2023-05-06";

/// A day from 18 to 25 °C, as in example 5 of FAO 56, with more columns.
fn table(headings: &str, cells: &str) -> String {
    format!("date,tmin,tmax,srad,{headings}\n{DATE},18,25,20,{cells}\n")
}

fn dssat(wind_height: &str, names: &str, cells: &str) -> String {
    format!(
        "*WEATHER\n@ INSI      LAT     LONG  ELEV   TAV   AMP REFHT WNDHT\n  HERE   40.800  -92.500   296  11.4  14.2  2.00{wind_height}\n\
         @DATE  SRAD  TMAX  TMIN{names}\n23126  20.0  25.0  18.0{cells}\n"
    )
}

/// Each hour's row, from its number and its temperature.
fn hours(row: impl Fn(u32, f64) -> String) -> String {
    (0..24).map(|hour| row(hour, if hour < 12 { 18.0 } else { 25.0 }) + "\n").collect()
}

/// `cells` gives an hour's dew point, humidity and wind.
fn epw(cells: impl Fn(u32) -> [f64; 3]) -> String {
    let row = |hour, air_c| {
        let [dew_c, rh, wind] = cells(hour);
        format!(
            "2023,5,6,{},60,?,{air_c},{dew_c},{rh},98100,0,0,335,200,0,0,0,0,0,0,210,{wind},4,3",
            hour + 1
        )
    };
    format!("LOCATION,Here,,,AMY,1,42,0,0,0\nDATA PERIODS,1,1,Data,Saturday,5/6,5/6\n{}", hours(row))
}

/// The day, with every warning that a run would give.
fn day_with(text: &str, columns: &[NamedColumn]) -> (DayWeather, String) {
    let (days, warnings) = read(&[("site.csv", text.as_bytes())], DATE, 1, columns)
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    (days[0], warnings.concat() + &warnings_about(DATE.parse().unwrap(), &days[..1], 40.8).concat())
}

fn day(text: &str) -> (DayWeather, String) {
    day_with(text, &[])
}

#[track_caller]
fn assert_near(found: f64, expected: f64, within: f64, what: &str) {
    assert!((found - expected).abs() <= within, "{found} is not {expected}\n{what}");
}

#[test]
fn the_worked_examples_of_fao_56_come_out() {
    // Example 3.
    assert_near(saturation_kpa(24.5), 3.075, 5e-4, "");
    assert_near(saturation_kpa(15.0), 1.705, 5e-4, "");
    // Example 5, by equations 17, 18 and 19.
    for (headings, cells, kpa) in
        [("RHmax,RHmin", "82,54", 1.70), ("RHmax", "82", 1.69), ("RHmean", "68", 1.78)]
    {
        assert_near(day(&table(headings, cells)).0.vapour_kpa(25.0), kpa, 5e-3, headings);
    }
    // Example 14.
    assert_near(day(&table("wind_10m_m_s", "3.2")).0.wind_m_s(), 2.4, 0.01, "");
}

#[test]
fn a_day_without_them_has_estimates() {
    let outdoors = DayWeather::new(15.0, 24.5, 20.0);
    assert_eq!((outdoors.vapour_kpa(24.5), outdoors.wind_m_s()), (saturation_kpa(15.0), 2.0));
    let chamber =
        DayWeather { chamber: Some(ChamberDay { day_c: 24.5, night_c: 15.0, lit_h: 12.0 }), ..outdoors };
    assert_near(chamber.vapour_kpa(24.5), 0.65 * 3.075, 1e-3, "");
    assert_near(chamber.vapour_kpa(15.0), 0.65 * 1.705, 1e-3, "");
    assert_eq!(chamber.wind_m_s(), 0.5);
    // Dew falls from a humid day's air at night.
    assert_eq!(day(&table("rh", "95")).0.vapour_kpa(18.0), saturation_kpa(18.0));
}

/// 1.705 kPa is a dew point of 15 °C, and 65.2% on this day. 2.4 m/s at 2 m is 3.209 at 10 m, and 2.606 at 3 m.
#[test]
fn every_layout_gives_the_same_air() {
    let logger = "TOA5,Field\nTIMESTAMP,RECORD,AirTC_Min,AirTC_Max,SlrMJ_Tot,RH,RH_Max,RH_Min,WS_ms_S_WVT,WindDir_D1_WVT,WS_ms_Max\n\
        TS,RN,Deg C,Deg C,MJ/m^2,%,%,%,meters/second,Deg,meters/second\n,,Min,Max,Tot,Smp,Max,Min,WVc,WVc,Max\n\
        2023-05-07 00:00:00,1,18,25,20,80,82.6,53.8,2.4,210,9";
    let providers = [
        logger,
        "-BEGIN HEADER-\nALLSKY_SFC_SW_DWN  Irradiance (MJ/m^2/day)\nRH2M  Relative Humidity at 2 Meters (%)\n\
         WS10M  Wind Speed at 10 Meters (m/s)\nWS2M  Wind Speed at 2 Meters (m/s)\n-END HEADER-\n\
         YEAR,DOY,T2M_MIN,T2M_MAX,ALLSKY_SFC_SW_DWN,RH2M,WS10M,WS2M,WS2M_MAX,WD2M\n2023,126,18,25,20,65.2,5,2.4,7,210",
        "YEAR,DOY,T2M_MIN,T2M_MAX,ALLSKY_SFC_SW_DWN (MJ/m2),T2MDEW,WS10M\n2023,126,18,25,20,15,3.209",
        "time,temperature_2m_min (°C),temperature_2m_max (°C),shortwave_radiation_sum (MJ/m²),dew_point_2m_mean (°C),\
         wind_speed_10m_max (km/h),wind_gusts_10m_mean (km/h),wind_speed_10m_mean (km/h)\n2023-05-06,18,25,20,15,30,25,11.55",
        "[weather.met.weather]\nyear day radn maxt mint vp wind\n() () () () () () ()\n2023 126 20 25 18 17.05 2.4",
        "[weather.met.weather]\nwind = 2.4 (m/s)\nyear day radn maxt mint RHmaxT RHminT\n2023 126 20 25 18 53.8 82.6",
        "YYYY-MM-DD,max_temp,max_temp_source,min_temp,radiation,vp,vp_deficit,u2\n2023-05-06,25,0,18,20,17.05,9,2.4",
        "year,yday,dayl (s),srad (W/m^2),tmax (deg c),tmin (deg c),vp (Pa),u2\n2023,126,50000,400,25,18,1705,2.4",
        "DAY,IRRAD,TMIN,TMAX,VAP,WIND\n20230506,20000,18,25,1.705,2.4",
        "day,Temperature_Air_2m_Min_24h,Temperature_Air_2m_Max_24h,Solar_Radiation_Flux,Dew_Point_Temperature_2m_Mean,\
         Relative_Humidity_2m_06h,Wind_Speed_10m_Mean\n2023-05-06,291.15,298.15,20e6,288.15,90,3.209",
        "day,temperature_air_2m_min_night_time,temperature_air_2m_max_day_time,solar_radiation_flux,vapour_pressure_mean,\
         wind_speed_10m_mean\n2023-05-06,18,25,20e6,17.05,3.209",
        "station,day,max_temp_f,min_temp_f,max_dewpoint_f,avg_wind_speed_kts,avg_wind_drct,min_rh,avg_rh,max_rh,srad_mj\n\
         DSM,2023-05-06,77,64.4,62,6.238,210,40,65.2,90,20",
        "5.9 52.2 12. -0.18 -0.55\n1 2023 126 20000. 18. 25. 1.705 2.4 0.0",
        "date;tmin;tmax;srad;Rel. humidity [%];Wind 3,0 m [m s-1]\n2023-05-06;18;25;20;65,2;2,606",
        "date,variable,value\n2023-05-06,tmin,18\n2023-05-06,tmax,25\n2023-05-06,srad,20\n2023-05-06,rh,65.2\n2023-05-06,wind_m_s,2.4",
    ];
    let others = [
        table("rh_percent,wind_m_s", "65.2,2.4"),
        table("RH (fraction),Wind run (km/day)", "0.652,207.4"),
        table("Humidity,Wind direction,Wind gust (mph),Wind speed (mph)", "65.2%,210,20,5.369"),
        table("Dew point (°F),Mean wind speed at 10 m (knots)", "59,6.238"),
        table("Tdew_K,Wind (km/h at 32.8 ft)", "288.15,11.55"),
        table("Vapor pressure (mbar),Wind (0.1 m/s)", "17.05,24"),
        table("rh,vp_kpa,vpd_kpa,wind_speed_100m (m/s),wind_speed_10m (m/s)", ",1.705,0.9,8,3.209"),
        format!("# Wind in km/h at 10 m, elevation 300 m\n{}", table("rh,wind", "65.2,11.55")),
        format!("# Wind measured at 10 m and converted to 2 m\n{}", table("rh,wind_m_s", "65.2,2.4")),
        format!("# Windsor at 150 m\n{}", table("rh,wind_m_s", "65.2,2.4")),
        dssat("  3.00", "  DEWP  WIND", "  15.0 225.2"),
        dssat(" -99.0", "  TDEW  WIND  RHUM", "   -99 207.4  65.2"),
        dssat(" 10.00", "  VAPR  WIND  RHUM", " 1.705 277.3   0.0").replace("11.4  14.2", "          "),
        format!("! WIND  Wind Speed at 2 Meters (m/s)\n{}", dssat("  2.00", "  RH2M  WIND", "  65.2   2.4")),
        epw(|hour| [0.0, if hour < 12 { 75.2 } else { 55.2 }, if hour < 12 { 2.209 } else { 4.209 }]),
        epw(|hour| [15.0, if hour == 3 { 999.0 } else { 50.0 }, 3.209]),
        "time,temperature_2m (°C),shortwave_radiation (W/m²),dew_point_2m (°C),wind_speed_10m (km/h)\n"
            .to_owned()
            + &hours(|hour, air_c| {
                format!("{DATE}T{hour:02}:00,{air_c},200,15,{}", 23.1 * f64::from(hour % 2))
            }),
    ];
    for text in providers.into_iter().chain(others.iter().map(String::as_str)) {
        let (day, warnings) = day(text);
        assert_near(day.optional[Humidity].unwrap_or(-1.0), 65.2, 0.05, text);
        assert_near(day.vapour_kpa(25.0), 1.705, 1e-3, text);
        assert_near(day.optional[Wind].unwrap_or(-1.0), 2.4, 2e-3, text);
        assert_eq!(warnings, "", "{text}");
        assert_eq!(self::day(&to_csv(DATE.parse().unwrap(), &[day])), (day, warnings), "{text}");
    }
}

#[test]
fn doubtful_air_is_left_out_with_its_cause() {
    let twice = |hour, air_c| {
        let row = |rh| format!("{DATE} {hour:02}:00,{air_c},200,{rh}");
        if hour == 12 { row(60) + "\n" + &row(61) } else { row(60) }
    };
    let sampled =
        "TOA5,Field\nTIMESTAMP,RECORD,AirTC_Min,AirTC_Max,SlrMJ_Tot,RH\n2023-05-07 00:00:00,1,18,25,20,80";
    for (text, words) in [
        (table("wind", "8"), "the wind is left out, since the file does not give the unit of wind"),
        (table("vp", "17"), "the humidity is left out, since the file does not give the unit of vp"),
        (table("Wind (Beaufort)", "3"), "Beaufort, a unit that cannot be converted"),
        (table("Humidity (g/kg)", "9"), "g/kg, a unit that cannot be converted"),
        (table("wind_speed_10m_max (km/h)", "30"), "is a maximum"),
        (table("wind_900m (m/s)", "9"), "its height is 900 m"),
        (table("rh,RH", "60,70"), "two columns"),
        (
            table("dewpoint", "15").replace("tmin,tmax", "tmin_f,tmax_f").replace("18,25", "64,77"),
            "unit of dewpoint",
        ),
        (table("rh", "140"), "rh_percent is missing or impossible, and is estimated"),
        (table("rh", "0"), "rh_percent is missing"),
        (table("dewpoint", "59"), "rh_percent is missing"),
        (table("vp (kPa)", "17"), "rh_percent is missing"),
        (table("wind_m_s", "calm"), "wind_m_s is missing"),
        (sampled.to_owned(), "sample of one moment"),
        (format!("time,temp,srad (W/m2),rh\n{}", hours(twice)), "rh_percent is missing"),
        (dssat("  2.00", "  WIND", "   2.4"), "too little for the format's km/d"),
        (dssat("  2.00", "  DEWP  WIND", "   0.0   0.0"), "the wind is left out, since it is 0 in every row"),
        (dssat("  2.00", "  DEWP  WIND", "     71.3"), "no value stands under the heading WIND"),
        (
            dssat("  2.00", "  DEWP  WIND  EVAP  RHUM", "       71.3      90.0"),
            "no value stands under the heading WIND",
        ),
        (epw(|hour| [99.9, 999.0, if hour == 3 { 999.0 } else { 3.0 }]), "wind_m_s is missing"),
        (epw(|_| [0.0; 3]), "the humidity is left out, since it is 0 in every row"),
    ] {
        let (day, warnings) = day(&text);
        assert_eq!([day.optional[Humidity], day.optional[Wind]], [None; 2], "{text}");
        assert!(warnings.contains(words), "{warnings}\n{text}");
    }
}

#[test]
fn a_file_that_has_no_air_is_read_in_silence() {
    for text in [
        dssat("  2.00", "  DEWP  WIND  RHUM", ""),
        dssat("  2.00", "  DEWP  WIND  RHUM", "   -99 -99.0   -99"),
        "5.9 52.2 12. -0.18 -0.55\n1 2023 126 20000. 18. 25. -99. -99. 0.0".to_owned(),
        epw(|_| [99.9, 999.0, 999.0]),
        table("wind_direction_10m (°),wind gust (m/s),vpd (kPa),RH1", "210,9,1,80"),
        "date tmin tmax srad\n2023-05-05 1 2 3\nno wind or humidity\n2023-05-06 18 25 20".to_owned(),
    ] {
        let (day, warnings) = day(&text);
        assert!(
            !day.is_recorded[Humidity] && !day.is_recorded[Wind] && warnings.is_empty(),
            "{warnings}\n{text}"
        );
    }
}

#[test]
fn humidity_at_the_ends_of_its_scale_is_understood() {
    let (fraction, warnings) = day(&table("RH (%)", "0.65"));
    assert!(fraction.optional[Humidity] == Some(65.0) && warnings.contains("is read as a fraction"));
    for text in [table("rh", "103"), table("dewpoint", "23")] {
        assert_eq!(day(&text).0.optional[Humidity], Some(100.0));
    }
    assert_near(day(&table("vp (Pa)", "999.9")).0.vapour_kpa(25.0), 0.9999, 1e-12, "");
}

#[test]
fn a_scene_names_the_columns_of_the_air() {
    let columns = [("Rocío", Variable::DewPoint, "°F"), ("Viento", Wind, "km/h at 10 m")]
        .map(|(name, variable, unit)| NamedColumn::new(name, Content::Values(variable), Some(unit)).unwrap());
    let (day, warnings) = day_with(&table("rh,Rocío,wind,Viento", "30,59,1,11.55"), &columns);
    assert_near(day.vapour_kpa(25.0), 1.705, 1e-3, "");
    assert_near(day.wind_m_s(), 2.4, 2e-3, "");
    assert_eq!(warnings, "");
}

#[test]
fn a_later_year_may_bring_the_wind() {
    let year = |date, wind| format!("@DATE  SRAD  TMAX  TMIN  WIND\n{date}   2.0   5.0   1.0 {wind}");
    let [first, second] = [year("99365", "-99.0"), year("00001", "172.8")];
    let files = [("WAGE9901.WTH", first.as_bytes()), ("WAGE0001.WTH", second.as_bytes())];
    let days = read(&files, "1999-12-31", 2, &[]).unwrap().0;
    assert_eq!(days[0].optional[Wind], None);
    assert_near(days[1].optional[Wind].unwrap(), 2.0, 1e-12, "");
}
