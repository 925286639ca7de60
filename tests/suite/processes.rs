//! Processes that a program adds.

use crownshy::{
    Scene, Simulation,
    process::{PerOrgan, PerPlant, PerScene, Phase, Process, Today},
};

/// Counts the days of every organ and every plant, and sums the scene's highs.
fn counters() -> [Process; 1] {
    fn count(today: Today, mut organs: PerOrgan<u32>, mut plants: PerPlant<u32>, mut highs_c: PerScene<f64>) {
        today.organs().for_each(|organ| *organs.of(&organ) += 1);
        today.plants().for_each(|plant| *plants.of(plant.plant) += 1);
        *highs_c += today.weather("tmax_c").unwrap();
    }
    fn organ_days(today: Today, mut organs: PerOrgan<u32>) -> f64 {
        today.organs().map(|organ| f64::from(*organs.of(&organ))).sum()
    }
    fn plant_days(today: Today, mut plants: PerPlant<u32>) -> f64 {
        today.plants().map(|plant| f64::from(*plants.of(plant.plant))).sum()
    }
    let process = Process::new("counters").per_organ::<u32>().per_plant::<u32>().per_scene::<f64>();
    [process
        .system(Phase::Record, count)
        .column("organ_days", "d", "", organ_days)
        .column("plant_days", "d", "", plant_days)
        .column("=highs_c", "°C", "", |highs_c: PerScene<f64>| *highs_c)
        .column("rain", "mm", "", |today: Today| today.weather("rain_mm").unwrap_or(f64::NAN))]
}

fn scene(days: u32) -> Scene {
    let text = format!(
        "Scene(version: 1, sowing: \"2025-05-20\", days: {days}, site: (latitude_deg: 40), light: BeerLambert,
            weather: Constant(tmin_c: 17, tmax_c: 28, srad_mj_m2: 21),
            plantings: [(species: \"soybean\", layout: Positions(at_m: [(0, 0), (1, 0)])),
                (species: \"maize\", layout: Single(z_m: 1))],
            events: [(day: 22, action: Remove(organs: Leaves, keep: 1))])"
    );
    Scene::from_files([("scene.ron", text)], "scene.ron").unwrap()
}

fn finished(mut run: Simulation) -> Simulation {
    while run.step().unwrap().is_some() {}
    run
}

fn table(run: &Simulation, name: &str) -> String {
    String::from_utf8(run.results(&[]).unwrap().remove(name).unwrap()).unwrap()
}

#[test]
fn its_state_follows_the_organs_and_its_columns_come_last() {
    let run = finished(Simulation::with_processes(&scene(30), &counters()).unwrap());
    let frame = run.frame();
    let organ_days = |planting: Option<usize>| {
        let plants = frame.plants.iter().filter(|plant| planting.is_none_or(|own| own == plant.planting));
        plants.flat_map(|plant| frame.organs_of(plant.plant)).map(|organ| 31 - organ.born_day).sum::<u32>()
    };
    assert_eq!(frame.figures.column("organ_days"), Some(organ_days(None).into()));

    let plain = finished(Simulation::new(&scene(30)));
    for (name, planting, plants) in
        [("daily.csv", None, 3), ("daily_planting_0.csv", Some(0), 2), ("daily_planting_1.csv", Some(1), 1)]
    {
        let (ours, usual) = (table(&run, name), table(&plain, name));
        let added = Vec::from_iter(
            ours.lines().zip(usual.lines()).map(|(ours, usual)| ours.strip_prefix(usual).unwrap()),
        );
        assert_eq!(added[0], ",organ_days,plant_days,'=highs_c,rain");
        assert_eq!(added[30], format!(",{},{},{},", organ_days(planting), 30 * plants, 30 * 28));
    }
}

#[test]
fn a_saved_or_forked_run_goes_on_as_the_unbroken_one() {
    let whole = finished(Simulation::with_processes(&scene(30), &counters()).unwrap());
    let early = finished(Simulation::with_processes(&scene(20), &counters()).unwrap());
    let folder = tempfile::tempdir().unwrap();
    early.save(folder.path().join("run.save")).unwrap();
    let resumed = Simulation::resume_with(folder.path().join("run.save"), Some(30), &counters()).unwrap();
    for later in [resumed, early.fork(Some(30)).unwrap()] {
        assert_eq!(later.frame().figures.column("organ_days"), early.frame().figures.column("organ_days"));
        assert!(finished(later).results(&[]).unwrap() == whole.results(&[]).unwrap());
    }
}

#[test]
fn one_that_joins_a_saved_run_starts_blank() {
    let saved = finished(Simulation::new(&scene(10))).to_bytes().unwrap();
    let run = finished(Simulation::from_bytes_with(&saved, Some(12), &counters()).unwrap());
    let rows = Vec::from_iter(table(&run, "daily.csv").lines().map(str::to_owned));
    assert!(rows[10].ends_with(",,,,") && rows[12].ends_with(",6,56,"), "{rows:?}");
}

#[test]
fn a_saved_run_is_refused_without_its_process_or_with_another_state() {
    let saved = finished(Simulation::with_processes(&scene(10), &counters()).unwrap()).to_bytes().unwrap();
    let refusal = |processes: &[Process]| {
        Simulation::from_bytes_with(&saved, None, processes).err().unwrap().to_string()
    };
    assert!(refusal(&[]).contains("the process `counters`"));
    let but_organs = Process::new("counters").per_plant::<u32>().per_scene::<f64>();
    assert!(
        refusal(&[but_organs.clone().per_organ::<String>()]).contains("counters.organs` is not of the type")
    );
    assert!(refusal(&[but_organs]).contains("counters.organs`, which would be lost"));
}

#[test]
fn two_never_share_a_name_a_column_or_a_state() {
    let [a, b] = ["a", "b"].map(Process::new);
    for (processes, words) in [
        (vec![a.clone(), a.clone()], "this name"),
        (vec![a.clone().column("lai", "", "", || 0.0)], "`lai`"),
        (vec![a.clone().per_plant::<u32>().per_plant::<f64>()], "one state each"),
        (vec![a.per_scene::<u32>(), b.per_scene::<u32>()], "process `b`"),
    ] {
        let message = Simulation::with_processes(&scene(1), &processes).err().unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(Simulation::with_processes(&scene(1), &[Process::new("soil").per_scene::<u32>()]).is_ok());
}
