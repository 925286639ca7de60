//! A measured plant's roots: those that were traced, or else those that its species has at its age.

use glam::Vec3A;

use super::{Architecture, Builder};
use crate::{
    physiology::{
        organ_types::ROOT,
        organogenesis::{
            Footing, Node, Primordium,
            root::{START_DEPTH_M, tip},
        },
    },
    plant::{Clock, Key, RootTip, Seat, Size, Time},
};

impl Builder<'_, '_> {
    /// Returns the mass of the fine roots that go with the shoot, besides those that are drawn.
    pub(super) fn add_roots(&mut self, traced: &Architecture, shoot_g: f64) -> f64 {
        let species = &self.maker.plant.species;
        let (seedling, adult) =
            (species.assimilation.seedling_root_share, species.assimilation.adult_root_share);
        let share = if species.is_perennial() { adult } else { seedling.midpoint(adult) };
        let due_g = shoot_g * share / (1.0 - share);
        self.add_traced(traced);
        self.posed.measured_organs.end = self.posed.forms.len();
        // The roots of a root crop stand on its storage organs, which it forms first.
        if let Some(rootable_m) =
            self.specimen.rootable_m.filter(|_| traced.organs.is_empty() && species.storage.is_none())
        {
            self.add_usual(rootable_m, species.roots.drawn_share * due_g);
        }
        (due_g - self.mass_g(|organ| organ.kind.takes_up_water())).max(0.0)
    }

    fn add_traced(&mut self, traced: &Architecture) {
        let (plant, now_cd, base) = (self.maker.plant, self.clock.thermal.now_cd, self.maker.first_id);
        let (roots, mut ids) = (&plant.species.roots, vec![base; traced.organs.len()]);
        let born_cd = now_cd - roots.established_cd.max(2.0 * roots.segment_cd);
        for (number, axis) in (0..).zip(&traced.axes) {
            let (first, lineage) =
                (&traced.organs[axis[0]], plant.lineage.child(Key::Root, u32::MAX - number));
            let axes = match first.axis_order {
                0 => roots.primary.clone(),
                1 if roots.seminal.count > 0 => roots.seminal.clone(),
                1 => roots.crown.clone(),
                _ => self.maker.lateral_axes(0.0, roots.laterals.radius_m, lineage),
            };
            let (shoot, mut length_m, mut radius_m) = (self.maker.next_id(), 0.0, axes.radius_m);
            for (rank, &index) in (0..).zip(axis) {
                let (organ, own) = (&traced.organs[index], lineage.child(Key::Node, rank));
                let usual = Primordium {
                    seat: organ
                        .parent
                        .map_or(Seat::Ground(plant.position_m - Vec3A::Y * START_DEPTH_M), |_| Seat::Tip),
                    full_size: Size { length_m: roots.segment_m, radius_m, ..Size::default() },
                    ..Primordium::terminal(ROOT, organ.parent.map_or(base, |parent| ids[parent]), own)
                };
                ids[index] = self.add_organ(
                    organ,
                    Node { shoot, axis_order: first.axis_order, rank, size_rank: 0, born_cd },
                    usual,
                );
                let size = self.standing(Some(ids[index])).1;
                (length_m, radius_m) = (length_m + size.length_m, size.radius_m);
            }
            // It grows on to its species' length, and no thicker than it ends.
            let usual = tip(lineage, (ids[axis[axis.len() - 1]], Seat::Tip), &axes, roots, now_cd);
            let (rank, left) =
                (axis.len() as u32, ((axes.length_m - length_m) / usual.segment_m).round() as u32);
            let own = RootTip {
                axis: Some(shoot),
                order: first.axis_order,
                rank: rank.max(2),
                segments: rank.max(2) + left,
                radius_m: usual.radius_m.min(radius_m),
                ..usual
            };
            self.meristems.root_tips.extend((left > 0).then_some(own));
        }
        if let Some(&crown) = ids.first() {
            let basal = traced.axes.iter().filter(|axis| traced.organs[axis[0]].axis_order == 1).count();
            let tips = self.maker.basal_tips(crown, self.maker.plant.emergence_cd);
            self.meristems.root_tips.extend(tips.into_iter().skip(basal));
            self.meristems.rooted_cd = Some(born_cd);
        }
    }

    /// The species' tips grow for as long as the plant has, and their segments share a mass.
    fn add_usual(&mut self, rootable_m: f32, mass_g: f64) {
        let (plant, first) = (self.maker.plant, self.posed.forms.len());
        let mut clock =
            Clock { thermal: Time { now_cd: plant.emergence_cd, today_cd: 0.0 }, ..Clock::default() };
        self.maker.start_roots((self.maker.first_id, None), self.meristems, &clock, rootable_m);
        loop {
            for organ in &mut self.maker.formed[self.posed.forms.len()..] {
                (organ.expansion.clock_cd, organ.mass.expanded_g) =
                    (plant.species.roots.segment_cd, organ.expansion.full_g);
            }
            self.pose_the_rest();
            clock.thermal.now_cd += plant.species.roots.segment_cd;
            if clock.thermal.now_cd > self.clock.thermal.now_cd || self.meristems.root_tips.is_empty() {
                break;
            }
            let (posed, first_id) = (&self.posed, self.maker.first_id);
            self.maker.grow_root_tips(self.meristems, &clock, rootable_m, |id| {
                let index = (id - first_id) as usize;
                Footing::Grown(posed.poses[index], posed.forms[index].unwrap_or_default().size)
            });
        }
        let fed_share = (mass_g / self.mass_g(|organ| organ.kind.takes_up_water())).min(1.0);
        for organ in &mut self.maker.formed[first..] {
            organ.mass.shortfall_g = organ.mass.expanded_g * (1.0 - fed_share);
            organ.mass.expanded_g *= fed_share;
        }
        self.posed.forms.truncate(first);
        self.posed.poses.truncate(first);
        self.pose_the_rest();
    }
}
