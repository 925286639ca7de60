//! Rules that pick organs, and what the plant does next.

use std::collections::HashMap;

use crownshy::{Frame, Organ, OrganKind, Simulation};
use glam::Vec3;

use crate::{checked, command_line::run, end_of, example};

/// A tomato at the end of a day, with and without some work on that day.
fn worked(day: u32, action: &str) -> [Frame; 2] {
    [format!("[(day: {day}, action: {action})]"), "[]".to_owned()].map(|events| {
        let scene = example("tomato", &[("days", &day.to_string()), ("events", &events)]);
        checked(&scene, day, None).next().unwrap()
    })
}

fn of_kind(frame: &Frame, kind: OrganKind) -> impl Iterator<Item = &Organ> {
    frame.organs.iter().filter(move |organ| organ.kind == kind)
}

fn points(frame: &Frame) -> impl Iterator<Item = Vec3> {
    frame.organs.iter().filter_map(Organ::mesh).flat_map(|mesh| mesh.positions_m).map(Vec3::from)
}

#[test]
fn a_harvest_takes_the_ripe_fruits_alone_and_records_them() {
    let [picked, left] = worked(122, "Harvest()");
    let ripe: Vec<&Organ> =
        of_kind(&left, OrganKind::Fruit).filter(|fruit| fruit.ripeness >= Some(0.5)).collect();
    let (plant, ripe_g) = (&picked.plants[0], ripe.iter().map(|fruit| fruit.mass_g).sum::<f64>());
    assert!(ripe.len() > 3 && plant.fruits > 3, "{} ripe, {} left", ripe.len(), plant.fruits);
    assert_eq!(plant.harvested_fruits as usize, ripe.len());
    assert_eq!(picked.organs.len() + ripe.len(), left.organs.len());
    assert!(
        (plant.harvested_g - ripe_g).abs() < 1e-9
            && (12.0..25.0).contains(&(plant.harvested_fresh_g / ripe_g))
    );
}

#[test]
fn each_rule_takes_what_it_names() {
    let [cut, whole] = worked(60, "Remove(organs: SideShoots)");
    assert!(whole.plants[0].branches > 2 && cut.organs.iter().all(|organ| organ.axis_order == 0));

    let [cut, _] = worked(60, "Remove(organs: Leaves, orders: (0, 0), ranks: (0, 8))");
    let ranks = |frame| {
        Vec::from_iter(
            of_kind(frame, OrganKind::Blade).filter(|blade| blade.axis_order == 0).map(|blade| blade.rank),
        )
    };
    let (before, after) = (ranks(&whole), ranks(&cut));
    assert!(before[0] <= 8 && after == Vec::from_iter(before.into_iter().filter(|&rank| rank > 8)));

    let [cut, _] = worked(60, "Top(rank: 7)");
    let main_stem = of_kind(&cut, OrganKind::Internode).filter(|organ| organ.axis_order == 0);
    assert_eq!(main_stem.map(|organ| organ.rank).max(), Some(7));

    let [cut, _] =
        worked(60, "Hedge(x_m: (-0.15, 0.2), planes: [(through_m: (0, 0.5, 0), facing: (0, 1, 1))])");
    let is_inside = |point: Vec3| (-0.15..=0.2).contains(&point.x) && point.y + point.z <= 0.5;
    assert!(points(&cut).all(is_inside) && !points(&whole).all(is_inside) && cut.figures.lai > 0.0);
}

#[test]
fn thinning_spares_the_heaviest_fruit_of_each_cluster() {
    let [thinned, whole] = worked(75, "Remove(organs: Fruits, keep: 1, keep_per: Cluster)");
    let mut heaviest = HashMap::new();
    for fruit in of_kind(&whole, OrganKind::Fruit) {
        let mass_g = heaviest.entry(fruit.parent).or_insert(0.0);
        *mass_g = fruit.mass_g.max(*mass_g);
    }
    assert!(of_kind(&whole, OrganKind::Fruit).count() > heaviest.len());
    let spared =
        Vec::from_iter(of_kind(&thinned, OrganKind::Fruit).map(|fruit| (fruit.parent, fruit.mass_g)));
    assert!(spared.len() == heaviest.len() && HashMap::from_iter(spared) == heaviest);
}

#[test]
fn a_cut_wakes_the_buds_below_it() {
    let branches = |events| {
        let edits = [
            ("days", "45"),
            ("plantings.0.parameters.branches.first_rank", "50"),
            ("plantings.0.parameters.branches.last_rank", "50"),
            ("events", events),
        ];
        let frame = end_of(&example("soybean", &edits));
        let rank_of = |id| {
            frame
                .organs
                .iter()
                .find(|organ| Some(organ.id) == id && organ.axis_order == 0)
                .map(|node| node.rank)
        };
        let limbs = of_kind(&frame, OrganKind::Internode).filter(|organ| organ.axis_order == 1);
        let mut ranks: Vec<u32> = limbs.filter_map(|limb| rank_of(limb.parent)).collect();
        ranks.sort_unstable();
        ranks
    };
    assert_eq!(branches("[]"), [0; 0]);
    assert_eq!(branches("[(day: 32, action: Top(rank: 3))]"), [2, 3]);
}

#[test]
fn mown_barley_grows_again() {
    let lone = "[(species: \"barley\", layout: Single())]";
    let edits =
        [("boundary", "Open"), ("plantings", lone), ("events", "[(day: 30, action: Mow(height_m: 0.04))]")];
    let frames: Vec<Frame> = checked(&example("barley", &edits), 30, None).take(2).collect();
    assert!(points(&frames[0]).all(|point| point.y <= 0.04) && frames[0].figures.litter_g_m2 > 0.0);
    assert!(frames[1].figures.height_m > 0.15, "{:?}", frames[1].figures);
}

#[test]
fn a_tied_stem_follows_a_leaning_stake() {
    let stake =
        "[(model: \"stake\", position_m: (0.05, 0, 0), rotation_deg: (0, 0, -35), size_m: (0.02, 2, 0.02))]";
    let furthest_m = |events| {
        let frame = end_of(&example("tomato", &[("days", "60"), ("obstacles", stake), ("events", events)]));
        let along = Vec3::Y.rotate_z(-35_f32.to_radians());
        let main_stem = of_kind(&frame, OrganKind::Internode).filter(|organ| organ.axis_order == 0);
        main_stem
            .map(|organ| (Vec3::from(organ.base_m) - Vec3::X * 0.05).reject_from(along).length())
            .fold(0.0, f32::max)
    };
    let (tied, free) = (furthest_m("[(day: 1, action: Tie())]"), furthest_m("[]"));
    assert!(tied < 0.1 && free > 0.25, "{tied} and {free}");
}

#[test]
fn dates_and_repeats_fall_on_their_days_and_resume() {
    let events = "[(date: \"2025-08-30\", every_days: 6, until_day: 130, action: Harvest())]";
    let scene = example("tomato", &[("sowing", "2025-05-10"), ("days", "135"), ("events", events)]);
    let (mut simulation, folder) = (Simulation::new(&scene), tempfile::tempdir().unwrap());
    let (mut days, mut picked_g_m2) = (Vec::new(), 0.0);
    while simulation.step().unwrap().is_some() {
        let day = simulation.frame().figures;
        days.extend((day.harvested_g_m2 > picked_g_m2).then_some(day.day));
        picked_g_m2 = day.harvested_g_m2;
        if day.day == 120 {
            simulation.save(folder.path().join("run")).unwrap();
        }
    }
    assert_eq!(days, [113, 119, 125]);
    let mut resumed = Simulation::resume(folder.path().join("run"), None).unwrap();
    while resumed.step().unwrap().is_some() {}
    assert_eq!(resumed.frame().figures, simulation.frame().figures);
}

#[test]
fn only_a_rule_that_never_finds_anything_is_warned_of() {
    let events = "[(day: 5, every_days: 5, action: Harvest()), (day: 2, every_days: 5, action: Remove(organs: Leaves, keep: 2)), (day: 1, action: Tie())]";
    let folder = tempfile::tempdir().unwrap();
    example("soybean", &[("days", "30"), ("events", events)]).save(folder.path().join("scene.ron")).unwrap();
    let said = String::from_utf8(run(folder.path(), "grow scene.ron --out out").stderr).unwrap();
    let warnings = ["events.0 has found nothing to harvest", "events.1", "events.2 has nothing to tie to"];
    assert_eq!(warnings.map(|warning| said.contains(warning)), [true, false, true], "{said}");
}
