//! The lines in one direction of the sky. They bring its light, and tell who sees whom.

use glam::{Vec2, Vec3A};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::lines::{Crossing, Lines};
use crate::light::{
    BySource,
    bands::{PAR, Spectrum},
    tracer::{Landscape, Surroundings},
};

/// Each stands for an equal share of an evenly bright sky's light on level ground.
pub(super) const DIRECTIONS: usize = 12;

/// A path starts this far from its organ, so as not to meet it again.
const START_M: f32 = 2e-4;
const GOLDEN_ANGLE_RAD: f32 = 2.399_963;

/// One in each ring of the sky, at the height at which an upright surface gets the ring's true light.
pub(super) fn direction(index: usize, turn_rad: f32) -> Vec3A {
    let [low, high] = [index, index + 1].map(|edge| (edge as f32 / DIRECTIONS as f32).sqrt());
    let height = low.midpoint(high);
    let level = Vec2::from_angle(turn_rad + index as f32 * GOLDEN_ANGLE_RAD) * (1.0 - height * height).sqrt();
    Vec3A::new(level.x, height, level.y)
}

/// What faces see along the lines. A line that brings the sky's whole light counts as 1.
#[derive(Default)]
pub(super) struct Sight {
    /// The upper face of every crossing.
    pub crossed: Vec<u32>,
    pub pairs: Vec<[u32; 2]>,
    pub soil: Vec<u32>,
    /// For every line, its highest face.
    pub sky: Vec<u32>,
    /// And the share of the sky's light that the obstacles leave that, if there are any.
    pub passed_shares: Vec<Spectrum>,
    pub from_obstacles: Vec<(u32, BySource<Spectrum>)>,
}

impl Sight {
    pub fn in_the_open(lines: &Lines) -> Self {
        let crossings = &lines.crossings[..];
        let (Some(lowest), Some(highest)) = (crossings.first(), crossings.last()) else {
            return Self::default();
        };
        // Lines are short, so a loop over each would mostly be mispredicted.
        let (mut pairs, mut ends) = (vec![[0; 2]; crossings.len()], vec![[0; 2]; crossings.len()]);
        let (mut pair_count, mut end_count) = (0, 0);
        for [below, above] in crossings.array_windows() {
            let (faces, is_pair) = ([below.upper_face(), above.lower_face()], below.line() == above.line());
            (pairs[pair_count], ends[end_count]) = (faces, faces);
            (pair_count, end_count) = (pair_count + usize::from(is_pair), end_count + usize::from(!is_pair));
        }
        pairs.truncate(pair_count);
        ends[end_count] = [highest.upper_face(), lowest.lower_face()];
        Self {
            crossed: crossings.iter().map(|crossing| crossing.upper_face()).collect(),
            pairs,
            soil: ends[..=end_count].iter().map(|faces| faces[1]).collect(),
            sky: ends[..=end_count].iter().map(|faces| faces[0]).collect(),
            ..Self::default()
        }
    }

    /// `obstacles` has no plants, and `whole` has both.
    pub fn among(lines: &Lines, obstacles: &Landscape, whole: (&Surroundings, usize), seed: u64) -> Self {
        let (mut sight, mut dice) = (Self::default(), Xoshiro256PlusPlus::seed_from_u64(seed));
        let (up, (surroundings, position)) = (lines.direction, whole);
        let passed_below = |crossing: Crossing, height_m: f32| {
            obstacles.passed_share(lines.point_m(crossing), -up, (crossing.height_m() - height_m) / up.y)
        };
        for line in lines.each() {
            let mut look = |crossing: Crossing, is_upward: bool, passed: Spectrum, dice: &mut _| {
                let (face, way) =
                    if is_upward { (crossing.upper_face(), up) } else { (crossing.lower_face(), -up) };
                if passed[PAR] < 1.0 {
                    let light = surroundings.off_an_obstacle(
                        position,
                        lines.point_m(crossing) + way * START_M,
                        way,
                        dice,
                    );
                    // The path stops at glass by its share of PAR, which other bands may not have.
                    let stopped = (1.0 - passed) / (1.0 - passed[PAR]);
                    sight.from_obstacles.push((face, light.map(|light| light * stopped)));
                }
            };
            let top = line[line.len() - 1];
            let from_sky = obstacles.passed_share(lines.point_m(top), up, f32::INFINITY);
            look(top, true, from_sky, &mut dice);
            sight.crossed.extend(line.iter().map(|crossing| crossing.upper_face()));
            sight.sky.push(top.upper_face());
            sight.passed_shares.push(from_sky);
            if passed_below(top, 0.0)[PAR] == 1.0 {
                sight.pairs.extend(line.windows(2).map(|pair| [pair[0].upper_face(), pair[1].lower_face()]));
                sight.soil.push(line[0].lower_face());
                continue;
            }
            for (index, &crossing) in line.iter().enumerate() {
                let below = index.checked_sub(1).map(|below| line[below]);
                let passed = passed_below(crossing, below.map_or(0.0, Crossing::height_m));
                look(crossing, false, passed, &mut dice);
                below.into_iter().for_each(|below| look(below, true, passed, &mut dice));
                match below {
                    _ if dice.random::<f32>() >= passed[PAR] => {}
                    Some(below) => sight.pairs.push([below.upper_face(), crossing.lower_face()]),
                    None => sight.soil.push(crossing.lower_face()),
                }
            }
        }
        sight
    }
}
