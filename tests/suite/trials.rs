//! Comparing and calibrating with all that a trial may have measured.

use std::fs;

use serde_json::Value;

use crate::{
    command_line::{refusal, run, succeed},
    studies::{number, table},
};

#[test]
fn a_run_has_no_error_against_its_own_stages_yield_soil_and_ranks() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let scene = r#"Scene(version: 1, sowing: "2025-05-01", days: 130, site: (latitude_deg: 42), soil: Loam, collisions: Off, light: BeerLambert,
        weather: Constant(tmin_c: 18, tmax_c: 29, srad_mj_m2: 21, rain_mm: 3),
        plantings: [(species: "maize", parameters: (maturity_group: 95), layout: Rows(rows: 1, per_row: 2, row_spacing_m: 0.7, plants_per_m2: 8))])"#;
    fs::write(folder.join("field.ron"), scene).unwrap();
    succeed(folder, "grow field.ron --out run --export none");
    let [season, layers, ranks] =
        ["seasons", "soil", "ranks"].map(|name| table(&folder.join(format!("run/{name}.csv"))));
    let (season, layers) = (&season[0], Vec::from_iter(layers.iter().filter(|row| row["day"] == "61")));
    let by_rank = ranks[6..12].iter().map(|row| {
        format!(
            "{},{},{}\n",
            row["rank"],
            100.0 * number(row, "blade_length_m"),
            1e4 * number(row, "leaf_area_m2")
        )
    });
    let [top, second] = [0, 1].map(|index| layers[index]);
    for (observed, variables) in [
        (format!("Silking,Black layer\n{},{}\n", season["flowering_date"], season["maturity_date"]), 2),
        (format!("Grain yield (kg/ha)\n{}\n", 10.0 * number(season, "seed_g_m2")), 1),
        (format!("Yield (t/ha)\n{}\n", season["market_yield_t_ha"].replace('.', ",")), 1),
        (format!("Leaf,Leaf length (cm),Leaf area (cm2)\n{}", String::from_iter(by_rank)), 2),
        (
            format!(
                "DAS,Depth (cm),Soil water (%),Nmin (kg/ha)\n60,0-15,{},{}\n",
                100.0 * (number(top, "water") + 2.0 * number(second, "water")) / 3.0,
                10.0 * (number(top, "nitrogen_g_m2") + number(second, "nitrogen_g_m2"))
            ),
            2,
        ),
    ] {
        fs::write(folder.join("seen.csv"), &observed).unwrap();
        let said = succeed(folder, "compare run seen.csv --json").stdout;
        let fits: Vec<Value> = serde_json::from_slice(&said).unwrap();
        let is_exact = |fit: &Value| fit["normalised_rmse"].as_f64().unwrap() < 1e-5;
        assert!(fits.len() == variables && fits.iter().all(is_exact), "{observed} {fits:?}");
    }
    fs::write(folder.join("seen.csv"), "flowering_date\n75\n").unwrap();
    assert!(refusal(run(folder, "compare run seen.csv")).contains("(DAS)"));
}

#[test]
fn a_calibration_in_pieces_is_the_unbroken_one_and_its_samples_can_be_swept() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let (path, common) = ("development.emergence_cd_cm", "--days 25 --set light=BeerLambert");
    succeed(
        folder,
        &format!("grow soybean {common} --set plantings.0.parameters.{path}=30 --out truth --export none"),
    );
    let seen = &table(&folder.join("truth/seasons.csv"))[0]["emergence_date"];
    fs::write(folder.join("seen.csv"), format!("emergence_date\n{seen}\n")).unwrap();
    let calibrate = format!(
        "calibrate --trial soybean seen.csv {common} --range {path}=5..70 --range fruits.seed_mass_g=0.1..0.3 \
        --budget 30 --samples 20 --test-replicates 2"
    );
    succeed(folder, &format!("{calibrate} --out whole"));
    let parameters = table(&folder.join("whole/parameters.csv"));
    let [low, high] = ["low_95", "high_95"].map(|end| number(&parameters[0], end));
    // Two days' usual error allows five days either way, or about 18 °Cd for each cm.
    assert!((8.0..20.0).contains(&low) && (40.0..52.0).contains(&high), "{parameters:?}");
    assert!(parameters[1]["remark"].contains("say little"), "{parameters:?}");
    let listed =
        succeed(folder, "sweep soybean --cases whole/samples.csv --replicates 1 --list --out swept").stdout;
    assert_eq!(String::from_utf8(listed).unwrap().lines().count(), 21);

    assert!(
        refusal(run(folder, &format!("{calibrate} --out pieces --collect"))).contains("have not been done")
    );
    loop {
        let list =
            String::from_utf8(succeed(folder, &format!("{calibrate} --out pieces --list")).stdout).unwrap();
        let waiting = list.lines().count() - 1;
        if waiting == 0 {
            break;
        }
        for index in 0..waiting {
            succeed(folder, &format!("{calibrate} --out pieces --run {index}"));
        }
    }
    succeed(folder, &format!("{calibrate} --out pieces --collect"));
    for file in ["species.ron", "samples.csv", "parameters.csv", "results.csv", "report.html"] {
        let [whole, pieces] = ["whole", "pieces"].map(|out| fs::read(folder.join(out).join(file)).unwrap());
        assert!(whole == pieces, "{file}");
    }
}
