//! What is valid in a scene, but probably not what its author meant.

use crownshy_space::geometry::Aabb;
use glam::Vec3A;

use super::{Scene, crop};
use crate::{
    Action,
    events::Target,
    wording::{count, first_of},
};

/// A branch may find a support this much further off than its plant's base would.
const CROWN_M: f32 = 2.0;
/// Whole plants may miss a stated density by this share.
const ROUNDING_SHARE: f32 = 0.1;

impl Scene {
    pub(super) fn own_warnings(&self) -> impl Iterator<Item = String> + use<> {
        let (events, obstacles) = (&self.settings.events, &self.settings.obstacles);
        [
            self.after_the_end("plantings", self.crops.iter().map(|crop| crop.sowing_day)),
            self.after_the_end("events", events.iter().map(|event| event.day)),
            self.after_the_end("obstacles", obstacles.iter().map(|obstacle| obstacle.from_day)),
            self.after_the_end("lamps", self.settings.lamps.iter().map(|lamp| lamp.from_day)),
            self.before_sowing(),
            self.mostly_edge(),
            self.rounded_density(),
            self.given_in_vain(),
            self.given_out_of_season(),
            self.given_in_the_wrong_unit(),
            self.no_humus(),
            self.tied_to_nothing(),
            self.too_much_carbon(),
            self.unused_co2_power(),
        ]
        .into_iter()
        .flatten()
    }

    fn after_the_end(&self, list: &str, days: impl Iterator<Item = u32>) -> Option<String> {
        let last = self.days();
        first_of(days.enumerate().filter(|&(_, day)| day > last).map(|(index, day)| {
            format!("{list}.{index} comes on day {day}, after the run's end on day {last}, and has no effect")
        }))
    }

    fn unused_co2_power(&self) -> Option<String> {
        let planting = self.crops.iter().position(|crop| crop.species.water.co2_power.is_some())?;
        Some(format!(
            "water.co2_power of planting {planting} has no effect, since the stomata answer CO2 themselves; leave it out"
        ))
    }

    fn before_sowing(&self) -> Option<String> {
        let of_plant: Vec<u32> =
            self.crops.iter().flat_map(|crop| crop.seeds_m.iter().map(|_| crop.sowing_day)).collect();
        let earliest = *of_plant.iter().min()?;
        first_of(self.settings.events.iter().enumerate().filter_map(|(index, event)| {
            event.action.cut().filter(|_| event.when.is_none())?;
            let sown = match event.action.target() {
                Target::Plant(Some(plant)) => of_plant[plant as usize],
                Target::Planting(Some(planting)) => self.crops[planting as usize].sowing_day,
                _ => earliest,
            };
            (event.day < sown).then(|| {
                format!(
                    "events.{index} comes on day {}, before its planting is sown on day {sown}",
                    event.day
                )
            })
        }))
    }

    fn given_in_vain(&self) -> Option<String> {
        let is_watered = self.doses().any(|dose| dose.given.water_mm > 0.0);
        let is_fed = self.is_fertilised();
        match &self.ground {
            None if is_watered || is_fed => {
                Some("irrigation and fertiliser have no effect without a `soil`".to_owned())
            }
            Some(ground) if is_fed && !ground.soil.nitrogen_limits => {
                Some("fertiliser has no effect with `nitrogen_limits: false` in the soil".to_owned())
            }
            _ => None,
        }
    }

    fn tied_to_nothing(&self) -> Option<String> {
        first_of(self.settings.events.iter().enumerate().filter_map(|(index, event)| {
            let Action::Tie(tie) = &event.action else { return None };
            let crops =
                (0..).zip(&self.crops).filter(|crop| tie.planting.is_none_or(|planting| planting == crop.0));
            let stands_by = |seed_m: &Vec3A| {
                let reach_m =
                    Vec3A::new(1.0, 0.0, 1.0) * (tie.reach_m + if tie.orders.1 > 0 { CROWN_M } else { 0.0 });
                let near = Aabb { min: seed_m - reach_m, max: (seed_m + reach_m).with_y(f32::MAX) };
                self.all_obstacles.surfaces.has_any_in(&near, tie.obstacle)
            };
            (!crops.flat_map(|crop| &crop.1.seeds_m).any(stands_by)).then(|| {
                format!(
                    "events.{index} has nothing to tie to: no plant has an obstacle within {} m",
                    tie.reach_m
                )
            })
        }))
    }

    fn no_humus(&self) -> Option<String> {
        let soil = &self.ground.as_ref()?.soil;
        (soil.nitrogen_limits && soil.layers.iter().all(|layer| layer.organic_carbon_percent == Some(0.0))).then(|| {
            "every layer states no organic carbon (`organic_carbon_percent`, or SLOC), so the soil frees no nitrogen; leave it out for usual values".to_owned()
        })
    }

    fn rounded_density(&self) -> Option<String> {
        first_of(self.settings.plantings.iter().zip(&self.crops).enumerate().filter_map(|(index, (planting, crop))| {
            let (stated_m2, plants) = (planting.layout.scattered()?.plants_per_m2, crop.seeds_m.len());
            let area_m2 = crop.footprint.covered_m.size().truncate().element_product();
            let sown_m2 = plants as f32 / area_m2;
            ((sown_m2 - stated_m2).abs() > ROUNDING_SHARE * stated_m2).then(|| {
                format!(
                    "plantings.{index} has {} on {area_m2:.2} m², which is {sown_m2:.2} and not {stated_m2} to a square metre; more ground comes nearer",
                    count(plants, "plant")
                )
            })
        }))
    }

    fn mostly_edge(&self) -> Option<String> {
        let size_m = crop::open_ground_m(&self.crops);
        // Lone plants that follow each other in one place are no plot.
        let places_m = self.crops.iter().map(|crop| crop.footprint.places_m).fold(Aabb::EMPTY, Aabb::union);
        (!self.is_a_field() && self.plant_count() > 1 && places_m.min != places_m.max).then(|| {
            format!(
                "this open plot of {:.2} by {:.2} m is mostly edge, where plants get light from the side, so its figures per square metre are not a field's, and it has no yield per hectare; for those, set `boundary: Periodic`",
                size_m.x, size_m.y
            )
        })
    }
}
