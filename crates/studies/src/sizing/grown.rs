//! The main stems of a scene's first planting, measured as a table's were.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crownshy_base::{HeldFiles, error::Result, maths::acos};
use crownshy_config::{Edit, Scene};
use crownshy_formats::organ_table::Measure;
use crownshy_sim::run::{Frame, Organ, Simulation, results::RANKS};
use glam::Vec3;
use rayon::prelude::*;

use super::Values;
use crate::statistics::mean;

/// The columns of `ranks.csv`.
const SIZES: [(&str, Measure); 5] = [
    ("internode_length_m", Measure::InternodeLength),
    ("petiole_length_m", Measure::PetioleLength),
    ("blade_length_m", Measure::BladeLength),
    ("blade_width_m", Measure::BladeWidth),
    ("leaf_area_m2", Measure::LeafArea),
];
/// An organ is still growing if it gained `GROWING_SHARE` over this many days at the end of the run.
const LAST_DAYS: u32 = 3;
const GROWING_SHARE: f64 = 0.01;
/// A perennial's later shoots read the same curves again, so only its first is measured.
const YEAR_DAYS: u32 = 365;

#[derive(Clone)]
pub(super) struct Grown {
    /// Means over the plants that had the organ.
    pub values: Values,
    /// The sizes that were still rising when the run ended.
    growing: BTreeSet<(Measure, u32)>,
    pub top_rank: u32,
    pub leafiest_day: u32,
    pub plants: usize,
}

/// The leaves of one node.
#[derive(Default)]
struct Stance {
    /// Of all their parts, so far.
    greatest_length_m: f32,
    /// The angles are those of the day on which they last grew, and the height is the greatest.
    values: BTreeMap<Measure, f64>,
}

/// By plant and rank.
type Stances = BTreeMap<(u32, u32), Stance>;

/// Where an organ points at its base.
fn heading(organ: &Organ) -> Option<Vec3> {
    organ.drawn.as_ref().map(|(_, pose)| pose.rotation * Vec3::Y)
}

fn note_stances(frame: &Frame, plant: u32, stances: &mut Stances) {
    let organs = frame.organs_of(plant);
    let soil_m = organs.first().map_or(0.0, |first| first.base_m[1].max(0.0));
    let shown =
        || organs.iter().filter(|organ| organ.axis_order == 0 && organ.drawn.is_some() && !organ.is_dead);
    let stems: HashMap<u32, &Organ> =
        shown().filter(|organ| organ.kind.is_stem()).map(|stem| (stem.id, stem)).collect();
    let foliage = Vec::from_iter(shown().filter(|organ| organ.kind.is_foliar()));
    for parts in foliage.chunk_by(|a, b| a.rank == b.rank) {
        let stance = stances.entry((plant, parts[0].rank)).or_default();
        let bases = Vec::from_iter(parts.iter().filter_map(|&part| Some((part, *stems.get(&part.parent?)?))));
        let Some((first, _)) = bases.first() else { continue };
        let height_m = stance.values.entry(Measure::NodeHeight).or_default();
        *height_m = height_m.max((first.base_m[1] - soil_m).into());

        let length_m = parts.iter().map(|part| part.length_m).sum();
        if length_m > 1.001 * stance.greatest_length_m {
            stance.greatest_length_m = length_m;
            let cosines = bases.iter().filter_map(|&(base, stem)| Some(heading(base)?.dot(heading(stem)?)));
            let angles_deg = cosines.map(|cosine| acos(f64::from(cosine).clamp(-1.0, 1.0)).to_degrees());
            stance.values.insert(Measure::LeafAngle, mean(angles_deg));
            // A leaf's end leaflet is the last to be formed.
            let blade = parts.iter().rfind(|part| part.kind.is_lamina());
            stance.values.extend(blade.map(|blade| (Measure::BladeSlope, blade.inclination_deg.into())));
        }
    }
}

/// The first planting's part of `ranks.csv`.
fn sizes(simulation: &Simulation) -> Result<Values> {
    let mut files = HeldFiles::default();
    simulation.write_run_tables(&mut files, "".as_ref())?;
    let mut reader = csv::Reader::from_reader(files.by_name[RANKS].as_slice());
    let rows = reader.deserialize::<BTreeMap<String, Option<f64>>>().flatten();
    let of_row = |row: BTreeMap<String, Option<f64>>| {
        SIZES.map(|(name, measure)| Some(((measure, row["rank"]? as u32), row[name]?)))
    };
    Ok(rows.filter(|row| row["planting"] == Some(0.0)).flat_map(of_row).flatten().collect())
}

fn means(all: impl Iterator<Item = ((Measure, u32), f64)>) -> Values {
    let mut lists = BTreeMap::<_, Vec<f64>>::new();
    all.for_each(|(key, value)| lists.entry(key).or_default().push(value));
    lists.into_iter().map(|(key, values)| (key, mean(values))).collect()
}

impl Grown {
    fn of(scene: &Scene, runs: usize) -> Result<Self> {
        let (mut simulation, plants) = (Simulation::new(scene).one_of(runs), scene.crops[0].seeds_m.len());
        let (mut stances, mut earlier, mut leafiest) = (Stances::new(), Values::new(), (0.0, 1));
        let is_perennial = scene.crops[0].species.is_perennial();
        let last_day = if is_perennial { scene.days().min(YEAR_DAYS) } else { scene.days() };
        for day in 1..=last_day {
            let lai = simulation.step()?.map_or(0.0, |figures| figures.lai);
            let frame = simulation.frame();
            (0..plants as u32).for_each(|plant| note_stances(&frame, plant, &mut stances));
            if lai > leafiest.0 {
                leafiest = (lai, day);
            }
            if day + LAST_DAYS == last_day {
                earlier = sizes(&simulation)?;
            }
        }
        let mut values = sizes(&simulation)?;
        let grows = |&(key, &size): &(&(Measure, u32), &f64)| {
            earlier.get(key).is_none_or(|then| size > (1.0 + GROWING_SHARE) * then)
        };
        let growing: Vec<_> = values.iter().filter(grows).map(|(&key, _)| key).collect();
        let of_node = |((_, rank), stance): ((u32, u32), Stance)| {
            stance.values.into_iter().map(move |(measure, value)| ((measure, rank), value))
        };
        values.extend(means(stances.into_iter().flat_map(of_node)));

        // A perennial is planted as a bare whip, and its shoot's ranks count from the top of that.
        let first_leaf = values.keys().filter(|key| key.0 != Measure::InternodeLength).map(|key| key.1).min();
        let whip_top = is_perennial.then(|| first_leaf.map_or(u32::MAX, |rank| rank.saturating_sub(1)));
        let on_shoot = |(measure, rank): (Measure, u32)| match whip_top {
            Some(top) => (rank > top).then(|| (measure, rank - top)),
            None => Some((measure, rank)),
        };
        let values =
            Values::from_iter(values.into_iter().filter_map(|(key, value)| Some((on_shoot(key)?, value))));
        let growing = growing.into_iter().filter_map(on_shoot).collect();
        let top_rank = values.keys().map(|key| key.1).max().unwrap_or_default();
        Ok(Self { values, growing, top_rank, leafiest_day: leafiest.1, plants })
    }

    /// As many random seeds as it takes for so many plants, counting up from the scene's.
    pub fn runs(scene: &Scene, plants: usize) -> Result<Vec<Self>> {
        let runs = plants.div_ceil(scene.crops[0].seeds_m.len().max(1));
        let grow = |run: usize| {
            let seed = scene.settings.random_seed.wrapping_add(run as u64);
            Self::of(
                &scene.edited(&[Edit::to("random_seed", &seed)])?,
                runs.min(rayon::current_num_threads()),
            )
        };
        (0..runs).into_par_iter().map(grow).collect()
    }

    pub fn mean(runs: &[Self]) -> Self {
        Self {
            values: means(runs.iter().flat_map(|run| run.values.clone())),
            growing: runs.iter().flat_map(|run| run.growing.clone()).collect(),
            top_rank: runs.iter().map(|run| run.top_rank).max().unwrap_or_default(),
            leafiest_day: runs.first().map_or(1, |run| run.leafiest_day),
            plants: runs.iter().map(|run| run.plants).sum(),
        }
    }

    pub fn is_full_grown(&self, key @ (measure, rank): (Measure, u32)) -> bool {
        let size = match measure {
            Measure::NodeHeight => Measure::InternodeLength,
            Measure::LeafAngle | Measure::BladeSlope => Measure::BladeLength,
            size => size,
        };
        self.values.contains_key(&key) && !self.growing.contains(&(size, rank))
    }
}
