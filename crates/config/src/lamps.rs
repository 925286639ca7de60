//! Lamps that add to the day's light, or lengthen it.

use crownshy_space::light::{PHOTONS_UMOL_J, bands, tracer};
use glam::{Vec2, Vec3A};

use super::{
    layout::EXTENT_M,
    schema::{Mistake, settings},
    stay::Stay,
};

/// Every ray weighs every lamp.
const LAMP_LIMIT: usize = 500;

settings! {
    struct Lamp {
        /// Where it hangs: east, up and south.
        position_m: [f32; 3] = [0.0, 2.0, 0.0], range(-EXTENT_M, EXTENT_M), unit("m"), required(), called("Place: east, up, south");
        /// The photons of PAR that it gives. A glasshouse's lamp gives about 2000.
        par_umol_s: f32 = 1000.0, range(0.001, 1_000_000.0), unit("µmol/s"), required(), called("Light given");
        /// The way that it faces. Its light falls off with the cosine from there.
        aim: [f32; 3] = [0.0, -1.0, 0.0], range(-1000.0, 1000.0), called("Faces: east, up, south");
        /// The first day of the run on which it burns.
        from_day: u32 = 1, range(1.0, crate::calendar::MOST_DAYS as f64), unit("d");
        /// The last day on which it burns.
        until_day: Option<u32> = None, range(1.0, crate::calendar::MOST_DAYS as f64), unit("d");
        /// Its photons near 660 nm over those near 730 nm. Sunlight has 1.15, a sodium lamp about 3, and a white LED about 8.
        red_far_red: f32 = bands::SUN_RED_FAR_RED, range(0.01, 1000.0), called("Red over far red");
        /// Its radiant heat, as a multiple of its PAR. Sunlight has 1, and an LED next to none.
        near_infrared_factor: f32 = 1.0, range(0.0, 20.0), called("Heat over PAR");
    }
}

/// Those that burn on some day.
#[derive(Clone, Debug)]
pub struct Lamps(pub Vec<Lamp>);

impl Lamp {
    pub(super) fn stay(&self) -> Stay {
        Stay { from_day: self.from_day, until_day: self.until_day }
    }
}

impl Lamps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn par_umol_s(&self) -> f32 {
        self.0.iter().map(|lamp| lamp.par_umol_s).sum()
    }

    /// The PAR that they would give a scene's ground if all of it fell there.
    pub fn par_w_m2(&self, ground_m2: f64) -> f32 {
        self.par_umol_s() / PHOTONS_UMOL_J / ground_m2 as f32
    }

    pub fn traced(&self, ground_m2: f64, period_m: Option<Vec2>) -> tracer::Lamps {
        let m2_per_umol_s = ground_m2 as f32 / self.par_umol_s();
        let traced = |lamp: &Lamp| tracer::Lamp {
            position_m: lamp.position_m.into(),
            aim: Vec3A::from(lamp.aim).normalize_or_zero(),
            ground_m2: lamp.par_umol_s * m2_per_umol_s,
            spectrum: bands::of_source(lamp.red_far_red, lamp.near_infrared_factor),
        };
        tracer::Lamps { all: self.0.iter().map(traced).collect(), period_m }
    }
}

pub(crate) fn check_list(lamps: &[Lamp]) -> Result<(), Mistake> {
    if lamps.len() > LAMP_LIMIT {
        let problem =
            format!("there are {}, and the limit is {LAMP_LIMIT}; a Periodic tile repeats them", lamps.len());
        return Err(Mistake::new(problem).under("lamps"));
    }
    lamps.iter().enumerate().try_for_each(|(index, lamp)| {
        let (field, problem) = match lamp {
            _ if Vec3A::from(lamp.aim).try_normalize().is_none() => {
                ("aim", "give a direction, such as (0, -1, 0) for down")
            }
            _ if lamp.position_m[1] <= 0.0 => ("position_m", "a lamp must be above the ground"),
            _ => return lamp.stay().check().map_err(|mistake| mistake.under(format!("lamps.{index}"))),
        };
        Err(Mistake::new(problem).under(format!("lamps.{index}.{field}")))
    })
}
