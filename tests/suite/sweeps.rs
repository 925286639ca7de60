//! A sweep's cases, factors and daily tables.

use std::{collections::HashMap, fs, path::Path};

use crate::command_line::{refusal, run, succeed};

const SWEEP: &str = "sweep soybean --days 22 --replicates 1 --out out";

fn rows(folder: &Path) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(folder.join("out/results.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn cases_give_the_runs_of_the_same_values_however_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let runs = |arguments: &str| {
        succeed(folder.path(), &format!("{SWEEP} {arguments}"));
        Vec::from_iter(rows(folder.path()).into_iter().map(|row| row["run"].clone()))
    };
    let varied = runs(
        "--vary plantings.0.species=soybean,maize --vary plantings.0.parameters.stem.internode_length_m*=1,0.5",
    );
    assert!(varied[0] == runs("")[0] && varied[0] != varied[1]);
    for table in [
        "genotype,plantings.0.species,stem.internode_length_m*\nplain,,\ntall maize,maize,\nshort maize,maize,0.5\n",
        "Trial of 2025;;\r\n\r\nGenotype;Plantings.0.Species;Stem.Internode_Length_M*\r\nplain;;\r\ntall maize;maize;\r\n;;\r\nshort maize;maize;0,5\r\n",
    ] {
        fs::write(folder.path().join("cases.csv"), table).unwrap();
        assert_eq!(runs("--cases cases.csv"), [0, 2, 3].map(|index| varied[index].clone()));
        assert_eq!(rows(folder.path())[2]["genotype"], "short maize");
    }
    for (table, words) in [
        ("case,co2_pmm\na,400\n", "`co2_pmm` is no field"),
        ("case,co2_ppm\na,400\nb,\"1,200\"\n", "line 3"),
        ("case,co2_ppm*\na,big\n", "`big` is no number"),
        ("case,collisions*\na,2\n", "no number or curve"),
        ("case,co2_ppm\n", "a row for each case"),
    ] {
        fs::write(folder.path().join("cases.csv"), table).unwrap();
        let message = refusal(run(folder.path(), &format!("{SWEEP} --cases cases.csv")));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn daily_tables_are_those_of_grow_and_the_report_has_each_interaction() {
    let folder = tempfile::tempdir().unwrap();
    let sweep =
        format!("{SWEEP} --vary co2_ppm=400,700 --vary weather.tmax_c=28,32 --vary collisions=Strict,Off");
    succeed(folder.path(), &sweep);
    succeed(folder.path(), &format!("{sweep} --keep-daily"));
    succeed(
        folder.path(),
        "grow soybean --days 22 --set co2_ppm=700 --set weather.tmax_c=32 --set collisions=Off --out one",
    );
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read(&format!("out/daily/{}.csv", rows(folder.path())[7]["run"])), read("one/daily.csv"));
    assert_eq!(read("out/report.html").matches("The interaction is").count(), 3);
}
