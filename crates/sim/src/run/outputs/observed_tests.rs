use chrono::NaiveDate;
use crownshy_base::HeldFiles;
use crownshy_formats::measurements::{Measurements, Pick, Start};
use crownshy_testing::workbook::workbook;

use super::observables;

const CLEAN: &str =
    "date,shoot_g_m2,height_m,intercepted_share\n2025-06-03,30,0.254,0.04\n2025-06-17,240,,0.5\n";

/// For a run of 60 days from 2025-05-20.
fn observe(bytes: impl AsRef<[u8]>, picks: &[&str]) -> Result<(Measurements, String), String> {
    let (sowing, last) = ("2025-05-20".parse().unwrap(), "2025-07-18".parse().unwrap());
    let picks: Vec<Pick> = picks.iter().map(|pick| pick.parse().unwrap()).collect();
    read(bytes.as_ref(), sowing..=last, Start::sown_on(sowing), &picks)
}

fn read(
    bytes: &[u8],
    days: std::ops::RangeInclusive<NaiveDate>,
    start: Start,
    picks: &[Pick],
) -> Result<(Measurements, String), String> {
    let files = HeldFiles::new([("field.csv", bytes)]);
    let found = Measurements::observed(observables(), &files, "field.csv".as_ref(), days, start, picks);
    found
        .map(|(observed, line)| (observed, line.replacen("field.csv: ", "", 1)))
        .map_err(|error| error.to_string())
}

#[track_caller]
fn assert_is_clean(bytes: impl AsRef<[u8]>, picks: &[&str]) {
    let what = String::from_utf8_lossy(bytes.as_ref());
    let read = observe(&bytes, picks).unwrap_or_else(|error| panic!("{error}\n{what}")).0;
    for (read, clean) in read.series.iter().zip(&observe(CLEAN, &[]).unwrap().0.series) {
        let agree = read.iter().zip(clean).all(|(a, b)| a.0 == b.0 && (a.1 / b.1 - 1.0).abs() < 1e-9);
        assert!(agree && read.len() == clean.len(), "{read:?}\n{what}");
    }
}

#[test]
fn a_field_book_reads_as_a_clean_table() {
    let clean = observe(CLEAN, &[]).unwrap().0;
    assert_eq!(Vec::from_iter(clean.series[1].iter().map(|point| point.1)), [30.0, 240.0]);
    for text in [
        "Plot 4\r\n\r\nShoot (g/m²);Height (m);Date;Intercepted share\r\n240;NA;17.06.2025;0,5\r\n;;;\r\n30;0,254;03.06.2025;0,04\r\n",
        "DAP,Shoot dry weight (t ha-1),Plant height [mm],Light interception (%)\n14,0.3,254,4\n28,2.4,-99,50\nMean,1.35,254,27",
        "Year,DOY,shoot_kg_m2,shoot_kg_m2_se,height_in,Height (SD),intercepted_share_pct\n2025,154,0.03,1,10,2,4\n2025,168,0.24,3,,,50",
        "Days after sowing,Shoot,Height,Interception\n(d),(kg DM/ha),(cm),(%)\n14,300,25.4,4\n28,2400,.,50",
        "TRNO DATE CWAD CHTD fipar\n1 2025154 300 0.254 0.04\n1 2025168 2400 -99 0.5",
        "date,variable,value,unit\n2025-06-03,shoot,300,kg/ha\n2025-06-17,shoot,2400,kg/ha\n2025-06-03,height,25.4,cm\n\
         2025-06-03,interception,4,%\n2025-06-17,interception,50,%",
    ] {
        assert_is_clean(text, &[]);
    }
    let sheets = [
        ("Notes", "Sown,@45797"),
        ("Mass", "Harvests\nDate,Shoot (kg/ha)\n@45811,300\n@45825,2400"),
        ("Canopy", "DAS,height_cm,intercepted_share\n14,25.4,0.04\n28,,0.5"),
    ];
    assert_is_clean(workbook(&sheets, false, ""), &[]);

    let text = |cell: &str| format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#);
    let row = format!("<row>{}{}<c><v>1.254</v></c></row>", text("7"), text("1.290"));
    let row = row + &format!("<row>{}{}</row>", text("9"), text("1400,5"));
    let series =
        observe(workbook(&[("Typed", "DAS,shoot_g_m2,height_m")], false, &row), &[]).unwrap().0.series;
    assert_eq!([series[1][0].1, series[1][1].1, series[7][0].1], [1290.0, 1400.5, 1.254]);
}

#[test]
fn what_is_doubtful_is_named() {
    for (text, cause) in [
        ("date,lai\n01/02/2025,1\n", "could be"),
        ("date,shoot_g_m2\n2025-07-01,\"1,234\"\n", "thousands"),
        ("date,shoot (kg/ha)\n2025-07-01,\"12,345\"\n", "thousands"),
        ("date,lai\n2025-07-01,1\n,2\n", "line 3"),
        ("date,biomass\n2025-07-01,1\n", "shoot_g_m2"),
        ("date,lai,Shoot (g/plant)\n2025-07-01,1,2\n", "g/plant"),
        ("date,shoot_g_m2\n,kg/ha\n2025-07-01,1\n", "kg/ha"),
        ("day,lai\n14,1\n", "DAS"),
        ("date,lai\n2024-07-01,1\n", "the observations are from 2024-07-01"),
        ("date,Cultivar,lai\n2025-07-01,A,1\n2025-07-02,B,1\n", "--only \"Cultivar=a\""),
        ("DAS,year,lai\n14,2024,1\n15,2025,1\n", "column year"),
        ("date,kind,lai\n2025-07-01,mean,1\n2025-07-01,SE,0.1\n", "mean, se"),
        ("DAS,water,lai\n7,wet,1\n7,dry,1\n9,wet,2\n9,dry,1\n", "dry, wet"),
        ("DAS,N (kg/ha),lai\n7,0,1\n7,120,1\n9,0,2\n9,120,1\n", "0, 120"),
        ("Wet\nDAS,lai\n7,2\nDry\nDAS,lai\n7,1\n", "--only \"table=2\""),
    ] {
        let message = observe(text, &[]).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn one_treatment_is_picked_and_the_account_has_all_that_was_dropped() {
    let text = "Treatment,Rep,DAS,LAI,Height (cm),Stem,Notes\nWet,1,7,1,20,,\n,2,7,3,,,hail\n,Mean,7,2,20,,\n,1,90,4,,,\n\
        Dry,1,7,9,,,\n,,All,5,,,";
    assert!(observe(text, &[]).unwrap_err().contains("dry, wet"));
    assert!(observe(text, &["treatment=damp"]).unwrap_err().contains("dry, wet"));
    assert_eq!(
        observe(text, &["treatment=WET"]).unwrap().1,
        "used 3 points in 2 columns (lai, height_m); converted height_m from Height (cm); dropped 1 point outside \
         2025-05-20 to 2025-07-18, 1 row without a date, 1 row with a mean or another statistic of the replicates, \
         1 row not picked, 3 other columns (Rep, Stem (no unit), Notes)"
    );
    assert_eq!(observe(text, &["treatment=wet", "treatment=dry"]).unwrap().0.series[0].len(), 4);

    let sheets = workbook(&[("Wet", CLEAN), ("Dry", &CLEAN.replace("240", "99"))], false, "");
    assert!(observe(&sheets, &[]).unwrap_err().contains("sheet=Dry"));
    assert_is_clean(sheets, &["sheet=wet"]);
}

const DSSAT: &str = "*EXP. DATA (T): XXNF2501MZ INVENTED, 2025\r\n\r\n! Date, LAI\r\n\
@TRNO   DATE  SLAD  CWAD\r\n     1 25154   -99   300\r\n     1 25168        2400   hail\r\n     2 25154   -99   200\r\n\r\n\
*SOIL\r\n@TRNO   DATE  SW1D  SW2D  SW3D\r\n     1 25160 0.210 0.220 0.230\r\n\
@ TRNO  DATE  CHTD fipar\r\n     1 25154 0.254  0.04 ! wind\r\n     1 25168   -99   0.5\r\n     1   -99   -99   -99\r\n\
@TRNO  HWAM  HWUM  CWAM\r\n     1 25161  0.31  9000\r\n@TRNO   DATE  CWAD\r\n     3 25161   700\r\n\u{1a}";

#[test]
fn dssats_time_series_give_one_treatment() {
    assert_is_clean(DSSAT, &["TRNO=1"]);
    assert_is_clean(DSSAT.replace("  1 251", "1 20251"), &["trno=1"]);
    assert_eq!(observe(DSSAT, &["TRNO=3"]).unwrap().0.series[1], [("2025-06-10".parse().unwrap(), 70.0)]);
    assert!(observe(DSSAT, &[]).unwrap_err().contains("--only \"TRNO=1\""));
    assert!(observe(DSSAT, &["TRNO=4"]).unwrap_err().contains("which holds 1, 2, 3"));
    let lai =
        observe("*T: ONE, TWO\n@TRNO DATE LAID\n 1 25154 0.6\n 1 5154 0.7\n 1 99154 0.8", &[]).unwrap().0;
    let dates = Vec::from_iter(lai.series[0].iter().map(|point| point.0.to_string()));
    assert_eq!(dates, ["1999-06-03", "2005-06-03", "2025-06-03"]);
}

#[test]
fn other_programs_names_dates_and_marks_read_as_a_clean_table() {
    for text in [
        "SimulationName,Clock.Today,Wheat.AboveGround.Wt,Wheat.AboveGround.WtError,Wheat.Leaf.Height,Wheat.Leaf.CoverGreen,\
         Hundred.Grain.Wt\nWet,2025-06-03,30,2,254,0.04,4\nWet,2025-06-17,240,9,,0.5,4",
        "[Clock].Today,[Maize].AboveGround.Wt,[Maize].Height (cm),fipar\n3/06/2025,30,25.4,4%\n17/06/2025,240,-999.99,50 %",
        "Harvest date,DAP,shoot_g_m2,height_m,fipar\n2025-07-10,14,30,0.254,0.04\n2025-07-10,28,240,-9999.9,0.5",
        "Date of harvest,Year,DOY,shoot_g_m2,height_m,fipar\n2025-07-10,2025,154,30,0.254,0.04\n2025-07-10,2025,168,240,#DIV/0!,0.5",
        "Harvest date,shoot_g_m2,height_m,fipar\n2025-06-03,30,0.254,0.04\n2025-06-17,240,,0.5",
        "date;shoot (kg/ha);height_m;fipar\n45811;300;0,254;0,04\n45825;2.400;;0,5",
        "date;shoot (kg/ha);height_m;fipar\n2025-06-03;300;254 mm;4%\n2025-06-17;2.400;;50%",
        "date,shoot (kg/ha),height_m,fipar\n25154,300,0.254,0.04\n25168,\"2,400\",,0.5",
        "Plot,date,shoot (kg/ha),height_m,fipar\n#1,2025-06-03,300,0.254,0.04\n#1,2025-06-17,2 400,,0.5",
        "```\n| date | shoot_g_m2 | height_m | fipar |\n|---|---|---|---|\n| 2025-06-03 | 30 | 0.254 | 0.04 |\n| 2025-06-17 | 240 | | 0.5 |\n```",
        &format!("{CLEAN}\ndate,SPAD\n2025-06-10,41\n"),
    ] {
        assert_is_clean(text, &[]);
    }
}

/// Each of `groups` on three dates, under `headings`. `{}` in a group stands for a value that differs in every row.
fn trial(headings: &str, groups: &[&str]) -> String {
    let rows = [7, 14, 21].into_iter().flat_map(|day| groups.iter().map(move |group| (day, group)));
    let row = |(count, (day, group)): (usize, (u32, &&str))| {
        format!("{day},{},1\n", group.replace("{}", &count.to_string()))
    };
    format!("DAS,{headings},lai\n{}", String::from_iter(rows.enumerate().map(row)))
}

#[test]
fn treatments_are_never_pooled() {
    for (text, cause) in [
        (trial("N,Rep", &["0,1", "0,2", "150,1", "150,2"]), "--only \"N=0\""),
        (trial("Tillage,Rep", &["1,1", "1,2", "2,1", "2,2"]), "Tillage=1"),
        (trial("Plot,Tillage", &["101,1", "102,2", "103,1", "104,2"]), "Tillage=1"),
        (trial("Lime", &["1", "2"]), "Lime=1"),
        (trial("Lime", &["0", "2.5"]) + "14,5,1", "0, 2.5, 5"),
        (trial("Cover", &["rye", "none"]) + "14,vetch,1", "none, rye, vetch"),
        (trial("Block,Plot", &["1,1", "1,2", "2,3", "2,4"]), "Plot=1"),
        (trial("Plot", &["wet", "dry"]), "dry, wet"),
        ("DAS,Cover,lai\n7,,1\n7,rye,1\n9,,1\n9,rye,1".to_owned(), "Cover=rye"),
        ("DAS,Cover,lai\n7,rye,1\n8,oat,1\n14,rye,1\n15,oat,1".to_owned(), "oat, rye"),
        ("DAS,Lime,Rep,lai\n7,1,1,1\n7,1,2,1\n7,2,1,1\n7,2,2,1".to_owned(), "Lime=1"),
        ("DAS,N rate,lai\n7,0,1\n7,90,1".to_owned(), "0, 90"),
        ("DAS,N,lai\n7,0,1\n8,90,1\n14,0,1\n15,90,1".to_owned(), "0, 90"),
        (trial("Lime", &["", "2.5"]), "Lime=2.5"),
        (trial("Seed", &["coated", "bare"]), "bare, coated"),
        ("DAS,Lime,lai\n7,1,1\n7,2,1\n7,3,1".to_owned(), "1, 2, 3"),
        ("Date,DAS,lai\n2025-07-01,14,1\n2025-07-01,28,2".to_owned(), "14, 28"),
        ("DAS,N,variable,value\n7,0,lai,1\n7,90,lai,2".to_owned(), "0, 90"),
        ("DAS,lai\nWet\n7,1\n9,2\nDry\n7,1\n9,1".to_owned(), "line 5"),
        ("DAS,lai\n7,1\n14,2\nDAS,lai\n8,1\n15,2".to_owned(), "table=2"),
        ("DAS,trt,lai\n7,a,1\nDAS,trt,height_m\n9,b,1".to_owned(), "a, b"),
    ] {
        let message = observe(&text, &[]).unwrap_err();
        assert!(message.contains(cause), "{message}\n{text}");
    }
    assert_eq!(observe(trial("Lime", &["1", "2"]), &["lime=*"]).unwrap().0.series[0].len(), 6);
}

#[test]
fn replicates_are_pooled_whatever_else_is_noted_of_them() {
    for text in [
        trial("Rep no.,SPAD", &["1,4{}.5", "2,3{}.5"]),
        trial("Block,Plot", &["I,4", "II,9"]),
        trial("Rep,Plant", &["1,1", "1,2", "2,1", "2,2"]),
        trial("Bag,N (%)", &["B{},2.{}", "B{},3.{}"]),
        "DAS,Rep,Tillers,lai\n7,1,2,1\n7,2,3,1\n9,1,3,1\n9,2,2,1".to_owned(),
        "DAS,Bemerkung,Stadium,lai\n7,,V2,1\n7,Hagel,V2,1\n9,,V3,1\n9,Lager,V3,1".to_owned(),
        "DAS,Cobs,Lodging,SLA,lai\n7,,0,-99,1\n9,,0,-99,1\n14,5.1,0,-99,1\n7,,0,-99,1\n9,,0,250,1\n14,6.2,5,-99,1".to_owned(),
        "DAS,n,lai\n7,4,1\n9,3,1\n12,4,1\n14,4,1".to_owned(),
        "DAS,lai\nRep 1\n7,1\nRep 2\n7,1".to_owned(),
    ] {
        let observed = observe(&text, &[]).unwrap_or_else(|error| panic!("{error}\n{text}")).0;
        assert_eq!(observed.series[0].len(), text.lines().filter(|line| line.ends_with(",1")).count());
    }
}

#[test]
fn values_beyond_belief_get_a_hint() {
    let account = |text: &str| observe(text, &[]).unwrap().1;
    assert!(account("DAS,height_m\n7,50").contains("height_m passes 20, so if it is in cm"));
    assert!(account("DAS,seed_g_m2\n7,9000").contains("kg/ha"));
    assert!(account("DAS,fipar\n7,40").contains("in %"));
    assert!(!account(CLEAN).contains("passes"));
}

#[test]
fn a_transplants_days_after_sowing_start_in_the_nursery() {
    let start = Start { planting: "2025-05-20".parse().unwrap(), transplant_age_days: 21 };
    for (text, words) in [
        ("DAS,lai\n28,1", "nursery on 2025-04-29"),
        ("DAT,lai\n7,1", "transplanting on 2025-05-20"),
        ("DAS,DAP,lai\n28,7,1", "transplanting"),
    ] {
        let (observed, account) = read(text.as_bytes(), start.planting..=NaiveDate::MAX, start, &[]).unwrap();
        assert_eq!(observed.series[0], [("2025-05-27".parse().unwrap(), 1.0)]);
        assert!(account.contains(words), "{text}");
    }
}
