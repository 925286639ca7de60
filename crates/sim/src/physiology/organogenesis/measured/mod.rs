//! A measured plant becomes organs of its species. The file gives sizes and directions, and the species all the rest.

mod age;
mod appendage;
mod axes;
mod organ;
mod roots;
mod shoot;

use std::ops::Range;

use axes::Architecture;
use crownshy_config::Measured;
use crownshy_space::geometry::Pose;
use glam::{Quat, Vec3, Vec3A};

use super::Organogenesis;
use crate::{
    physiology::{
        allometry::Growth,
        course::Course,
        organ_types::Sag,
        phenology::Conditions,
        posture::{Load, Stance, internode_sag_rad},
    },
    plant::{Clock, Form, Identity, Meristems, OrganId, Pools, Seat, Size},
};

/// An annual's reserve is taken to be this full, and a tree's wholly. It is our own estimate.
const ANNUAL_RESERVE_SHARE: f64 = 0.5;

/// A measured plant, and where it is set out.
pub(crate) struct Specimen<'a> {
    pub measured: &'a Measured,
    /// Its number in its planting.
    pub number: usize,
    pub scene_from_compass: Quat,
    /// `None` without a soil.
    pub rootable_m: Option<f32>,
}

/// How the organs would stand if none were in another's way, in order of birth.
#[derive(Default)]
pub(crate) struct Posed {
    /// `None` for one in its bud.
    pub forms: Vec<Option<Form>>,
    poses: Vec<Pose>,
    /// Those that come from the files. The species has added the rest.
    pub measured_organs: Range<usize>,
    /// So many have a stated mass that cannot go with their size.
    pub unfit_masses: usize,
}

struct Builder<'a, 'b> {
    maker: &'a mut Organogenesis<'b>,
    specimen: &'a Specimen<'a>,
    clock: &'a mut Clock,
    meristems: &'a mut Meristems,
    posed: Posed,
}

impl Organogenesis<'_> {
    /// Forms the whole plant, and sets its clock, its buds and its reserve to go with it. Its mass counts as supplied.
    pub fn add_measured(
        &mut self,
        specimen: &Specimen,
        today: &Conditions,
        (clock, meristems, pools): (&mut Clock, &mut Meristems, &mut Pools),
    ) -> Posed {
        let [shoot, roots] = specimen.measured.plant(specimen.number);
        if shoot.len() + roots.len() >= self.most_organs {
            self.most_organs = 0;
            meristems.apices.clear();
            return Posed::default();
        }
        let mut builder = Builder { maker: self, specimen, clock, meristems, posed: Posed::default() };
        let shoot = Architecture::of(shoot);
        let idle_cd = builder.set_clock(&shoot, today);
        builder.add_shoot(&shoot, idle_cd);
        builder.count_sag_as_done();
        let shoot_g = builder.mass_g(|_| true);
        let fine_roots_g = builder.add_roots(&Architecture::of(roots), shoot_g);

        let species = &builder.maker.plant.species;
        let full_share = if species.is_perennial() { 1.0 } else { ANNUAL_RESERVE_SHARE };
        let vegetative_g = builder.mass_g(|organ| organ.kind.is_stem() || organ.kind.is_foliar());
        // Its seed has gone into its shoot.
        let spent_g = pools.reserve_g.min(shoot_g);
        let reserve_g = full_share * species.assimilation.reserve_limit_share * vegetative_g - spent_g;
        pools.reserve_g += reserve_g;
        pools.root_g += fine_roots_g;
        pools.supplied_g += builder.mass_g(|_| true) + reserve_g + fine_roots_g;
        builder.posed
    }
}

impl Builder<'_, '_> {
    fn index(&self, id: OrganId) -> usize {
        (id - self.maker.first_id) as usize
    }

    fn mass_g(&self, counts: impl Fn(&Identity) -> bool) -> f64 {
        self.maker.formed.iter().filter(|own| counts(&own.identity)).map(|own| own.mass.total_g()).sum()
    }

    fn standing(&self, id: Option<OrganId>) -> (Pose, Size) {
        let own = |index: usize| (self.posed.poses[index], self.posed.forms[index].unwrap_or_default().size);
        id.map_or((Pose::IDENTITY, Size::default()), |id| own(self.index(id)))
    }

    /// The form that the species gives the first organ that has none yet, and the frame of its seat.
    fn usual_form(&self) -> (Form, Pose) {
        let (organ, species) = (&self.maker.formed[self.posed.forms.len()], &*self.maker.plant.species);
        let (organ_type, (pose, parent)) =
            (&self.maker.types[organ.identity.organ_type], self.standing(organ.parent));
        let (seat, bloom, course) =
            (organ.seat.frame(&pose, &parent), self.clock.bloom(species), Course::Free);
        let (expansion, mass) = (&organ.expansion, &organ.mass);
        let grown_share = (expansion.clock_cd / organ_type.sink.duration_cd) as f32;
        let size = organ_type.morphology.size(&Growth {
            species,
            expansion,
            mass,
            grown_share,
            bloom,
            now: None,
            parent,
            course,
        });
        let rest = organ_type.morphology.rest(&Stance {
            organ: &organ.identity,
            species,
            seat,
            grown_share,
            is_terminal: matches!(organ.seat, Seat::Tip),
            bloom,
            towards_light: Vec3::Y,
            droop_rad: 0.0,
            course,
        });
        (Form { size, rest, ..Form::default() }, seat)
    }

    fn pose(&mut self, form: Form, seat: &Pose) {
        let organ = &mut self.maker.formed[self.posed.forms.len()];
        let duration_cd = self.maker.types[organ.identity.organ_type].sink.duration_cd;
        organ.ageing.grown_share = (organ.expansion.clock_cd / duration_cd).min(1.0) as f32;
        let is_shown =
            form.size.length_m > 0.0 && (organ.identity.kind.is_stalk() || organ.mass.total_g() > 0.0);
        self.posed.forms.push(is_shown.then_some(form));
        self.posed.poses.push(form.on(seat));
    }

    /// For organs that the species has formed.
    fn pose_the_rest(&mut self) {
        while self.posed.forms.len() < self.maker.formed.len() {
            let (form, seat) = self.usual_form();
            self.pose(form, &seat);
        }
    }

    /// The plant was measured under its own weight, and so must not sag by that again.
    fn count_sag_as_done(&mut self) {
        let mut loads = vec![Load::default(); self.posed.forms.len()];
        for index in (0..loads.len()).rev() {
            let (organ, pose) = (&self.maker.formed[index], self.posed.poses[index]);
            let (organ_type, parent) =
                (&self.maker.types[organ.identity.organ_type], organ.parent.map(|id| self.index(id)));
            let Some(form) = &mut self.posed.forms[index] else { continue };
            let fresh_g = organ.mass.total_g() as f32 * organ_type.fresh_factor;
            loads[index].mass_g += fresh_g;
            loads[index].moment_g_m += pose.point(Vec3A::Y * 0.5 * form.size.length_m) * fresh_g;
            let load = loads[index];
            if let Some(parent) = parent {
                loads[parent].mass_g += load.mass_g;
                loads[parent].moment_g_m += load.moment_g_m;
            }
            if matches!(organ_type.sag, Some(Sag::Leans)) {
                form.sag_rad = pose.rotation.inverse()
                    * internode_sag_rad(&form.size, pose.position, &load, &self.maker.plant.species);
                form.rest *= Quat::from_scaled_axis(-form.sag_rad);
            }
        }
    }
}
