//! Which of a species' curves follows which column, and how an error corrects it.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use crownshy_base::error::Result;
use crownshy_config::{Curve, Scene, schema::Value, species::Attachment};
use crownshy_formats::organ_table::Measure::{self, *};

use super::{Grown, SPECIES_PATH, Values, of_species, tolerance::is_angle};
use crate::statistics::mean;

/// An organ that falls short for want of supply gains nothing by aiming ever higher, and starves the rest.
/// So a size stays within this factor of where its first correction put it,
const MOST_FACTOR: f64 = 2.5;
/// and an angle within this much.
const MOST_TURN_DEG: f64 = 40.0;
/// Arching lowers the line from base to tip by half as much.
const ARCH_PER_SLOPE: f64 = -2.0;

#[derive(Clone, Copy)]
struct Point {
    value: f64,
    /// What the first correction made of it.
    first: Option<f64>,
}

#[derive(Clone)]
struct Fitted {
    base: Curve,
    range: [f64; 2],
    /// An angle is corrected by a sum, and a size by a factor.
    is_angle: bool,
    points: BTreeMap<u32, Point>,
}

#[derive(Clone)]
pub(super) struct Curves {
    scene: Scene,
    /// The measures that the table has.
    given: BTreeSet<Measure>,
    /// The ranks that a shoot adds while it waits to bolt, which all have the sizes of the first.
    pub waiting: Option<RangeInclusive<u32>>,
    /// By their paths in the species.
    fitted: BTreeMap<String, Fitted>,
}

/// The corrections that each point of each curve is due.
type Steps = BTreeMap<(String, u32), Vec<f64>>;

impl Fitted {
    fn at(scene: &Scene, path: &str) -> Self {
        let (group, name) = path.rsplit_once('.').expect("a curve is in a group");
        let fields = scene.value_at(&format!("{SPECIES_PATH}{group}")).map(|group| group.value().fields());
        let found = fields.into_iter().flatten().find(|field| field.0.name == name);
        let Some((Some(range), Value::Curve(base))) = found.map(|field| (field.0.range, field.1.value()))
        else {
            unreachable!("{path} is a curve with a range")
        };
        Self { base: base.clone(), range, is_angle: name.ends_with("_deg"), points: BTreeMap::new() }
    }

    fn correct(&mut self, rank: u32, step: f64) {
        let point =
            self.points.entry(rank).or_insert(Point { value: self.base.at(rank).into(), first: None });
        let moved = if self.is_angle { point.value + step } else { point.value * step };
        let first = *point.first.get_or_insert(moved.clamp(self.range[0], self.range[1]));
        let [least, most] = match self.is_angle {
            true => [first - MOST_TURN_DEG, first + MOST_TURN_DEG],
            false => [first / MOST_FACTOR, first * MOST_FACTOR],
        };
        point.value = moved.clamp(least.max(self.range[0]), most.min(self.range[1]));
    }

    /// Beyond the table's ranks it keeps the base's shape, moved to meet the table's end.
    fn ron(&self) -> String {
        let mut all = BTreeMap::from_iter(self.points.iter().map(|(&rank, point)| (rank, point.value)));
        let shape = Some(self.base.points()).filter(|points| points.len() > 1).unwrap_or_default();
        for &(rank, value) in shape {
            let below = self.points.first_key_value().filter(|first| rank < *first.0);
            let end = below.or(self.points.last_key_value().filter(|last| rank > *last.0));
            let Some((&end_rank, end)) = end else { continue };
            let [value, at_end] = [value, self.base.at(end_rank)].map(f64::from);
            let moved = if self.is_angle { value + end.value - at_end } else { value * end.value / at_end };
            all.insert(rank, moved.clamp(self.range[0], self.range[1]));
        }
        let point = |(rank, value): (u32, f64)| {
            let rounded = if self.is_angle { format!("{value:.1}") } else { format!("{value:.3e}") };
            format!("({rank}, {:?})", rounded.parse().unwrap_or(value))
        };
        format!("[{}]", Vec::from_iter(all.into_iter().map(point)).join(", "))
    }
}

impl Curves {
    pub fn new(scene: &Scene, wanted: &Values) -> Self {
        let given = wanted.keys().map(|key| key.0).collect();
        Self { scene: scene.clone(), given, waiting: None, fitted: BTreeMap::new() }
    }

    /// The nodes beyond `max_nodes` are those that were added while the shoot waited.
    pub fn note_waiting(&mut self, grown: &Grown) {
        let stem = &self.scene.crops[0].species.stem;
        let extra_nodes = grown.top_rank.saturating_sub(stem.max_nodes);
        self.waiting = stem.bolting.as_ref().map(|bolting| bolting.rank..=bolting.rank + extra_nodes);
    }

    /// `None` if some curve follows that column.
    pub fn why_unused(&self, measure: Measure) -> Option<&'static str> {
        let (attachment, has) =
            (self.scene.crops[0].species.leaves.attachment, |own| self.given.contains(&own));
        let is_grass = attachment == Attachment::Sheath;
        match measure {
            NodeHeight if self.scene.crops[0].species.is_perennial() => {
                Some("a perennial's shoot stands on older wood")
            }
            InternodeLength if is_grass && has(NodeHeight) => {
                Some("a grass's stem goes from collar to collar here, and the heights give that")
            }
            NodeHeight if !is_grass && has(InternodeLength) => Some("the internodes give the heights"),
            InternodeLength | NodeHeight => None,
            _ if attachment == Attachment::Needles => Some("this species' leaves are needles"),
            PetioleLength if attachment != Attachment::Petiole => {
                Some("this species' leaves have no petiole")
            }
            LeafArea if has(BladeLength) && has(BladeWidth) => {
                Some("it follows from the length, the width and the blade's outline")
            }
            _ => None,
        }
    }

    pub fn follows(&self, measure: Measure) -> bool {
        self.why_unused(measure).is_none()
    }

    /// The rank at which a node reads its curves.
    fn size_rank(&self, rank: u32) -> u32 {
        let waiting = self.waiting.as_ref().filter(|waiting| rank > *waiting.start());
        waiting.map_or(rank, |waiting| waiting.start() + rank.saturating_sub(*waiting.end()))
    }

    /// The factor or the sum that would mend a full-grown organ's error.
    fn error(&self, key: (Measure, u32), wanted: &Values, grown: &Grown) -> Option<f64> {
        let (wanted, own) = (wanted.get(&key)?, grown.values.get(&key)?);
        let error = if is_angle(key.0) { wanted - own } else { wanted / own };
        (self.follows(key.0) && grown.is_full_grown(key) && error.is_finite()).then_some(error)
    }

    /// The corrections of one node's leaf, each under its path in the species.
    fn leaf_steps(&self, rank: u32, error: impl Fn(Measure) -> Option<f64>) -> Vec<(String, f64)> {
        let species = &self.scene.crops[0].species;
        let (group, leaf) = match rank {
            0 => ("cotyledons", &species.cotyledons),
            _ if rank <= species.development.juvenile_nodes => ("juvenile_leaves", &species.juvenile_leaves),
            _ => ("leaves", &species.leaves),
        };
        let [length, width, area, angle_deg, slope_deg] =
            [BladeLength, BladeWidth, LeafArea, LeafAngle, BladeSlope].map(&error);
        let length = length.or(area.map(|area| width.map_or(area.sqrt(), |width| area / width)));
        let width = width.or(area.zip(length).map(|(area, length)| area / length));
        // The angle from the stem and the blade's slope: a stalk parts them, and otherwise the arch does.
        let angles = match (leaf.attachment, angle_deg) {
            (Attachment::Petiole, _) => {
                [("petiole.angle_deg", angle_deg), ("blade.inclination_deg", slope_deg)]
            }
            (_, Some(angle_deg)) => [
                ("blade.inclination_deg", Some(-angle_deg)),
                ("blade.arch_deg", slope_deg.map(|slope_deg| ARCH_PER_SLOPE * (slope_deg + angle_deg))),
            ],
            (_, None) => [("blade.inclination_deg", slope_deg), ("blade.arch_deg", None)],
        };
        let sizes = [
            ("petiole.length_m", error(PetioleLength)),
            ("blade.length_m", length),
            ("blade.width_share", width.map(|width| width / length.unwrap_or(1.0))),
        ];
        sizes
            .into_iter()
            .chain(angles)
            .filter_map(|(path, step)| Some((format!("{group}.{path}"), step?)))
            .collect()
    }

    /// Each rise from one measured node to the next corrects all the internodes between them.
    fn height_steps(&self, wanted: &Values, grown: &Grown) -> Vec<(u32, f64)> {
        let (mut steps, mut below) = (Vec::new(), (0, 0.0, 0.0));
        for (&key, &wanted_m) in wanted.range((NodeHeight, 0)..=(NodeHeight, u32::MAX)) {
            if self.error(key, wanted, grown).is_some() {
                let (grown_m, (next_rank, wanted_below_m, grown_below_m)) = (grown.values[&key], below);
                let rise_m = |rise_m: f64| rise_m.max(0.001);
                let factor = rise_m(wanted_m - wanted_below_m) / rise_m(grown_m - grown_below_m);
                steps.extend((next_rank..=key.1).map(|rank| (rank, factor)));
                below = (key.1 + 1, wanted_m, grown_m);
            }
        }
        steps
    }

    pub fn correct(&mut self, wanted: &Values, grown: &Grown) {
        let mut steps = Steps::new();
        let mut add = |path: String, rank: u32, step: f64| {
            steps.entry((path, self.size_rank(rank))).or_default().push(step);
        };
        let mut internodes = self.height_steps(wanted, grown);
        for rank in 0..=grown.top_rank {
            let error = |measure| self.error((measure, rank), wanted, grown);
            internodes.extend(error(InternodeLength).map(|factor| (rank, factor)));
            self.leaf_steps(rank, error).into_iter().for_each(|(path, step)| add(path, rank, step));
        }
        internodes.into_iter().for_each(|(rank, step)| add("stem.internode_length_m".to_owned(), rank, step));
        for ((path, rank), steps) in steps {
            let curve = self.fitted.entry(path).or_insert_with_key(|path| Fitted::at(&self.scene, path));
            curve.correct(rank, mean(steps));
        }
    }

    /// The scene with these curves in its first planting.
    pub fn scene(&self) -> Result<Scene> {
        self.scene
            .edited(&Vec::from_iter(self.fitted.iter().map(|(path, curve)| of_species(path, &curve.ron()))))
    }
}
