//! A species from a table of organ sizes and angles by rank.

use std::{collections::BTreeMap, fs, path::Path};

use crate::command_line::{refusal, run, succeed, tree};

const ALIKE: &str = "--set plantings.0.parameters.variation=(size_share:0,angle_deg:0) --set collisions=Off";

fn rows(path: &Path) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

fn number(row: &BTreeMap<String, String>, name: &str) -> f64 {
    row[name].parse().unwrap()
}

/// Returns its warnings.
fn fit(folder: &Path, table: &str, arguments: &str) -> String {
    fs::write(folder.join("table.csv"), table).unwrap();
    let output = succeed(folder, &format!("species-from-table {arguments} table.csv --out mine"));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_broad_leaved_plant_grows_to_the_means_of_its_table() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    // Internode, petiole, length and width, in cm. Rank 1 has the juvenile leaves.
    let sizes_cm = |rank: f64| [5.0 + 0.5 * rank, 4.0 + rank, 4.0 + 0.8 * rank, 2.0 + 0.2 * rank];
    let mut table =
        "Plant;Node;Internode (cm);Petiole (cm);Leaf length (cm);Leaf width (cm);Leaf angle;SPAD\n"
            .to_owned();
    for (plant, factor) in [("a", 0.9), ("b", 1.1)] {
        for rank in 1..=5 {
            let cells = sizes_cm(rank.into()).map(|size| format!("{:.2}", factor * size).replace('.', ","));
            table += &format!("{plant};{rank};{};80;41\n", cells.join(";"));
        }
    }
    let warnings = fit(folder, &table, "soybean --days 55");
    assert!(warnings.contains("not used: SPAD") && !warnings.contains("not reached"), "{warnings}");

    succeed(folder, &format!("grow mine/scene.ron --out grown --export none {ALIKE}"));
    for row in &rows(&folder.join("grown/ranks.csv"))[1..=5] {
        let names = ["internode_length_m", "petiole_length_m", "blade_length_m", "blade_width_m"];
        for (name, wanted_cm) in names.into_iter().zip(sizes_cm(number(row, "rank"))) {
            assert!((100.0 * number(row, name) / wanted_cm - 1.0).abs() < 0.04, "{name}: {row:?}");
        }
    }
    let organs = rows(&folder.join("grown/organs.csv"));
    let is_fifth = |row: &&BTreeMap<_, String>| row["address"] == "5/petiole";
    let slope_deg = number(organs.iter().find(is_fifth).unwrap(), "inclination_deg");
    assert!((-10.0..15.0).contains(&slope_deg), "a petiole at 80° from the stem rises by {slope_deg}°");
}

#[test]
fn a_grass_gets_its_collar_heights_its_areas_and_its_nodes() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let table =
        "Leaf,Collar height (mm),Leaf area (cm2),Petiole (cm)\n3,120,40,2\n6,300,200,2\n9,700,380,2\n";
    let warnings = fit(folder, table, "maize --days 70 --set plantings.0.parameters.stem.max_nodes=7");
    assert!(warnings.contains("raised from 7 to 9") && warnings.contains("have no petiole"), "{warnings}");

    succeed(folder, &format!("grow mine/scene.ron --out grown --export none {ALIKE}"));
    let ranks = rows(&folder.join("grown/ranks.csv"));
    for (rank, height_m, area_m2) in [(3, 0.12, 0.004), (6, 0.3, 0.02), (9, 0.7, 0.038)] {
        let stem_m: f64 = ranks[..=rank].iter().map(|row| number(row, "internode_length_m")).sum();
        assert!((stem_m / height_m - 1.0).abs() < 0.05, "{stem_m} m at rank {rank}");
        assert!((number(&ranks[rank], "leaf_area_m2") / area_m2 - 1.0).abs() < 0.05, "{:?}", ranks[rank]);
    }
}

#[test]
fn a_runs_own_ranks_turn_one_cultivar_into_another() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let other = "--set plantings.0.parameters.leaves.blade.length_m=0.3 --set plantings.0.parameters.stem.internode_length_m=0.06";
    succeed(folder, &format!("grow maize --days 95 --out other --export none {other}"));
    fit(folder, &fs::read_to_string(folder.join("other/ranks.csv")).unwrap(), "maize --days 95");
    let errors = rows(&folder.join("mine/errors.csv"));
    assert_eq!(errors.len(), 4);
    for row in errors {
        assert!(number(&row, "rmse_after") < 0.2 * number(&row, "rmse_before"), "{row:?}");
    }
}

#[test]
fn what_the_plant_cannot_do_is_said_and_a_heading_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let table = "Rank,Leaf length (cm),<script>\n2,20,\n3,0.1,\n11,80,\n60,50,\n";
    let warnings = fit(folder, table, "maize --days 55");
    for words in [
        "Leaf length (cm) is not reached at rank 3:",
        "at rank 11, still growing",
        "nothing is fitted at rank 60",
    ] {
        assert!(warnings.contains(words), "{warnings}");
    }
    let page = fs::read_to_string(folder.join("mine/report.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>"));

    fs::write(folder.join("mine/species.ron"), "// Edited since").unwrap();
    let before = tree(folder);
    assert!(refusal(run(folder, "species-from-table maize table.csv --out mine")).contains("species.ron"));
    assert!(
        refusal(run(folder, "species-from-table maize table.csv --days 2 --out soon")).contains("--days")
    );
    assert_eq!(tree(folder), before);
}

#[test]
fn a_trees_table_is_one_years_shoot() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fit(folder, "Node,Internode (mm),Leaf length (mm)\n1,12,45\n2,20,60\n3,45,110\n", "apple --days 120");
    succeed(folder, &format!("grow mine/scene.ron --out grown --export none {ALIKE}"));
    let ranks = rows(&folder.join("grown/ranks.csv"));
    let shoot = Vec::from_iter(ranks.iter().filter(|row| !row["blade_length_m"].is_empty()));
    for (place, sizes_m) in [[0.012, 0.045], [0.02, 0.06], [0.045, 0.11]].into_iter().enumerate() {
        for (name, wanted_m) in ["internode_length_m", "blade_length_m"].into_iter().zip(sizes_m) {
            assert!((number(shoot[place], name) / wanted_m - 1.0).abs() < 0.05, "{:?}", shoot[place]);
        }
    }
}
