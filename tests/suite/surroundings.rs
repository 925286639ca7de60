//! Glass, lamps, chambers and trackers.

use crownshy::{DayFigures, Organ};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{command_line::succeed, grown, scene, season};

/// Seedlings on an endless black soil.
const TILE: [(&str, &str); 4] =
    [("boundary", "Periodic"), ("period_m", "(4, 2)"), ("soil_reflectance", "0"), ("days", "12")];

fn on_tile(edits: &[(&str, &str)]) -> DayFigures {
    let rows = ("plantings.0.layout", "Rows(rows: 1, per_row: 1, row_spacing_m: 4, plant_spacing_m: 2)");
    grown(&[&[rows], &TILE[..], edits].concat()).figures
}

#[test]
fn a_roof_of_glass_passes_its_clear_share() {
    for share in [0.3, 0.9] {
        let roof = format!(
            "[(model: \"pane\", position_m: (0, 2, 0), size_m: (4, 0.004, 2), clear_share: {share}, reflectance: 0)]"
        );
        let passed = on_tile(&[("obstacles", &roof)]).ground_light_share.unwrap();
        assert!((passed - share).abs() < 0.03, "{passed} for {share}");
    }
}

#[test]
fn a_shade_net_grows_the_plant_that_dull_weather_does() {
    let net =
        "[(model: \"pane\", position_m: (0, 2, 0), size_m: (4, 0.004, 2), clear_share: 0.5, reflectance: 0)]";
    let [netted, dull, open] =
        [("obstacles", net), ("weather.srad_mj_m2", "10.5"), ("weather.srad_mj_m2", "21")]
            .map(|edit| on_tile(&[edit, ("days", "50")]));
    assert!((netted.height_m / dull.height_m - 1.0).abs() < 0.15, "{netted:?} {dull:?}");
    assert!(
        (netted.shoot_g_m2 / dull.shoot_g_m2 - 1.0).abs() < 0.25 && netted.shoot_g_m2 < 0.8 * open.shoot_g_m2,
        "{:?}",
        [netted, dull, open].map(|day| day.shoot_g_m2)
    );
}

#[test]
fn a_level_panel_shades_its_share_of_the_ground_and_a_tracker_more() {
    let ground = |tracker: &str| {
        let panel = format!(
            "[(model: \"panel\", position_m: (0, 2, 0), size_m: (1.6, 0.001, 2), reflectance: 0, {tracker})]"
        );
        on_tile(&[("obstacles", &panel), ("weather.srad_mj_m2", "30")]).ground_light_share.unwrap()
    };
    let (level, tracking) = (ground(""), ground("tracker: (max_deg: 60)"));
    assert!((level - 0.6).abs() < 0.03 && (0.35..level - 0.05).contains(&tracking), "{level} and {tracking}");
}

#[test]
fn plants_keep_out_of_the_room_that_a_tracker_sweeps() {
    let points_inside = |tracker: &str| {
        let panel =
            format!("[(model: \"panel\", position_m: (0.12, 0.5, 0), size_m: (0.6, 0.002, 3), {tracker})]");
        let frame = grown(&[("obstacles", &panel), ("days", "70")]);
        let points = frame.organs.iter().filter_map(Organ::mesh).flat_map(|mesh| mesh.positions_m);
        let offsets = points.map(|point| Vec3::from(point).xy() - Vec2::new(0.12, 0.5));
        offsets.filter(|offset| offset.length() < 0.3 && offset.y.abs() < offset.x.abs()).count()
    };
    assert!(points_inside("") > 100 && points_inside("tracker: (max_deg: 45)") == 0);
}

#[test]
fn a_chamber_or_lamps_set_the_day_length_that_a_plant_feels() {
    let flowering_day = |edits: &[(&str, &str)]| {
        let edits = [&[("collisions", "Off"), ("light", "BeerLambert"), ("days", "90")], edits].concat();
        season(&scene(&edits)).position(|frame| frame.figures.flowering_date.is_some()).unwrap_or(90)
    };
    let chamber = |hours| format!("Chamber(day_c: 25, night_c: 25, hours: {hours}, par_umol_m2_s: 600)");
    let (short, long, lamp) = (chamber(11), chamber(16), "[(position_m: (0, 2, 0), par_umol_s: 200)]");
    let lengthened = flowering_day(&[("weather", &short), ("lamps", lamp), ("lamp_hours", "16")]);
    assert!(flowering_day(&[("weather", &short)]) + 7 < lengthened);
    assert_eq!(lengthened, flowering_day(&[("weather", &long)]));
    assert_eq!(flowering_day(&[("lamps", lamp)]), flowering_day(&[]));
}

#[test]
fn a_plant_that_lamps_keep_from_flowering_names_them() {
    let edits = "--set lamps=[(position_m:(0,2,0),par_umol_s:1)] --set lamp_hours=18 --set collisions=Off --set light=BeerLambert";
    let folder = tempfile::tempdir().unwrap();
    let said = succeed(folder.path(), &format!("grow soybean {edits} --out out --export none")).stderr;
    assert!(String::from_utf8(said).unwrap().contains("the lamps burn for 18 h"));
}

#[test]
fn a_lamp_changes_no_day_outside_its_own() {
    let lit = |lamps: &str| {
        let edits = [("days", "20"), ("weather.rain_mm", "2"), ("soil", "Loam"), ("lamps", lamps)];
        Vec::from_iter(season(&scene(&edits)).map(|frame| frame.figures))
    };
    let lamp = |days: &str| lit(&format!("[(position_m: (0, 1, 0), par_umol_s: 900, {days})]"));
    let (dark, later, brief) = (lit("[]"), lamp("from_day: 14"), lamp("from_day: 14, until_day: 16"));
    assert!(later[..13] == dark[..13] && later[13].absorbed_par_mj_m2 > dark[13].absorbed_par_mj_m2);
    assert!(brief[..16] == later[..16] && brief[16].absorbed_par_mj_m2 < later[16].absorbed_par_mj_m2);
}

#[test]
fn a_roof_that_is_taken_away_no_longer_shades_or_stops_a_plant() {
    let under = |days: &str| {
        let roof = format!("[(model: \"pane\", position_m: (0, 0.1, 0), size_m: (1, 0.004, 1), {days})]");
        Vec::from_iter(season(&scene(&[("days", "40"), ("obstacles", &roof)])).map(|frame| frame.figures))
    };
    let (always, brief) = (under(""), under("until_day: 20"));
    assert!(brief[..20] == always[..20] && brief[19].ground_light_share.unwrap() < 0.5);
    assert!(brief[20].ground_light_share.unwrap() > 0.99);
    assert!(always[39].height_m < 0.1 && brief[39].height_m > 0.11, "{:?}", brief[39]);
}

#[test]
fn high_lamps_over_a_tile_light_it_as_a_chamber_of_the_same_photons_does() {
    let chamber = |par| format!("Chamber(day_c: 25, night_c: 25, hours: 16, par_umol_m2_s: {par})");
    let lit = on_tile(&[("weather", &chamber(400)), ("days", "25")]);
    let lamps = "[(position_m: (1, 6, 0.5), par_umol_s: 3200)]";
    let lamplit = on_tile(&[("weather", &chamber(0)), ("lamps", lamps), ("days", "25")]);
    let ratio = (lamplit.absorbed_par_mj_m2 / lamplit.lai) / (lit.absorbed_par_mj_m2 / lit.lai);
    assert!((ratio - 1.0).abs() < 0.08, "{ratio}");
}
