//! One day, 2023-05-06, in the layout of each provider.

use crownshy_testing::workbook::{with_zip64_size, workbook};

use super::{Content, NamedColumn, Outcome, Variable, read, read_text};
use crate::table::timeline::Part;

const DATE: &str = "2023-05-06";

/// 10 to 25 °C, 18 MJ/m² and 12.7 mm.
#[track_caller]
fn assert_is_the_day(outcome: Outcome, what: &str) {
    let day = outcome.unwrap_or_else(|error| panic!("{error}\n{what}")).0[0];
    let read = [day.tmin_c, day.tmax_c, day.srad_mj_m2, day.optional[Variable::Rain].unwrap_or(-1.0)];
    assert!(read.iter().zip([10.0, 25.0, 18.0, 12.7]).all(|(a, b)| (a - b).abs() < 0.01), "{read:?}\n{what}");
}

const DAILY: &[&str] = &[
    // Open-Meteo: in °F and inches, with Unix times, and after a block of hours.
    "latitude,longitude,utc_offset_seconds\n42,9,7200\n\ntime,temperature_2m (°F),shortwave_radiation (W/m²)\n1683324000,3,0\n\n\
     time,temperature_2m_max (°F),temperature_2m_min (°F),rain_sum (inch),precipitation_sum (inch),shortwave_radiation_sum (MJ/m²)\n\
     1683324000,77,50,0.1,0.5,18",
    // Daymet, and through daymetr both wide and long.
    "year,yday,dayl (s),prcp (mm/day),srad (W/m^2),tmax (deg c),tmin (deg c)\n2023.0,126.0,50000,12.7,360,25,10",
    "\"\",\"year\",\"yday\",\"dayl..s.\",\"prcp..mm.day.\",\"srad..W.m.2.\",\"tmax..deg.c.\",\"tmin..deg.c.\"\n\"1\",2023,126,50000,12.7,360,25,10",
    "site,year,yday,measurement,value\nA,2023,126,dayl..s.,50000\nA,2023,126,prcp..mm.day.,12.7\n\
     A,2023,126,srad..W.m.2.,360\nA,2023,126,tmax..deg.c.,25\nA,2023,126,tmin..deg.c.,10",
    // SILO: CSV, and standard.
    "station,YYYY-MM-DD,daily_rain,daily_rain_source,max_temp,max_temp_source,min_temp,radiation\n1,2023-05-06, 12.7,0, 25,25, 10, 18",
    "\"17701231\" 365 31/12/1770 -99.9 999\n\" * Rain, radn and T.Max for station 1\"\n\
     Date       Day Date2      T.Max Smx T.Min Smn Rain   Srn Radn\n(yyyymmdd)  () (ddmmyyyy)  (oC)  ()  (oC)  ()   (mm)  () (MJ/m2)\n\
     20230506   126  6-05-2023  25.0  25  10.0  25   12.7  25  18.0",
    // AgERA5
    "valid_time,Temperature_Air_2m_Max_24h,Temperature_Air_2m_Min_24h,Precipitation_Flux,Solar_Radiation_Flux\n2023-05-06,298.15,283.15,12.7,18e6",
    "day,precipitation_flux,solar_radiation_flux,temperature_air_2m_max_day_time,temperature_air_2m_min_night_time\n2023-05-06,12.7,18e6,25,10",
    // Iowa Environmental Mesonet
    "station,day,doy,high,low,precip,era5land_srad,narr_srad\nIA1,2023/05/06,126,77,50,0.5,M,18\nIA1,2023/05/07,127,M,50,T,M,18",
    "station\tday\thighc\tlowc\tprecipmm\tmerra_srad\nIA1\t2023/05/06\t25\t10\t12.7\t18",
    "station,day,highc,lowc,precip,merra_srad\nIA1,2023/05/06,25,10,0.5,18",
    // Campbell
    "TOA5,Field,CR1000\nTIMESTAMP,RECORD,AirTF_Max,AirTF_TMx,AirT_C_Min,SlrW_Max,SlrkJ_Tot,Rain_in_Tot\n\
     TS,RN,Deg F,,Deg C,W/m^2,kJ/m^2,inch\n,,Max,TMx,Min,Max,Tot,Tot\n2023-05-07 00:00:00,1,77,2023-05-06 15:00:00,10,900,18000,0.5",
    "TIMESTAMP,Temp_C_Max,Temp_C_Min,AirTC_Max,AirTC_Min,SlrMJ_Tot,Rain_mm_Tot\n2023-05-06,14,12,25,10,18,12.7",
    // PCSE, and R's nasapower
    "Latitude = 52.2; HasSunshine = False\nDAY,IRRAD,TMIN,TMAX,RAIN,SNOWDEPTH\n20230506,18000,10,25,12.7,NaN",
    "LAT,YEAR,MM,DD,DOY,YYYYMMDD,T2M_MAX,T2M_MIN,ALLSKY_SFC_SW_DWN,PRECTOTCORR\n42,2023,5,6,126,2023-05-06,25,10,18,12.7",
    // People's own.
    "date,tmin,tmax,srad,rain\n2023-05-06,10°C,77 °F,1.8e1,0.5 in",
    "\"Date (mm/dd/yy)\", \"Site\", \"Min. temperature [K]\", \"Max. temperature [°F]\", \"Solar radiation (Wh m-2 d-1)\", \"Rainfall (cm)\"\n\
     \"05/06/23\", \"Ames, IA\", \"283.15\", \"77\", \"5000\", \"1.27\"",
    "date,tmin,tmax,srad,rain\n#,°C,°C,kWh/m2,in\n2023-05-06,10,25,5,0.5",
    ",°C,°C,J/cm2,mm\ndate,tmin,tmax,srad,rain\n2023-05-06,10,25,1800,12.7",
    "Mint trial\nyear month day Tmin (°C) Tmax (°C) Rad_Wm2 rain\n2023 May 6 10 25 208.33 12.7",
    "# Units: srad in kWh/m2, rain in inches\nTmin from the screen (north)\ndate,tmin,tmax,srad,rain\n2023-05-06,10,25,5,0.5",
    "date,hours,tmin,tmax,srad,rain\n2023-05-06,5,10,25,18,12.7\n2023-05-07,24,1,2,3,4",
    // APSIM
    "[weather.met.weather]\ndate radn maxt mint rain\n(mm/dd/yyyy) (kJ/m^2) (oF) (oC) (mm)\n05/06/2023 18000 77 10 12.7",
    "date,radn,maxt,mint,rain\n06/05/2023,18,25,10,12.7 ! checked",
    "radn = 5 (kWh/m^2) ! all year\nsite year month dom maxt mint rain\n() () () () (oC) (oC) (mm)\n\"Elm Farm\" 2023 5 6 25 10 12.7",
    // DSSAT
    "@DATE SRAD  TMAX  TMIN  RAIN  DEWP  WIND\n23126  18.0  25.0  10.0  12.7",
    "@DATE  DEWP  SRAD  TMAX  TMIN  RAIN\n23126        18.0  25.0  10.0  12.7   2 sensors replaced",
    "@  DATE  SRAD  TMAX  TMIN  RAIN\n2023126  18.0N 25.0E10.00012.700\n2023366   1.0   2.0   1.0   0.0",
    "@DATE  SRAD  TMAX  TMIN  RAIN  DEWP\n23126 18 25 10 12.7",
    "@DATE  SRAD  TMAX  TMIN  RAIN  DEWP  WIND   PAR  EVAP  RHUM\n23126  18.0  25.0  10.0  12.7       71.3            90.0",
    "@DATE  DEWP  WIND  SRAD  TMAX  TMIN  RAIN\n23126      3.0     18.0  25.0  10.0  12.7",
    // CABO, with codes under the station's number.
    "5.9 52.2 12. -0.18 -0.55\n1 2023 126 1. 1. 1. 3. 1. 3.\n1 2023 126 18000. 10. 25. 1.1 2.5 12.7",
];

#[test]
fn daily_tables_agree() {
    DAILY.iter().for_each(|text| assert_is_the_day(read_text(text, DATE, 1), text));
}

#[test]
fn damaged_files_give_sound_days_or_a_message() {
    let intruders = ["", "²", "\"", "(", ")", "\n", ",", " ", ":", "-", "1e308", "99999999999", "@"];
    for text in DAILY {
        for (count, (at, lost)) in text.char_indices().step_by(7).enumerate() {
            let damaged =
                [&text[..at], intruders[count % intruders.len()], &text[at + lost.len_utf8()..]].concat();
            match read_text(&damaged, DATE, 1) {
                Ok((days, _)) => assert!(days[0].check().is_ok(), "{damaged}"),
                Err(message) => assert!(message.contains("site.csv"), "{message}"),
            }
        }
    }
}

#[test]
fn workbooks_agree_whatever_their_epoch_titles_and_other_sheets() {
    let table = |date| format!("North field\n\n,Date,Tmin,Tmax,Srad (kWh/m2),Rain\n,{date},10,25,5,12.7");
    let pcse = "Missing values,-999\nLatitude,AngstromA,AngstromB,HasSunshine\n52,0.18,0.55,FALSE\n\
        DAY,IRRAD,TMIN,TMAX,RAIN\ndate,kJ/m2/day or hours,Celsius,Celsius,mm\n@45052,18000,10,25,12.7";
    let far_corner = r#"<row r="1048576"><c r="ALA1048576" t="inlineStr"><is><t>end</t></is></c></row>"#;
    for (text, is_1904, extra) in [
        (table("@45052"), false, ""),
        (table("@43590"), true, ""),
        (table("6 May 2023"), false, far_corner),
        (pcse.to_owned(), false, ""),
    ] {
        let bytes = workbook(&[("About", "Made in,2023"), ("Empty", ""), ("Days", &text)], is_1904, extra);
        assert_is_the_day(read(&[("site.xlsx", &bytes)], DATE, 1, &[]), &text);
    }
    let refusal = |bytes: &[u8]| read(&[("site.xlsx", bytes)], DATE, 1, &[]).unwrap_err();
    let bytes = workbook(&[("Days", &table("@45052").replace(",25,", ",,"))], false, "");
    assert!(refusal(&bytes).contains("sheet Days, line 4: 2023-05-06: tmax_c is missing"));
    assert!(refusal(&bytes[..200]).contains("save it as .xlsx or CSV"));
    let distant =
        String::from_iter((1..70_000).map(|row| format!(r#"<row><c r="ALA{row}"><v>1</v></c></row>"#)));
    assert!(refusal(&workbook(&[("Days", "")], false, &distant)).contains("over the limit"));
    let mut swollen = bytes.clone();
    let entry = bytes.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    swollen[entry + 27] = 0x70;
    assert!(refusal(&swollen).contains("over the limit"));
    for size in [1 << 40, u64::MAX - 1] {
        assert!(refusal(&with_zip64_size(&bytes, size)).contains("over the limit"));
    }
    // A part is not read past the size that it states.
    assert!(refusal(&with_zip64_size(&bytes, 20)).contains("save it as .xlsx or CSV"));
}

#[test]
fn a_scene_names_the_columns_of_an_unknown_layout() {
    let text = "Estación 4\nDía;Mín;Máx;Luz (cal);Lluvia (mm)\n06/05/2023;50;77;5;12,7";
    let message = read_text(text, DATE, 1).unwrap_err();
    assert!(message.contains("Día, Mín") && message.contains("weather_columns: [(name:"), "{message}");
    let columns = [
        ("día", Content::Time(Part::Date), Some("dd/mm/yyyy")),
        ("Mín", Content::Values(Variable::Tmin), Some("°F")),
        ("Máx", Content::Values(Variable::Tmax), Some("F")),
        ("Luz", Content::Values(Variable::Srad), Some("kWh/m2")),
        ("Lluvia", Content::Values(Variable::Rain), None),
    ];
    let columns = columns.map(|(name, content, unit)| NamedColumn::new(name, content, unit).unwrap());
    let named = |text: &str| read(&[("site.csv", text.as_bytes())], DATE, 1, &columns);
    assert_is_the_day(named(text), text);
    assert!(named(&text.replace("Lluvia", "Nieve")).unwrap_err().contains("`weather_columns` names Lluvia"));
    assert!(NamedColumn::new("Luz", Content::Values(Variable::Srad), Some("°F")).is_err());
}

#[test]
fn hours_add_up_to_the_day() {
    // 500 W/m² for ten hours, and all the rain in the day's last step.
    let rows = |per_hour: u32, row: &dyn Fn(u32, [f64; 3]) -> String| {
        let step = |step: u32| {
            let (hour, rain) = (step / per_hour, if step + 1 == 24 * per_hour { 12.7 } else { 0.0 });
            let air_c = [10.0, 25.0].get(hour as usize % 12).copied().unwrap_or(15.0);
            row(step * 60 / per_hour, [air_c, if (7..17).contains(&hour) { 500.0 } else { 0.0 }, rain]) + "\n"
        };
        (0..24 * per_hour).map(step).collect::<String>()
    };
    let stamp = |minutes: u32| {
        format!("2023-05-{:02} {:02}:{:02}", 6 + minutes / 1440, minutes / 60 % 24, minutes % 60)
    };
    let logger =
        "TOA5,Field\nTIMESTAMP,RECORD,AirTC_Avg,SlrkW_Avg,Rain_mm_Tot\nTS,RN,Deg C,kW/m^2,mm\n,,Avg,Avg,Tot\n"
            .to_owned() + &rows(4, &|minutes, [c, w, mm]| {
            format!("{}:00,1,{c},{},{mm}", stamp(minutes + 15), w / 1000.0)
        });
    let power = "-BEGIN HEADER-\nALLSKY_SFC_SW_DWN  Irradiance (MJ/hr)\nPRECTOTCORR  Precipitation (mm/day)\n-END HEADER-\n\
        YEAR,MO,DY,HR,T2M,ALLSKY_SFC_SW_DWN,PRECTOTCORR\n".to_owned()
        + &rows(1, &|minutes, [c, w, mm]| format!("2023,5,6,{},{c},{},{}", minutes / 60, w * 0.0036, mm * 24.0));
    let epw = "LOCATION,Here,,,AMY,1,42,0,0,0\nDATA PERIODS,1,1,Data,Saturday,5/6,5/6\n".to_owned()
        + &rows(1, &|minutes, [c, w, mm]| {
            format!("2023,5,6,{},60,?,{c}{}{w}{}{mm},1", minutes / 60 + 1, ",".repeat(7), ",".repeat(20))
        });
    for text in [
        &logger,
        &("time,Temp_C_Avg,Temp_C_Max,Air_Temp,SlrW_Avg,Rain\n".to_owned()
            + &rows(1, &|minutes, [c, w, mm]| format!("{},12,13,{c},{w},{mm}", stamp(minutes)))),
        &power,
        &epw,
        &("time,temperature_2m (°C),shortwave_radiation (W/m²),precipitation (mm)\n".to_owned()
            + &rows(1, &|minutes, [c, w, mm]| format!("{},{c},{w},{mm}", stamp(minutes).replace(' ', "T")))),
        &("Date,Hour,Air Temp (C),Radiation,Precip (mm)\n".to_owned()
            + &rows(1, &|minutes, [c, w, mm]| format!("{DATE},{},{c},{w},{mm}", (minutes / 60 + 1) * 100))),
    ] {
        assert_is_the_day(read_text(text, DATE, 1), text);
    }
    for (text, words) in [
        (logger.replacen(",15,", ",NAN,", 1), "line 13: 2023-05-06: tmin_c is missing"),
        (logger.replacen(",0.5,", ",7999,", 1), "more than the sun gives"),
        (power.replace("2023,5,6,3,15,0,0\n", ""), "has 23 rows, and needs 24"),
        (power.replace("2023,5,6,12,", "2023,5,6,11,"), "other values for the same time"),
        (epw.replacen(",500,", ",9999,", 1), "(srad_mj_m2) is missing"),
        (epw.replacen(",15,", ",99.9,", 1), "temperature is missing"),
    ] {
        let message = read_text(&text, DATE, 1).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(
        read_text(&epw.replace(",12.7,", ",999,"), DATE, 1).unwrap().0[0].optional[Variable::Rain],
        None
    );
    let (days, warnings) = read_text(&epw.replace(",12.7,", ",0,"), DATE, 1).unwrap();
    assert!(!days[0].is_recorded[Variable::Rain] && warnings.concat().contains("0 in every hour"));
}
