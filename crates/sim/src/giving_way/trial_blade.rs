//! Trying a blade in other shapes, and finding where along it each is blocked.

use crownshy_space::{
    collision::{Body, CLEARANCE_M, Neighbour, Probe},
    geometry::Pose,
};
use glam::{Vec3A, Vec3Swizzles};

use super::{Solver, bends::MOST_DAILY_BEND_RAD, contacts::joints};
use crate::{
    plant::{Flex, Form, OrganId},
    shapes::BladeMesher,
};

/// A blade as it is being tried. Places along it are shares of its length.
pub(super) struct TrialBlade {
    pub form: Form,
    pub body: Body,
    /// The place of the first contact, and how many things it touches.
    pub contact: Option<(f32, u32)>,
    /// The organs that it touches, and where.
    pub met: Vec<(f32, Neighbour)>,
}

fn along_at(body: &Body, point: Vec3A) -> f32 {
    let local = body.pose.local_point(point);
    let vertices = body.shape.points.iter().zip(&body.topology().uvs);
    vertices
        .min_by(|a, b| a.0.distance_squared(local).total_cmp(&b.0.distance_squared(local)))
        .map_or(0.0, |vertex| vertex.1.y)
}

/// How far up the upper face looks, as the mean over the blade.
fn upward_share(body: &Body) -> f32 {
    let normal: Vec3A = body
        .topology()
        .triangles_of(&body.shape.points)
        .step_by(3)
        .map(|triangle| triangle.scaled_normal())
        .sum();
    (body.pose.rotation * normal.normalize_or_zero()).y
}

impl Solver {
    /// A shown blade as it stands.
    pub(super) fn first_draft(&mut self, id: OrganId) -> Option<TrialBlade> {
        let body = self.body(id)?;
        self.trial(id, (self.organ(id).form, Body::new(body.shape.clone(), body.pose)), &[], |_| true)
    }

    pub(super) fn may_flex(&self, id: OrganId, blade: &BladeMesher, form: &Form) -> bool {
        let turn_rad = |joint| form.flex.joint_rad(joint).distance(self.organ(id).dawn_flex.joint_rad(joint));
        blade.allows(&form.size, &form.flex)
            && (0..Flex::JOINTS).all(|joint| turn_rad(joint) <= MOST_DAILY_BEND_RAD)
    }

    /// `None` if the form would turn a broad blade face down. A long one twists of itself, and has no upper face.
    /// It is `None` too as soon as the contacts that have been found are no longer `bearable`.
    pub(super) fn try_form(
        &mut self,
        id: OrganId,
        seat: &Pose,
        now: &TrialBlade,
        form: Form,
        bearable: impl Fn((f32, u32)) -> bool,
    ) -> Option<TrialBlade> {
        let shape = if form.flex == now.form.flex {
            now.body.shape.clone()
        } else {
            self.organ(id).mesher.shape(&form)
        };
        let body = Body::new(shape, form.on(seat));
        let is_turned_over = |share: f32| share < -0.02 && share < upward_share(&now.body).min(0.0) - 0.02;
        if !self.organ(id).is_long_blade() && is_turned_over(upward_share(&body)) {
            return None;
        }
        self.probe.funnel.trial_poses += 1;
        self.trial(id, (form, body), &now.met, bearable)
    }

    /// Takes the trial if it is free.
    pub(super) fn take_draft(
        &mut self,
        id: OrganId,
        TrialBlade { form, body, contact, .. }: TrialBlade,
    ) -> bool {
        if contact.is_some() {
            return false;
        }
        let (before, size_m) = (self.journal_length(), body.bounds.inflated(CLEARANCE_M).size());
        self.place(id, form, body);
        // In a small tile it can meet its own copy, which has moved with it.
        let meets_itself = self.space.period.is_some_and(|period_m| size_m.xz().cmpge(period_m).any())
            && self.first_blocker(id, |_, other| other.id == id).is_some();
        if meets_itself {
            self.undo_to(before);
        }
        !meets_itself
    }

    /// What it is `likely` to meet is tested first.
    fn trial(
        &mut self,
        id: OrganId,
        (form, body): (Form, Body),
        likely: &[(f32, Neighbour)],
        bearable: impl Fn((f32, u32)) -> bool,
    ) -> Option<TrialBlade> {
        let fixed = self.fixture_met(id, Some(&body)).map(|_| {
            let buried = body.points().zip(&body.topology().uvs).find(|(point, _)| point.y < CLEARANCE_M);
            // Where an obstacle touches is not known, so any joint may be the one to bend.
            buried.map_or(0.5, |(_, uv)| uv.y)
        });
        let (mut met, mut contact) = (Vec::new(), fixed.map(|along| (along, 1)));
        let Self { organs, space, probe, transaction, .. } = self;
        let mut bears = |probe: &mut Probe, neighbour: &Neighbour| {
            if let Some(other) = space.body(neighbour.id)
                && probe.boxes_meet(&space.detection, &body, neighbour)
                && let Some(point) = probe.contact(&space.detection, (id, &body), (neighbour, other), || {
                    joints(organs, (id, &body.pose, &body.bounds), (neighbour, &other.pose))
                })
            {
                let along = along_at(&body, point);
                met.push((along, *neighbour));
                contact = Some(contact.map_or((along, 1), |(first, count)| (first.min(along), count + 1)));
            }
            contact.is_none_or(&bearable)
        };
        if !likely.iter().all(|(_, neighbour)| bears(probe, neighbour)) {
            return None;
        }
        let near = &mut transaction.near;
        space.near(&body.bounds, &mut probe.funnel, near);
        near.retain(|neighbour| {
            neighbour.id != id && likely.iter().all(|known| known.1.rank() != neighbour.rank())
        });
        (near.iter().all(|neighbour| bears(probe, neighbour)) && contact.is_none_or(&bearable))
            .then_some(TrialBlade { form, body, contact, met })
    }
}
