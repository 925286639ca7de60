//! One measured organ: its seat, its direction, its mass, and how far it is through its growth.

use crownshy_base::maths::powi;
use crownshy_config::MeasuredOrgan;
use crownshy_space::geometry::rotation;
use glam::{Quat, Vec3};

use super::Builder;
use crate::{
    physiology::{
        allometry::{Growth, demand_share_by},
        course::Course,
        organ_types::{FLOWER, FRUIT, OrganType, PEDUNCLE, Store, TASSEL, Turning},
        organogenesis::{Node, Primordium, flower::TASSEL_RADIUS_SHARE},
        posture::{Aim, chord_frame, facing},
    },
    plant::{Biomass, Expansion, OrganId, OrganTypeId, Seat, Size},
};

/// No stalk is shorter or thinner than this.
const LEAST_STALK_M: [f32; 2] = [2e-4, 1e-4];
/// A mass that is further than this from what the species gives an organ of its size is not that organ's dry mass.
const MOST_MASS_FACTOR: f64 = 20.0;
const HALVINGS: u32 = 20;

/// The least share at which a rising condition holds.
fn least_share(holds: impl Fn(f64) -> bool) -> f64 {
    let halve = |(low, high): (f64, f64), _| {
        let middle = low.midpoint(high);
        if holds(middle) { (low, middle) } else { (middle, high) }
    };
    if holds(0.0) { 0.0 } else { (0..HALVINGS).fold((0.0, 1.0), halve).1 }
}

impl Builder<'_, '_> {
    /// The size that a well-fed organ has at a share of its time of growth.
    fn size_at(&self, organ_type: &OrganType, full_size: Size, grown_share: f64, parent: Size) -> Size {
        let species = &self.maker.plant.species;
        let clock_cd = grown_share * organ_type.sink.duration_cd;
        organ_type.morphology.size(&Growth {
            species,
            expansion: &Expansion { full_size, full_g: 1.0, clock_cd },
            mass: &Biomass { expanded_g: demand_share_by(&organ_type.sink, clock_cd), ..Biomass::default() },
            grown_share: grown_share as f32,
            bloom: self.clock.bloom(species),
            now: None,
            parent,
            course: Course::Free,
        })
    }

    /// How far through its growth the species' organ is when it has a length.
    fn grown_share(&self, organ_type: &OrganType, full_size: Size, length_m: f32) -> f64 {
        least_share(|share| self.size_at(organ_type, full_size, share, full_size).length_m >= length_m)
    }

    /// The type and the usual size of a part of a cluster.
    pub(super) fn reproductive(&self, organ: &MeasuredOrgan) -> Option<(OrganTypeId, Size)> {
        let species = &self.maker.plant.species;
        let (flowers, fruits) = (&species.flowers, &species.fruits);
        let (organ_type, length_m, width_m) = match &species.tassel {
            _ if organ.kind.bears_cluster() => {
                (PEDUNCLE, flowers.peduncle_length_m, 2.0 * flowers.peduncle_radius_m)
            }
            _ if organ.kind.is_harvested() => (FRUIT, fruits.length_m, fruits.width_m),
            Some(tassel) if organ.kind.blooms() => {
                (TASSEL, tassel.length_m, 2.0 * TASSEL_RADIUS_SHARE * tassel.length_m)
            }
            _ if organ.kind.blooms() => (FLOWER, flowers.length_m, flowers.width_m),
            _ => return None,
        };
        Some((organ_type, Size { length_m, radius_m: 0.5 * width_m, ..Size::default() }))
    }

    /// The time since a flower, a fruit or their stalk was formed, by its size and its seeds.
    pub(super) fn own_age_cd(&self, organ: &MeasuredOrgan) -> Option<f64> {
        let ((organ_type, usual), species) = (self.reproductive(organ)?, &self.maker.plant.species);
        let (organ_type, fruits) = (&self.maker.types[organ_type], &species.fruits);
        let grown_share =
            organ.length_m.map_or(1.0, |length_m| self.grown_share(organ_type, usual, length_m));
        let by_size_cd = organ_type.sink.delay_cd + grown_share * organ_type.sink.duration_cd;
        let seeds_g = organ
            .mass_g
            .filter(|_| organ_type.store == Some(Store::Seeds))
            .map(|all_g| all_g - fruits.rich_factor * fruits.wall_mass_g);
        let Some(seeds_g) = seeds_g.filter(|&seeds_g| seeds_g > 0.0) else { return Some(by_size_cd) };
        let (sink, full_g) = (&fruits.seed_sink, f64::from(fruits.seeds) * fruits.seed_mass_g);
        let filled_share =
            least_share(|share| full_g * demand_share_by(sink, share * sink.duration_cd) >= seeds_g);
        let lead_cd = f64::from(fruits.is_inflorescence()) * species.flowers.lead_cd;
        Some(by_size_cd.max(lead_cd + sink.delay_cd + filled_share * sink.duration_cd))
    }

    /// The same from the birth of its flower.
    pub(super) fn reproductive_age_cd(&self, organ: &MeasuredOrgan) -> Option<f64> {
        let species = &self.maker.plant.species;
        let had_a_flower = organ.kind.is_harvested() && !species.fruits.is_inflorescence();
        Some(self.own_age_cd(organ)? + f64::from(had_a_flower) * species.flowers.lifespan_cd)
    }

    /// `usual` has the seat, the habit and the full size that the species would give it, each of which a measurement replaces.
    pub(super) fn add_organ(&mut self, organ: &MeasuredOrgan, node: Node, usual: Primordium) -> OrganId {
        let (organ_type, (parent_pose, parent)) =
            (&self.maker.types[usual.organ_type], self.standing(usual.parent));
        let (sink, age_cd) = (&organ_type.sink, organ_type.time(self.clock).now_cd - node.born_cd);
        let (full_size, measured) = sizes(organ, organ_type, usual.full_size);
        let is_young = age_cd <= sink.delay_cd + sink.duration_cd && organ_type.turning != Turning::Never;
        let (mut full_size, grown_share) = match measured {
            Some(own) if own.length_m == 0.0 => (full_size, 0.0),
            Some(own) if is_young && own.length_m < full_size.length_m => {
                (full_size, self.grown_share(organ_type, full_size, own.length_m))
            }
            Some(own) => (Size { radius_m: full_size.radius_m, ..own }, 1.0),
            None => (full_size, ((age_cd - sink.delay_cd) / sink.duration_cd).clamp(0.0, 1.0)),
        };
        // What a stem has beyond its species' girth is wood.
        let usual_radius_m = self.size_at(organ_type, full_size, grown_share, parent).radius_m;
        let girth_factor = measured
            .filter(|own| own.radius_m > 0.0 && usual_radius_m > 0.0)
            .map_or(1.0, |own| own.radius_m / usual_radius_m);
        let wood_factor = if organ_type.store == Some(Store::Wood) { girth_factor.max(1.0) } else { 1.0 };
        if grown_share > 0.0 {
            full_size.radius_m *= girth_factor / wood_factor;
        }

        let to_scene = self.specimen.scene_from_compass;
        let heading = organ.heading.map(|heading| to_scene * heading);
        let is_on_stem =
            usual.parent.is_some_and(|id| self.maker.formed[self.index(id)].identity.kind.is_stem());
        let side = |along: f32, offset_m: Vec3| {
            Seat::near(
                along,
                parent_pose.then(parent.frame_at(along)).rotation.inverse() * (to_scene * offset_m),
                &parent,
            )
        };
        let seat = match organ.attachment.filter(|_| !organ.continues && organ_type.turning != Turning::Never)
        {
            Some((1.0, Vec3::ZERO)) if !organ.kind.is_axis() => Seat::Tip,
            // Leaflets stand at the ends of their stalks, whose few rings follow an arch only there.
            Some((_, offset_m)) if organ.kind.is_foliar() && !is_on_stem => side(1.0, offset_m),
            Some((along, offset_m)) => side(along, offset_m),
            None => usual.seat,
        };
        let yellowing_cd = self.maker.plant.species.development.yellowing_cd;
        let lifespan_cd = match usual.lifespan_cd {
            Some(_) if organ.is_dead => Some(age_cd),
            Some(lifespan_cd) if organ_type.leaf.is_some() => Some(lifespan_cd.max(age_cd + yellowing_cd)),
            other => other,
        };
        // Its size tells its age better than its node does, and growth that it has made is not due again. A leaf still dies whole.
        let by_size_cd = sink.delay_cd + grown_share * sink.duration_cd;
        let older_cd = match grown_share {
            0.0 => 0.0,
            1.0 => (by_size_cd - age_cd).max(0.0),
            _ => by_size_cd - age_cd,
        };
        let node = Node { born_cd: node.born_cd - older_cd, ..node };
        let lifespan_cd = lifespan_cd.map(|lifespan_cd| lifespan_cd + older_cd);
        let id = self.maker.add(node, Primordium { seat, full_size, lifespan_cd, ..usual });
        let new = self.maker.formed.last_mut().expect("it has just been formed");
        new.expansion.clock_cd = grown_share * sink.duration_cd;
        new.mass.expanded_g = new.expansion.full_g * demand_share_by(sink, new.expansion.clock_cd);
        new.mass.filled_g = new.mass.expanded_g * f64::from(powi(wood_factor, 2) - 1.0);
        match (organ.mass_g, organ_type.store) {
            (Some(mass_g), Some(Store::Seeds)) => new.mass.filled_g = (mass_g - new.mass.expanded_g).max(0.0),
            (Some(mass_g), _) if grown_share == 1.0 && new.mass.total_g() > 0.0 => {
                let factor = mass_g / new.mass.total_g();
                if (1.0 / MOST_MASS_FACTOR..=MOST_MASS_FACTOR).contains(&factor) {
                    for own_g in [&mut new.expansion.full_g, &mut new.mass.expanded_g, &mut new.mass.filled_g]
                    {
                        *own_g *= factor;
                    }
                } else {
                    self.posed.unfit_masses += 1;
                }
            }
            _ => {}
        }

        let (mut form, seat) = self.usual_form();
        if let Some(own) = measured.filter(|own| own.length_m > 0.0 && organ_type.max_bend_deg > 0.0) {
            form.size.length_m = own.length_m;
            form.size.radius_m = if own.radius_m > 0.0 { own.radius_m } else { form.size.radius_m };
            if let Some(arch_rad) = organ.arch_rad.filter(|_| !organ.kind.is_axis()) {
                form.size.arch_rad = arch_rad;
            }
        }
        if let Some(chord) = heading.filter(|_| organ_type.max_bend_deg > 0.0) {
            let aim = Aim { seat, chord, arch_rad: form.size.arch_rad };
            let new = self.maker.formed.last_mut().expect("it has just been formed");
            new.identity.habit = organ_type.morphology.habit(&aim);
            form.rest = match organ.kind.is_axis() {
                true => rotation::arc(Vec3::Y, seat.rotation.inverse() * chord),
                false => {
                    // It faces up, and an upright one towards its bearer.
                    let outward = match new.seat {
                        Seat::Side { outward, .. } if is_on_stem => Vec3::from(outward).normalize_or_zero(),
                        _ => Vec3::ZERO,
                    };
                    let level = match organ.roll_rad {
                        Some(roll_rad) => facing(chord, Vec3::Y) * Quat::from_rotation_y(roll_rad),
                        None => facing(chord, Vec3::Y + 0.3 * (seat.rotation * (Vec3::Y - outward))),
                    };
                    let own = chord_frame(&organ_type.mesher.shape(&form));
                    rotation::normalized(seat.rotation.inverse() * level * own.inverse())
                }
            };
        }
        self.pose(form, &seat);
        id
    }
}

/// The species' full size in the organ's own proportions, and its size now as far as that was measured.
fn sizes(organ: &MeasuredOrgan, organ_type: &OrganType, usual: Size) -> (Size, Option<Size>) {
    if !organ.kind.is_lamina() {
        let [least_m, thinnest_m] = if organ.kind.is_stalk() { LEAST_STALK_M } else { [0.0; 2] };
        let radius_m = organ.radius_m.map_or(0.0, |radius_m| radius_m.max(thinnest_m));
        let by_width_m =
            (!organ.kind.is_stalk() && radius_m > 0.0).then(|| usual.length_m * radius_m / usual.radius_m);
        let own = |length_m: f32| Size { length_m: length_m.max(least_m), radius_m, ..usual };
        return (usual, organ.length_m.or(by_width_m).map(own));
    }
    let by_area_m = organ.area_m2.map(|area_m2| usual.length_m * (area_m2 / usual.area_m2).sqrt());
    let Some(length_m) = organ.length_m.or(by_area_m) else { return (usual, None) };
    if length_m == 0.0 {
        return (usual, Some(Size::default()));
    } else if organ_type.turning == Turning::Never {
        // Needles take their length from their shoot.
        return (usual, Some(Size { area_m2: organ.area_m2.unwrap_or(usual.area_m2), ..usual }));
    }
    let mesher = &organ_type.mesher;
    let by_area_m = organ
        .area_m2
        .filter(|_| mesher.jointed().is_some())
        .map(|own| own / mesher.blade_area_m2(length_m, 1.0));
    let width_m = by_area_m.or(organ.radius_m.map(|radius_m| 2.0 * radius_m));
    let width_share = width_m.map_or(usual.width_m / usual.length_m, |width_m| width_m / length_m);
    let at = |length_m: f32| {
        let width_m = width_share * length_m;
        Size { length_m, width_m, area_m2: mesher.blade_area_m2(length_m, width_m), ..usual }
    };
    (at(usual.length_m), Some(at(length_m)))
}
