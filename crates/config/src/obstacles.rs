//! Models that stand in a scene, and that plants must grow around.

use std::sync::{Arc, LazyLock};

use crownshy_base::Host;
use crownshy_formats::obj::Model;
use crownshy_space::{
    collision::{Detection, Surfaces},
    light::bands::Spectrum,
};
use glam::{DAffine3, DQuat, DVec3, EulerRot, Vec2, Vec3, Vec3A};

use super::{
    layout::EXTENT_M,
    schema::{Mistake, choices, settings},
    stay::Stay,
    trackers::{Pivot, TRACKER_TRIANGLE_LIMIT, Tracker},
};

/// A stem that stands on a surface starts this far above it, which leaves it room to lean and thicken.
const FOOTING_M: f32 = 2e-3;
/// A seed needs this much free air above it.
const HEADROOM_M: f32 = 5e-3;

const OBSTACLE_LIMIT: usize = 100_000;
const TRIANGLE_LIMIT: usize = 20_000_000;
/// Loose triangles take 300 at the peak of start-up, for collisions and light. The rest is left for the plants.
const BYTES_PER_TRIANGLE: usize = 375;
const BYTES_PER_OBSTACLE: usize = 2000;

static UNPLACED: LazyLock<Arc<Model>> = LazyLock::new(Arc::default);

settings! {
    struct Obstacle {
        /// The path of an OBJ file, or one of "stake", "string", "wire", "cage", "panel", "pane", "glasshouse" and "pot-and-trellis".
        model: String = String::new(), required();
        /// Where the model's origin goes: east, up and south.
        position_m: [f32; 3] = [0.0; 3], range(-EXTENT_M, EXTENT_M), unit("m"), called("Place: east, up, south");
        /// Turns about the x, y and z axes, in that order, each anticlockwise seen from the axis's positive end.
        rotation_deg: [f32; 3] = [0.0; 3], range(-360.0, 360.0), unit("°"), called("Turn about x, y, z");
        /// Metres per unit of the file: 0.001 for millimetres and 0.0254 for inches.
        scale: f64 = 1.0, range(0.000_001, 1000.0), called("Metres in a unit");
        /// Stretches the model to this width, height and length before it is turned, in place of `scale`.
        size_m: Option<[f32; 3]> = None, range(0.0005, EXTENT_M), unit("m"), called("Stretch to width, height, length");
        /// Which of the file's axes points up.
        up: UpAxis = UpAxis::Y, called("Up axis");
        /// The share of PAR that goes straight through each of its faces, as through glass.
        clear_share: f32 = 0.0, range(0.0, 0.999);
        /// The same for far red, if that differs. Glass that holds it back keeps plants short.
        far_red_clear_share: Option<f32> = None, range(0.0, 0.999), only_if(|around| around.of::<Obstacle>().clear_share > 0.0);
        /// The same for near infrared, if that differs. Glass that holds it back keeps leaves cool.
        near_infrared_clear_share: Option<f32> = None, range(0.0, 0.999), only_if(|around| around.of::<Obstacle>().clear_share > 0.0);
        /// The share of the other PAR that it reflects.
        reflectance: f32 = 0.15, range(0.0, 0.95);
        /// The share of the rest that it lets through and scatters, as a plastic film does.
        transmittance: f32 = 0.0, range(0.0, 0.95);
        /// The day of the run at whose start it is put in place. It must not touch a plant then.
        from_day: u32 = 1, range(1.0, crate::calendar::MOST_DAYS as f64), unit("d");
        /// The last day on which it stands. The plants keep the shape that it gave them.
        until_day: Option<u32> = None, range(1.0, crate::calendar::MOST_DAYS as f64), unit("d");
        /// Makes it turn through the day to face the sun. Plants keep clear of all the room that it sweeps.
        tracker: Option<Tracker> = None;
    }
}

choices! {
    #[derive(Copy)]
    enum UpAxis {
        /// As most OBJ files have it.
        Y,
        /// As CAD programs and many scanners have it.
        Z,
    }
}

impl UpAxis {
    pub fn upright(self) -> DQuat {
        DQuat::from_rotation_x(if self == Self::Z { -std::f64::consts::FRAC_PI_2 } else { 0.0 })
    }
}

impl Obstacle {
    pub(super) fn stay(&self) -> Stay {
        Stay { from_day: self.from_day, until_day: self.until_day }
    }

    pub fn stands_on(&self, day: u32) -> bool {
        self.stay().covers(day)
    }

    pub fn clear_shares(&self) -> Spectrum {
        let [far_red, near_infrared] = [self.far_red_clear_share, self.near_infrared_clear_share]
            .map(|own| own.unwrap_or(self.clear_share));
        Spectrum::new(self.clear_share, self.clear_share, far_red, near_infrared)
    }

    fn rotation(&self) -> DQuat {
        let [x, y, z] = self.rotation_deg.map(|angle| f64::from(angle).to_radians());
        DQuat::from_euler(EulerRot::ZYX, z, y, x)
    }

    fn world_from_file(&self, model: &Model) -> DAffine3 {
        let (upright, position_m) =
            (DAffine3::from_quat(self.up.upright()), Vec3::from(self.position_m).into());
        let Some(size_m) = self.size_m else {
            return DAffine3::from_scale_rotation_translation(
                DVec3::splat(self.scale),
                self.rotation() * self.up.upright(),
                position_m,
            );
        };
        let own = model.bounds(&upright).map_or(DVec3::ONE, |[low, high]| high - low);
        // A flat model stays flat.
        let scale = DVec3::select(own.cmpgt(DVec3::ZERO), Vec3::from(size_m).as_dvec3() / own, DVec3::ONE);
        DAffine3::from_scale_rotation_translation(scale, self.rotation(), position_m) * upright
    }

    fn pivot(&self) -> Option<Pivot> {
        let max_rad = self.tracker.as_ref()?.max_deg.to_radians();
        Some(Pivot { origin_m: Vec3::from(self.position_m).into(), rotation: self.rotation(), max_rad })
    }
}

pub(super) fn check_list(list: &[Obstacle]) -> Result<(), Mistake> {
    if list.len() > OBSTACLE_LIMIT {
        let problem = format!("there are {}, and the limit is {OBSTACLE_LIMIT}", list.len());
        return Err(Mistake::new(problem).under("obstacles"));
    }
    list.iter().enumerate().try_for_each(|(index, obstacle)| {
        obstacle.stay().check().map_err(|mistake| mistake.under(format!("obstacles.{index}")))
    })
}

/// Refuses obstacles that pass the limit, or that need more memory than there is.
pub(super) fn check_room(host: &Host, triangles: usize, obstacles: usize) -> Result<(), Mistake> {
    let bytes = triangles.saturating_mul(BYTES_PER_TRIANGLE).saturating_add(obstacles * BYTES_PER_OBSTACLE);
    let problem = if triangles > TRIANGLE_LIMIT {
        format!("and the limit is {TRIANGLE_LIMIT}")
    } else if bytes as u64 > host.loading_bytes() {
        format!(
            "which need {:.1} GiB of memory, past the limit of {:.1} GiB that this machine leaves them",
            bytes as f64 / f64::from(1 << 30),
            host.loading_bytes() as f64 / f64::from(1 << 30)
        )
    } else {
        return Ok(());
    };
    Err(Mistake::new(format!(
        "{obstacles} obstacles have {triangles} triangles in all, {problem}; use fewer or simpler models, or a Periodic tile"
    ))
    .under("obstacles"))
}

#[derive(Debug)]
pub struct Obstacles {
    /// Each model, and how it is placed in the world. One that does not stand on the day is empty.
    pub placed: Vec<(Arc<Model>, DAffine3)>,
    /// One for each part of each model.
    pub surfaces: Surfaces,
    /// For each surface, its obstacle and its part.
    owners: Arc<[(usize, usize)]>,
    /// For each obstacle, how it turns if it does.
    pivots: Arc<[Option<Pivot>]>,
}

impl Obstacles {
    pub(super) fn new(
        host: &Host,
        list: &[Obstacle],
        models: Vec<Arc<Model>>,
        detection: Detection,
        period_m: Option<Vec2>,
    ) -> Result<Self, Mistake> {
        let (pivots, mut triangles): (Arc<[_]>, usize) = (list.iter().map(Obstacle::pivot).collect(), 0);
        for (index, (model, pivot)) in models.iter().zip(&*pivots).enumerate() {
            let count =
                model.parts.iter().flat_map(|part| &part.pieces).map(|piece| piece.triangles.len()).sum();
            if pivot.is_some() && count > TRACKER_TRIANGLE_LIMIT {
                let problem = format!(
                    "the model has {count} triangles, and a tracker may have {TRACKER_TRIANGLE_LIMIT}"
                );
                return Err(Mistake::new(problem).under(format!("obstacles.{index}.tracker")));
            }
            triangles += pivot.map_or(count, |pivot| pivot.swept_count(count));
        }
        check_room(host, triangles, list.len())?;
        let place = |(model, obstacle): (Arc<Model>, &Obstacle)| {
            let placement = obstacle.world_from_file(&model);
            (model, placement)
        };
        let placed: Vec<_> = models.into_iter().zip(list).map(place).collect();
        let (mut surfaces, mut owners) = (Vec::new(), Vec::new());
        for (index, (model, placement)) in placed.iter().enumerate() {
            let [low, high] = model.bounds(placement).unwrap_or_default();
            let reach_m = low.abs().max(high.abs()).max_element();
            let tiles = period_m.map_or(0.0, |period_m| {
                ((high - low).x / f64::from(period_m.x) + 1.0)
                    * ((high - low).z / f64::from(period_m.y) + 1.0)
            });
            if reach_m > 2.0 * EXTENT_M || tiles > 100.0 {
                let limit = format!(
                    "an obstacle must stay within {} m of the origin, and span no more than 100 periodic tiles",
                    2.0 * EXTENT_M
                );
                let problem = format!(
                    "the model reaches {reach_m:.1} m; {limit}. If its units are not metres, set `scale`"
                );
                return Err(Mistake::new(problem).under(format!("obstacles.{index}")));
            }
            for (place, part) in model.parts.iter().enumerate() {
                let triangles: Vec<_> = model.placed_triangles(part, placement).collect();
                let swept = pivots[index].map(|pivot| pivot.swept(&triangles));
                surfaces.push((index as u32, swept.unwrap_or(triangles)));
                owners.push((index, place));
            }
        }
        Ok(Self {
            placed,
            surfaces: Surfaces::new(detection, period_m, surfaces),
            owners: owners.into(),
            pivots,
        })
    }

    /// Each model and its place, with the trackers turned towards the sun.
    pub fn facing(&self, towards_sun: Vec3A) -> impl Iterator<Item = (&Model, DAffine3)> + Clone {
        self.placed.iter().zip(&*self.pivots).map(move |((model, placement), pivot)| {
            (&**model, pivot.map_or(*placement, |pivot| pivot.facing(towards_sun) * *placement))
        })
    }

    /// The first obstacle on a line, and the share of the line at which it is met.
    pub fn first_on_line(&self, from: Vec3A, to: Vec3A) -> Option<(usize, f32)> {
        let hit = self.surfaces.crossed_by(from, to).into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((self.owners[hit.0 as usize].0, hit.1))
    }

    /// Those of them that track, with their numbers.
    pub fn tracking(&self, towards_sun: Vec3A) -> impl Iterator<Item = (usize, &Model, DAffine3)> + Clone {
        self.numbered(towards_sun).filter(|placed| self.pivots[placed.0].is_some())
    }

    /// And those that do not.
    pub fn still(&self) -> impl Iterator<Item = (usize, &Model, DAffine3)> + Clone {
        self.numbered(Vec3A::Y).filter(|placed| self.pivots[placed.0].is_none())
    }

    fn numbered(&self, towards_sun: Vec3A) -> impl Iterator<Item = (usize, &Model, DAffine3)> + Clone {
        self.facing(towards_sun).enumerate().map(|(index, (model, placement))| (index, model, placement))
    }

    /// Those of all in `list` that stand on a day. They share their surfaces with every other day's.
    pub(super) fn on_day(self: &Arc<Self>, list: &[Obstacle], day: u32) -> Arc<Self> {
        if list.iter().all(|obstacle| obstacle.stands_on(day)) {
            return self.clone();
        }
        let placed = self.placed.iter().zip(list).map(|((model, placement), obstacle)| {
            (if obstacle.stands_on(day) { model } else { &*UNPLACED }.clone(), *placement)
        });
        Arc::new(Self {
            placed: placed.collect(),
            surfaces: self.surfaces.only(self.owners.iter().map(|owner| list[owner.0].stands_on(day))),
            owners: self.owners.clone(),
            pivots: self.pivots.clone(),
        })
    }

    /// Where the stem of a seed at `seed_m` starts, or the obstacle and part that bury the seed.
    pub(super) fn footing_m(&self, seed_m: Vec3A) -> Result<Vec3A, (usize, &str)> {
        let up = |height_m: f32| seed_m + Vec3A::Y * height_m;
        let covering = self.surfaces.crossed_by(up(0.5 * FOOTING_M), up(FOOTING_M + HEADROOM_M));
        if let Some(surface) =
            covering.iter().map(|hit| hit.0).min().or_else(|| self.enclosing(up(FOOTING_M)))
        {
            let (index, part) = self.owners[surface as usize];
            return Err((index, &self.placed[index].0.parts[part].name));
        }
        // Only a stem that starts on the ground itself may dip below its base.
        let stands_on_something =
            seed_m.y > 0.0 || !self.surfaces.crossed_by(up(-FOOTING_M), up(FOOTING_M)).is_empty();
        Ok(if stands_on_something { up(FOOTING_M) } else { seed_m })
    }

    /// A point is inside a part or a model if every line from it leaves through an odd number of
    /// faces. An open pot or a glasshouse without a floor leaves some line free, so neither counts.
    fn enclosing(&self, point: Vec3A) -> Option<u32> {
        // Askew, so as to miss the edges of models that follow the axes.
        let ways = [
            [0.013, 1.0, 0.007],
            [0.009, -1.0, -0.011],
            [1.0, 0.003, 0.021],
            [-1.0, 0.004, 0.017],
            [0.019, 0.002, 1.0],
            [-0.023, 0.005, -1.0],
        ];
        let mut exits = Vec::new();
        for way in ways.map(Vec3A::from) {
            let reach_m = self.surfaces.space.bounds().size().max(Vec3A::ZERO).dot(way.abs()) + 0.01;
            let mut hits = self.surfaces.crossed_by(point, point + way * reach_m);
            // A two-sided export has every face twice.
            hits.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            hits.dedup_by(|a, b| a.0 == b.0 && (a.1 - b.1).abs() < 1e-5);
            hits.first()?;
            exits.push(Vec::from_iter(hits.into_iter().map(|hit| hit.0)));
        }
        let always_odd = |counts: &dyn Fn(u32) -> bool| {
            exits.iter().all(|line| line.iter().filter(|&&hit| counts(hit)).count() % 2 == 1)
        };
        let obstacle = |surface: u32| self.owners[surface as usize].0;
        let encloses = |&surface: &u32| {
            always_odd(&|hit| hit == surface) || always_odd(&|hit| obstacle(hit) == obstacle(surface))
        };
        exits[0].iter().copied().filter(encloses).min()
    }
}
