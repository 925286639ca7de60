#![allow(clippy::disallowed_methods, reason = "tests put their files on the disk")]

use std::fs;

use crownshy_testing::workbook::workbook;

use super::*;

/// The cells and the scene of each case, from a folder that also holds `files`.
fn read_with(bytes: impl AsRef<[u8]>, files: &[(&str, &str)]) -> Result<Vec<(String, Scene)>, String> {
    let (folder, base) = (tempfile::tempdir().unwrap(), Scene::default_on(&crownshy_native::host()));
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    fs::write(folder.path().join("cases.csv"), bytes).unwrap();
    let case = |level: &Level| Ok((level.cells.join("|"), Change::apply_all(&base, level.changes.iter())?));
    let factor = Factor::read(&folder.path().join("cases.csv"), &base);
    factor.and_then(|factor| factor.levels.iter().map(case).collect()).map_err(|error| error.to_string())
}

#[track_caller]
fn cells(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let what = String::from_utf8_lossy(bytes.as_ref());
    let cases = read_with(&bytes, &[]).unwrap_or_else(|error| panic!("{error}\n{what}"));
    cases.into_iter().map(|case| case.0).collect()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = ["témoin||2025-05-09", "high|1200.5|2025-05-24"];
    let clean = "case,co2_ppm,sowing\ntémoin,,2025-05-09\nhigh,1200.5,2025-05-24\n";
    for text in [
        clean,
        &format!("```csv\n{clean}```\n"),
        &format!("# Made by hand, in May\n{clean}# not yet run, ask Ann\n,,\n\nSource: the field book\n"),
        "Trial of 2025;;\r\n\r\nCase;CO2 (ppm);Sowing\r\ntémoin;;9.05.2025\r\n;;\r\nhigh;1.200,5;24.05.2025\r\n",
        "\"\",\"case\",\"co2_ppm\",\"sowing\"\n\"1\",\"témoin\",NA,5/9/2025\n\"2\",\"high\",\"1,200.5\",5/24/2025",
        ",co2_ppm,sowing,Notes\n,ppm,,\ntémoin,,45786,dry\nhigh,1200.50,45801,",
        &clean.replacen('\n', "\n,-,-\n", 1),
        "| case | co2 ppm | sowing |\n|---|---|---|\n| témoin | - | 9 May 2025 |\n| high | 1200.5 | 20250524 |",
    ] {
        assert_eq!(cells(text), expected, "{text}");
    }
    assert_eq!(cells(Vec::from_iter(clean.chars().map(|letter| letter as u8))), expected);
    let sheets = [("About", "Made in,2025"), ("Cases", &clean.replace("2025-05-09", "@45786"))];
    assert_eq!(cells(workbook(&sheets, false, "")), expected);
}

#[test]
fn no_case_is_lost_and_none_is_made_up() {
    for (text, expected) in [
        (
            "line,co2_ppm\n#12,400\n!b,500\n# 14,600\n#15,\n# a comment,\n",
            &["#12|400", "!b|500", "# 14|600", "#15|"][..],
        ),
        ("line,plantings.0.species\n# 1,maize\n# first maize, then rice", &["# 1|maize"]),
        ("branches.chance\n\"\"\n0.0\n\n", &["1|", "2|0"]),
        ("branches.chance\n0,5\n  \n25%\n\"\"\n", &["1|0.5", "2|0.25", "3|"]),
        ("co2_ppm,days\n,\n500,9\n\n,\n,\n", &["1||", "2|500|9"]),
        (",co2_ppm\n0,500\n1,\n", &["1|500", "2|"]),
        ("case,genotype,co2_ppm\na,x,500\ncheck\n", &["a|x|500", "check||"]),
        ("case,collisions\na,Off\ncase,collisions\nb,Strict", &["a|Off", "b|Strict"]),
    ] {
        assert_eq!(cells(text), expected, "{text}");
    }
    assert_eq!(cells(workbook(&[("Cases", "co2_ppm\n\n500\n\n")], false, "")), ["1|", "2|500"]);
}

#[test]
fn maturity_groups_keep_their_zeros() {
    let cases = read_with("maturity_group\n000\n00\n0\n", &[]).unwrap();
    let group =
        |case: &(String, Scene)| to_ron(case.1.value_at("plantings.0.parameters.maturity_group").unwrap());
    assert_eq!(
        Vec::from_iter(cases.iter().map(|case| group(case).parse::<f64>().unwrap())),
        [-2.0, -1.0, 0.0]
    );
}

#[test]
fn every_file_is_found_from_the_tables_folder() {
    let files = [
        ("post.obj", "v 0 0 0\nv 0 1 0\nv 0.1 0 0.1\nf 1 2 3"),
        ("mine.ron", "Species(version: 1, extends: \"maize\")"),
        ("weather.csv", "date,tmin,tmax,srad,rain\n2025-05-20,10,20,15,0"),
        ("soil.SOL", "*XXNF000001  X  L  30 Loam\n@  SLB  SLLL  SDUL  SSAT\n    30 0.120 0.270 0.430\n"),
    ];
    for (columns, values, file) in [
        ("weather,soil.file", "weather.csv,soil.SOL", "soil.SOL"),
        ("weather,soil", r#""File(""weather.csv"")","(file: ""./soil.SOL"")""#, "weather.csv"),
        ("obstacles", r#""[(model: ""post.obj"", position_m: (2, 0, 0))]""#, "post.obj"),
        ("plantings.0.species", ".\\mine.ron", "mine.ron"),
    ] {
        let cases = read_with(format!("days,sowing,{columns}\n1,2025-05-20,{values}"), &files).unwrap();
        assert!(cases[0].1.inputs().iter().any(|path| path.ends_with(file)), "{columns}");
    }
}

#[test]
fn a_fault_has_its_file_line_and_cause() {
    for (text, words) in [
        ("case,co2_ppm\na,400\nb,#DIV/0!", "line 3: co2_ppm=\"#DIV/0!\": expected a number"),
        ("case,co2_ppm\na,400\nb,#N/A", "line 3"),
        ("co2_ppm\n400\n#REF!", "line 3"),
        ("case,co2_ppm\na,4", "line 2: co2_ppm=4"),
        ("case,sowing\na,01/02/2025", "line 2: the date \"01/02/2025\" could be"),
        ("case,co2_ppm\na,400\nb,500\nTotal,900", "line 4: `Total 900` looks like a row of sums"),
        ("co2_ppm,CO2 ppm\n400,500", "line 1: two columns are named co2_ppm"),
        ("case,stem.internode_length_m (cm)\na,0.4", "line 2"),
    ] {
        let message = read_with(text, &[]).err().unwrap_or_else(|| panic!("{text}"));
        assert!(message.contains(&format!("cases.csv, {words}")), "{message}");
    }
}
