//! A day's requests: which transactions are tried, and in what order.

use std::sync::Arc;

use crownshy_config::Collisions;
use crownshy_space::{collision::Body, geometry::Shape};
use glam::Vec3;
use rayon::prelude::*;

use super::{
    Concession, Encounter, Solver, cache::CachedOrgan, conflict::Remedies, contacts::Blocker,
    transaction::Change,
};
use crate::plant::{Form, OrganId, Purpose, Sleep};

/// The share of its expansion that an organ tries last, once it has given up turning as well.
const SHORTENED_SHARE: f32 = 0.35;
/// A sleep ends after so long anyway, since a way round the blocker may have opened.
const GROWING_SLEEP_DAYS: u32 = 3;
const GROWN_SLEEP_DAYS: u32 = 8;
/// A bend relaxes by one step every few days, from a few days after it was last needed.
const RELAX_STEP_RAD: f32 = 3.0_f32.to_radians();
const RELAX_EVERY_DAYS: u32 = 4;

/// An organ's new form, which the solver grants whole, in part or not at all.
pub struct Request {
    pub id: OrganId,
    pub shoot: OrganId,
    pub purpose: Purpose,
    pub form: Form,
    /// How much of it came true, from 0 to 1, once it has been tried.
    pub granted_share: Option<f32>,
}

impl CachedOrgan {
    /// Notes how it stands as a day begins.
    fn wake(&mut self, day: u32, body: Option<&Body>, has_obstacles: bool) {
        let before = self.contact;
        if let Some(body) = body {
            if has_obstacles {
                self.dawn_points = body.points().collect();
            }
            self.dawn_flex = self.form.flex;
            let before_rad = self.contact.dawn_bend_rad.replace(self.form.bend_rad);
            let turn_rad = self.form.bend_rad - before_rad.unwrap_or(self.form.bend_rad);
            if turn_rad != Vec3::ZERO || self.contact.bent_day + 1 < day {
                self.contact.last_turn_rad = turn_rad;
            }
        }
        self.is_stirred = self.contact != before || self.contact.last_turn_rad != Vec3::ZERO;
    }
}

impl Solver {
    /// Grants what it can of each plant's requests, which are in order of shoot and then of organ.
    pub(crate) fn grow_day(&mut self, day: u32, requests: &mut [Vec<Request>]) -> Vec<Encounter> {
        self.day = day;
        let (space, has_obstacles) = (&self.space, !self.obstacles.surfaces.is_empty());
        self.organs.groups.par_iter_mut().with_min_len(32).for_each(|organs| {
            for organ in organs.iter_mut().filter(|organ| organ.is_stirred) {
                organ.wake(day, space.body(organ.id), has_obstacles);
            }
        });
        // A plant that has been pulled up must not count, since a rebuilt cache would not know of it.
        let stands = |plant: &(u32, &Vec<CachedOrgan>)| {
            plant
                .1
                .first()
                .is_some_and(|base| self.body(base.id).is_some() || !requests[plant.0 as usize].is_empty())
        };
        let plants: Vec<u32> = (0..).zip(&self.organs.groups).filter(stands).map(|plant| plant.0).collect();
        let tasks = (0..).zip(requests).filter(|(plant, _)| plants.binary_search(plant).is_ok()).collect();
        // The cuts go by the plants' boxes, which must not remember what has fallen.
        self.space.refit();
        self.grow_in_plots(&plants, tasks);
        std::mem::take(&mut self.encounters)
    }

    /// Returns whether it finished. If a fence is in the way, the rest is left for a wider plot.
    pub(super) fn grow_plant(&mut self, plant: u32, requests: &mut [Request]) -> bool {
        self.transaction.failures.clear();
        (self.transaction.stuck, self.transaction.met_fence) = (None, false);
        for shoot in requests.chunk_by_mut(|a, b| a.shoot == b.shoot) {
            self.grow_together(shoot);
            for request in shoot.iter_mut().filter(|request| request.granted_share.is_none()) {
                request.granted_share = self.grow_alone(request);
                if request.granted_share.is_none() {
                    return false;
                }
            }
        }
        self.relax_bends(plant);
        true
    }

    /// Most of a shoot's day fits in one transaction, which tests each organ once.
    fn grow_together(&mut self, shoot: &mut [Request]) {
        let is_easy = |request: &&mut Request| {
            let contact = &self.organ(request.id).contact;
            let held_back_day = contact.shortened_day.max(contact.waited_day);
            let was_held_back = held_back_day > 0 && held_back_day + 1 >= self.day;
            self.policy == Collisions::Off
                || (request.purpose != Purpose::Settle && !was_held_back && contact.sleep.is_none())
        };
        let easy: Vec<&mut Request> =
            shoot.iter_mut().filter(|request| request.granted_share.is_none()).filter(is_easy).collect();
        let changes: Vec<Change> = easy.iter().map(|request| self.change(request)).collect();
        // Where a stem cannot push it would bend, for life, and that is kept as a last resort.
        let remedies = if self.policy == Collisions::StemsPush { Remedies::Persist } else { Remedies::Dodge };
        if changes.len() > 1 && self.attempt(&changes, remedies) {
            for request in easy {
                request.granted_share = self.body(request.id).map(|_| 1.0);
            }
        }
    }

    /// `None` if the request might come true but for a fence.
    fn grow_alone(&mut self, request: &Request) -> Option<f32> {
        let id = request.id;
        let (mut share, mut met, mut fixture, mut wanted) =
            (0.0, self.organ(id).contact.gave_way_to, None, None);
        if let Some(seat) = self.seat_frame(id).filter(|_| !self.is_asleep(id)) {
            // One that is woken early has lately tried everything.
            let until_day =
                self.organ(id).contact.sleep.map(|sleep| sleep.until_day).filter(|&day| day > self.day);
            let remedies = match (request.purpose, until_day) {
                (Purpose::Settle, _) => Remedies::None,
                (_, Some(_)) => Remedies::Insist,
                (_, None) => Remedies::Persist,
            };
            let changes = [self.change(request)];
            self.transaction.met_fence = false;
            if self.attempt(&changes, remedies)
                || !self.transaction.met_fence
                    && remedies == Remedies::Persist
                    && self.slide(&changes[0], request.purpose)
            {
                self.organ_mut(id).contact.sleep = None;
                return Some(1.0);
            } else if self.transaction.met_fence {
                return None;
            }
            let [Change { form, shape, .. }] = changes;
            let blocker = self.transaction.last_blocker;
            (met, fixture) = (blocker.and_then(Blocker::organ), blocker.and_then(Blocker::fixture));
            wanted = Some((shape, form.on(&seat)));
            share = self.try_less(request, form);
            self.organ_mut(id).contact.sleep = (share == 0.0).then(|| {
                let sleep = self.sleep_after_failing(request.purpose);
                Sleep { until_day: until_day.unwrap_or(sleep.until_day), ..sleep }
            });
        }
        if request.purpose == Purpose::Expand && share < 1.0 {
            let concession = if share > 0.0 { Concession::Shortened } else { Concession::Waited };
            self.concede(Encounter {
                organ: id,
                joint: id,
                met,
                fixture,
                concession,
                was_pushed: false,
                wanted,
            });
        }
        Some(share)
    }

    fn try_less(&mut self, request: &Request, wanted: Form) -> f32 {
        let Some(&now) = self.form(request.id).filter(|_| request.purpose != Purpose::Settle) else {
            return 0.0;
        };
        let fits = |&share: &f32| {
            let mut form = Form { size: now.size.towards(&wanted.size, share), ..now };
            form.size.arch_rad = now.size.arch_rad;
            if self.organ(request.id).is_stem() {
                form.size.seat_radius_m = now.size.seats_at_m();
            }
            form != wanted
                && self.attempt(
                    &[Change { id: request.id, form, shape: self.shape_of(request.id, &form) }],
                    Remedies::Insist,
                )
        };
        [1.0, SHORTENED_SHARE].into_iter().find(fits).unwrap_or(0.0)
    }

    /// A bend relaxes only if twice the step would be free too. Otherwise leaves would jitter.
    fn relax_bends(&mut self, plant: u32) {
        for index in 0..self.organs.groups[plant as usize].len() {
            let organ = &self.organs.groups[plant as usize][index];
            let (id, days) = (organ.id, || self.day - organ.contact.bent_day);
            if organ.is_stem() || organ.has_fallen || days() == 0 || !days().is_multiple_of(RELAX_EVERY_DAYS)
            {
                continue;
            }
            let Some(&form) = self
                .form(id)
                .filter(|form| form.bend_rad.length() > RELAX_STEP_RAD * 0.1 || !form.flex.is_straight())
            else {
                continue;
            };
            let relaxed = |solver: &Self, steps: f32| {
                let step_rad = form.bend_rad.clamp_length_max(RELAX_STEP_RAD);
                let form = Form {
                    bend_rad: form.bend_rad - step_rad * steps,
                    flex: form.flex.relaxed(RELAX_STEP_RAD * steps),
                    ..form
                };
                Change { id, form, shape: solver.shape_of(id, &form) }
            };
            if self.would_be_free(relaxed(self, 2.0)) {
                self.attempt(&[relaxed(self, 1.0)], Remedies::None);
            }
        }
    }

    /// The request, keeping any bend that the organ has made since it asked. It is meshed only now,
    /// so that the tests find the mesh in the processor's cache, and a field never holds two days' meshes.
    fn change(&self, request: &Request) -> Change {
        let Form { bend_rad, flex, .. } = self.organ(request.id).form;
        let form = Form { bend_rad, flex, ..request.form };
        Change { id: request.id, form, shape: self.shape_of(request.id, &form) }
    }

    pub(super) fn shape_of(&self, id: OrganId, form: &Form) -> Arc<Shape> {
        let organ = self.organ(id);
        match self.body(id) {
            Some(body) if (organ.form.size, organ.form.flex) == (form.size, form.flex) => body.shape.clone(),
            _ => organ.mesher.shape(form),
        }
    }

    fn is_asleep(&self, id: OrganId) -> bool {
        let is_unchanged = |(blocker, revision)| {
            self.organs
                .get(blocker)
                .is_some_and(|organ| !organ.has_fallen && organ.contact.revision == revision)
        };
        self.organ(id)
            .contact
            .sleep
            .is_some_and(|sleep| self.day < sleep.until_day && sleep.blocker.is_none_or(is_unchanged))
    }

    fn sleep_after_failing(&self, purpose: Purpose) -> Sleep {
        let blocker = match self.transaction.last_blocker {
            Some(Blocker::Organ(other)) => Some((other.id, self.organ(other.id).contact.revision)),
            _ => None,
        };
        Sleep {
            until_day: self.day
                + if purpose == Purpose::Expand { GROWING_SLEEP_DAYS } else { GROWN_SLEEP_DAYS },
            blocker,
        }
    }
}
