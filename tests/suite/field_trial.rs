//! One field trial, so that a change that spoils the fit is noticed: rainfed maize at Gainesville, Florida, in 1982.
//!
//! It is treatment 2 of the University of Florida's experiment UFGA8201, as DSSAT distributes it (Jones and others 2003;
//! Hoogenboom and others 2019). The species was fitted to it, so this is no independent test.

use chrono::{Days, NaiveDate};
use crownshy::Scene;

use crate::season;

/// The day of the run, the leaf area index, and the shoot in g/m², up to maturity.
const SAMPLES: [(usize, f64, f64); 11] = [
    (33, 0.19, 9.6),
    (47, 0.86, 62.6),
    (60, 2.22, 177.1),
    (75, 2.84, 446.4),
    (81, 2.11, 457.6),
    (89, 1.56, 465.8),
    (96, 1.54, 558.3),
    (102, 1.47, 662.7),
    (110, 1.3, 701.9),
    (116, 1.25, 755.1),
    (123, 0.51, 752.5),
];
const SEED_G_M2: f64 = 313.0;
const SILKING: &str = "1982-05-12";

const SCENE: &str = r#"Scene(
    version: 1, sowing: "1982-02-26", days: 133, site: (latitude_deg: 29.63), co2_ppm: 342, weather: File("weather.csv"),
    plantings: [(species: "maize", layout: Rows(rows: 1, per_row: 12, row_spacing_m: 0.61, plants_per_m2: 7.2))],
    soil: (layers: [LAYERS], measured_on: "1982-02-25", albedo: 0.18, runoff_curve_number: 60, drainage_per_day: 0.65),
    irrigation: [(date: "1982-03-04", mm: 13)],
    fertiliser: [
        (date: "1982-03-15", nitrogen_g_m2: 5.6), (date: "1982-03-30", nitrogen_g_m2: 5.2), (date: "1982-04-12", nitrogen_g_m2: 7.5),
        (date: "1982-04-28", nitrogen_g_m2: 3.7), (date: "1982-05-07", nitrogen_g_m2: 5.5), (date: "1982-05-17", nitrogen_g_m2: 12.6),
    ],
)"#;

const LAYER_FIELDS: &str = "bottom_m wilting_point field_capacity saturation bulk_density_g_cm3 organic_carbon_percent root_preference water nitrogen_g_m2";
const LAYERS: [[f64; 9]; 8] = [
    [0.05, 0.026, 0.096, 0.23, 1.3, 2.0, 1.0, 0.086, 0.039],
    [0.15, 0.025, 0.086, 0.23, 1.3, 1.0, 1.0, 0.086, 0.078],
    [0.3, 0.025, 0.086, 0.23, 1.4, 1.0, 0.7, 0.086, 0.126],
    [0.6, 0.025, 0.086, 0.23, 1.4, 0.5, 0.3, 0.086, 0.252],
    [0.9, 0.028, 0.09, 0.23, 1.45, 0.1, 0.05, 0.076, 0.304],
    [1.2, 0.028, 0.09, 0.23, 1.45, 0.1, 0.03, 0.076, 0.261],
    [1.5, 0.029, 0.13, 0.23, 1.45, 0.04, 0.002, 0.13, 0.261],
    [1.8, 0.07, 0.258, 0.36, 1.2, 0.24, 0.0, 0.258, 0.216],
];

/// From 25 February on: the low and the high in °C, sunlight in MJ/m², and rain in mm.
#[rustfmt::skip]
const WEATHER: [[f64; 4]; 134] = [
    [10.6, 27.2, 14.8, 0.0], [11.1, 26.7, 3.4, 0.0], [8.9, 25.6, 8.9, 0.0], [15.6, 24.4, 9.3, 0.0],
    [8.3, 17.8, 10.9, 0.0], [1.7, 22.8, 18.4, 0.0], [6.1, 25.0, 17.6, 0.0], [9.4, 28.3, 16.2, 0.0],
    [16.1, 27.8, 6.3, 8.4], [16.1, 25.0, 10.3, 35.1], [15.0, 24.4, 9.0, 14.2], [1.1, 16.7, 19.8, 0.0],
    [3.9, 21.7, 19.6, 0.0], [10.6, 25.6, 16.1, 0.0], [9.4, 27.8, 17.7, 0.0], [11.1, 28.9, 20.0, 0.0],
    [10.0, 30.6, 19.0, 0.0], [15.6, 31.7, 18.4, 0.0], [16.7, 30.0, 17.5, 0.0], [16.1, 30.0, 15.9, 0.0],
    [15.6, 30.6, 19.5, 0.0], [17.2, 31.7, 17.4, 0.0], [18.3, 30.6, 16.7, 1.8], [18.9, 30.6, 17.4, 0.0],
    [15.6, 30.0, 13.6, 0.0], [17.2, 28.3, 10.0, 0.3], [16.1, 26.1, 13.2, 9.4], [16.1, 26.1, 4.3, 4.3],
    [16.1, 27.8, 17.0, 26.2], [14.4, 26.7, 18.8, 2.8], [5.6, 22.2, 12.9, 0.0], [8.9, 15.6, 3.8, 9.7],
    [10.0, 21.1, 9.9, 25.7], [13.3, 26.1, 21.5, 0.0], [14.4, 26.7, 16.1, 0.0], [12.8, 30.6, 21.0, 0.0],
    [14.4, 29.4, 22.1, 0.0], [17.8, 28.9, 11.4, 0.0], [9.4, 28.3, 23.8, 0.0], [11.1, 29.4, 18.9, 0.0],
    [17.2, 25.6, 24.1, 0.0], [6.7, 22.2, 25.1, 0.0], [11.1, 21.1, 0.8, 48.0], [17.2, 23.3, 8.8, 98.8],
    [10.6, 23.9, 3.8, 3.6], [8.9, 20.6, 23.0, 42.7], [6.1, 25.0, 25.4, 0.0], [11.7, 28.3, 21.6, 0.0],
    [15.0, 27.2, 21.6, 0.0], [15.0, 28.3, 16.6, 0.0], [17.8, 30.6, 20.7, 0.0], [19.4, 31.1, 21.0, 0.5],
    [18.9, 30.0, 18.9, 0.5], [15.0, 30.0, 21.6, 0.0], [18.9, 31.1, 20.7, 0.0], [17.2, 32.2, 24.3, 0.0],
    [17.8, 31.7, 23.7, 0.0], [15.6, 31.1, 8.6, 0.0], [13.9, 22.2, 7.5, 0.0], [16.7, 25.6, 7.7, 4.3],
    [19.4, 25.6, 10.7, 23.1], [15.6, 29.4, 23.4, 0.3], [13.3, 28.9, 23.7, 0.0], [14.4, 27.2, 18.5, 0.0],
    [15.6, 26.7, 20.7, 0.0], [15.6, 26.7, 18.2, 0.0], [15.0, 27.8, 19.9, 0.0], [15.0, 28.9, 21.8, 0.0],
    [12.8, 28.9, 23.6, 0.0], [14.4, 28.3, 24.4, 0.0], [12.2, 27.8, 21.7, 0.0], [11.7, 28.9, 23.6, 0.0],
    [17.8, 29.4, 18.2, 1.0], [15.0, 29.4, 26.3, 0.0], [13.3, 29.4, 26.3, 0.0], [11.1, 30.0, 24.9, 0.0],
    [13.3, 31.1, 23.5, 0.0], [13.3, 30.6, 24.2, 0.0], [12.8, 31.1, 26.7, 0.0], [15.6, 32.2, 23.9, 0.0],
    [15.6, 33.3, 22.8, 0.0], [15.6, 32.8, 22.7, 0.0], [16.7, 31.1, 21.5, 0.0], [16.7, 30.6, 22.4, 0.0],
    [16.1, 31.7, 22.5, 0.0], [16.1, 32.2, 22.6, 0.0], [16.7, 32.8, 17.4, 2.0], [20.0, 33.3, 13.2, 35.1],
    [18.9, 32.8, 21.5, 3.6], [20.0, 32.8, 20.3, 2.5], [20.6, 31.7, 15.0, 1.0], [21.1, 32.2, 18.2, 0.0],
    [20.6, 33.3, 22.1, 4.3], [22.2, 34.4, 19.3, 0.0], [22.8, 32.2, 7.0, 5.6], [20.6, 30.0, 11.8, 23.9],
    [21.1, 31.1, 20.0, 15.2], [20.0, 33.3, 24.9, 0.0], [22.8, 33.3, 15.8, 1.8], [22.2, 33.3, 21.6, 0.0],
    [18.3, 33.9, 23.8, 0.0], [18.3, 34.4, 26.5, 0.0], [18.3, 33.9, 26.9, 0.0], [17.2, 34.4, 26.3, 0.0],
    [19.4, 34.4, 24.4, 0.0], [21.1, 34.4, 25.5, 0.0], [19.4, 35.0, 23.6, 0.0], [20.0, 31.1, 15.2, 50.8],
    [21.1, 33.3, 21.1, 0.0], [18.3, 33.3, 25.5, 0.0], [20.6, 33.9, 23.2, 0.0], [22.2, 33.9, 25.5, 0.0],
    [21.1, 31.1, 6.0, 8.1], [21.1, 27.8, 13.5, 70.1], [20.0, 33.3, 24.3, 0.0], [21.1, 33.9, 25.9, 0.0],
    [20.0, 32.8, 20.9, 3.3], [23.3, 28.3, 18.5, 2.0], [21.7, 27.8, 11.7, 26.9], [22.2, 30.6, 18.6, 6.4],
    [19.4, 32.2, 22.9, 10.9], [21.7, 31.7, 10.5, 23.4], [21.1, 32.2, 24.6, 1.8], [21.7, 32.8, 24.6, 0.0],
    [22.2, 33.3, 24.8, 0.0], [22.8, 32.8, 16.0, 1.3], [22.2, 33.9, 23.7, 0.0], [23.9, 33.9, 18.7, 0.0],
    [21.1, 35.0, 24.6, 0.0], [22.2, 35.0, 21.1, 0.0], [21.1, 34.4, 23.7, 0.0], [20.6, 32.2, 19.0, 4.1],
    [21.1, 31.7, 16.0, 4.8], [21.1, 32.2, 19.8, 1.3],
];

fn trial() -> Scene {
    let first = NaiveDate::from_ymd_opt(1982, 2, 25).unwrap();
    let days = (0..).zip(WEATHER).map(|(day, [low, high, sun, rain])| {
        format!("{},{low},{high},{sun},{rain}\n", first + Days::new(day))
    });
    let weather = format!("date,tmin_c,tmax_c,srad_mj_m2,rain_mm\n{}", days.collect::<String>());
    let layers = LAYERS.map(|values| {
        let fields = LAYER_FIELDS.split(' ').zip(values).map(|(name, value)| format!("{name}: {value},"));
        format!("({})", fields.collect::<String>())
    });
    let text = SCENE.replace("LAYERS", &layers.join(","));
    Scene::from_files([("trial.ron", text), ("weather.csv", weather)], "trial.ron").unwrap()
}

/// The limits are DSSAT 4.8.2's own errors on this treatment, and 0.03 more.
#[test]
fn rainfed_maize_in_florida_is_followed_as_closely_as_dssat_follows_it() {
    let days = Vec::from_iter(season(&trial()).map(|frame| frame.figures));
    let error = |pairs: [(f64, f64); SAMPLES.len()]| {
        let squares: f64 = pairs.iter().map(|(seen, grown)| (grown - seen) * (grown - seen)).sum();
        (squares * pairs.len() as f64).sqrt() / pairs.iter().map(|pair| pair.0).sum::<f64>()
    };
    let lai = error(SAMPLES.map(|(day, lai, _)| (lai, days[day - 1].lai)));
    let shoot = error(SAMPLES.map(|(day, _, shoot_g_m2)| (shoot_g_m2, days[day - 1].shoot_g_m2)));
    let last = &days[days.len() - 1];
    let seed = (last.seed_g_m2 / SEED_G_M2 - 1.0).abs();
    assert!(shoot < 0.159 && lai < 0.355 && seed < 0.227, "shoot {shoot:.3}, LAI {lai:.3}, seed {seed:.3}");
    let [grown, seen] =
        [last.flowering_date.as_deref().unwrap(), SILKING].map(|date| date.parse::<NaiveDate>().unwrap());
    assert!((grown - seen).num_days().abs() <= 3, "silking on {grown}");
}
