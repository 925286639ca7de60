//! What is in view, and what the user points at in it.

use std::sync::Arc;

use crownshy_base::maths::{sin, tan};
use crownshy_sim::{
    giving_way::{Encounter, Fixture},
    run::Organ,
};
use crownshy_space::geometry::{Pose, Shape};
use crownshy_studies::imaging::framing::{FIELD_OF_VIEW_RAD, STEEPEST_CUT_DEG};
use glam::{Quat, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::{Session, Tab};
use crate::viewer::painting::{Picture, looks::Drawing};

/// Copies of a small tile reach about this far to each side.
const COPIES_REACH_M: f32 = 1.0;
/// A field that fills the view has at most so many vertices, with low graphics and without, and so many plants.
const FIELD_VERTICES: [f32; 2] = [3e6, 12e6];
const FIELD_PLANTS: f32 = 2000.0;

type Placed = (Arc<Shape>, Pose);

/// The camera. Places in its view count from the middle, up and to the right, in heights of the view.
#[derive(Clone, Copy)]
pub(in crate::viewer) struct Eye {
    pub position_m: Vec3,
    pub rotation: Quat,
    /// From what it aims at.
    pub distance_m: f32,
    /// The view's width over its height.
    pub aspect: f32,
}

impl Default for Eye {
    fn default() -> Self {
        Self { position_m: Vec3::new(0.0, 0.5, 3.0), rotation: Quat::IDENTITY, distance_m: 3.0, aspect: 1.5 }
    }
}

impl Eye {
    /// The view's height at a depth of 1.
    pub fn spread() -> f32 {
        2.0 * tan(0.5 * FIELD_OF_VIEW_RAD)
    }

    /// The level way towards it, unless it is too high for a cut in the soil.
    pub fn cut_facing(&self) -> Option<Vec3> {
        let back = self.rotation * Vec3::Z;
        (back.y < sin(STEEPEST_CUT_DEG.to_radians())).then(|| (self.rotation * Vec3::X).cross(Vec3::Y))
    }

    pub fn direction(&self, place: Vec2) -> Vec3 {
        self.rotation * (place * Self::spread()).extend(-1.0).normalize()
    }

    pub fn place_of(&self, point_m: Vec3) -> Option<Vec2> {
        let seen_m = self.rotation.inverse() * (point_m - self.position_m);
        (seen_m.z < 0.0).then(|| seen_m.xy() / (-seen_m.z * Self::spread()))
    }

    /// Where a line of sight meets a plane, to the centimetre.
    pub fn meeting_m(&self, direction: Vec3, (through_m, normal): (Vec3, Vec3)) -> Option<Vec3> {
        let distance_m = (through_m - self.position_m).dot(normal) / direction.dot(normal);
        let is_near = (0.0..10.0 * self.distance_m).contains(&distance_m);
        is_near.then(|| ((self.position_m + direction * distance_m) * 100.0).round() / 100.0 + 0.0)
    }
}

impl Session {
    pub fn selection(&self) -> Option<&Organ> {
        self.plants_on_show()?.frame().organ(self.selected_organ?)
    }

    pub fn encounter(&self) -> Option<&Encounter> {
        self.plants_on_show().filter(|_| self.tab == Tab::Method)?.frame().encounters.get(self.step)
    }

    /// An organ that another has met. In an endless field that was its nearest copy.
    pub fn met_by(&self, organ: u32, met: Option<u32>) -> Option<Placed> {
        let picture = self.plants_on_show()?;
        let drawn = |id: u32| picture.frame().organ(id)?.drawn.as_ref();
        let (shape, pose) = drawn(met?)?;
        let offset_m = drawn(organ).map_or(Vec2::ZERO, |ours| (ours.1.position - pose.position).xz());
        let shift_m = picture
            .request
            .scene
            .period_m
            .map_or(Vec2::ZERO, |period_m| (offset_m / period_m).round() * period_m);
        Some((
            shape.clone(),
            Pose { position: pose.position + Vec3A::new(shift_m.x, 0.0, shift_m.y), ..*pose },
        ))
    }

    /// The obstacle that was met in the encounter on show, and the piece of it.
    pub fn obstacle_met(&self) -> Option<(usize, Placed)> {
        let (Fixture::Obstacle(bounds), picture) = (self.encounter()?.fixture?, self.plants_on_show()?)
        else {
            return None;
        };
        let obstacles = &picture.request.scene.on_day(picture.frame().figures.day).obstacles;
        let (obstacle, shape, pose) = obstacles.surfaces.piece(&bounds)?;
        Some((obstacle as usize, (shape, pose)))
    }

    /// Of the encounter on show: what was met, the pose that was wanted, and the pose that was taken.
    pub fn encounter_poses(&self) -> Option<[Option<Placed>; 3]> {
        let encounter = self.encounter()?;
        let taken =
            self.plants_on_show()?.frame().organ(encounter.organ).and_then(|organ| organ.drawn.clone());
        let met = self.met_by(encounter.organ, encounter.met).or_else(|| Some(self.obstacle_met()?.1));
        Some([met, encounter.wanted.clone(), taken])
    }

    pub fn drawings(&self) -> &[Arc<Drawing>] {
        match &self.model {
            Some(model) => {
                model.picture.as_ref().map_or(&[], |picture| std::slice::from_ref(&picture.drawing))
            }
            None => self.run.picture.as_ref().map_or(&[], |picture| &picture.drawings),
        }
    }

    /// How far from the middle copies of a picture's tile are drawn.
    pub fn copies_reach_m(&self, picture: &Picture) -> f32 {
        match picture.request.scene.period_m {
            Some(period_m) if self.fills_view => {
                let vertices = FIELD_VERTICES[usize::from(!self.preferences.low_graphics)];
                let tiles = (vertices / picture.vertices.max(1) as f32)
                    .min(FIELD_PLANTS / picture.frame().plants.len() as f32);
                // In half metres, so that the copies are seldom laid anew.
                (2.0 * (tiles * period_m.element_product() / std::f32::consts::PI).sqrt()).ceil() / 2.0
            }
            Some(_) if self.copies => COPIES_REACH_M,
            _ => 0.0,
        }
    }

    /// Where to draw a picture's tile: in its own place, and around it if copies are on.
    pub fn tile_shifts_m(&self, picture: Option<&Arc<Picture>>) -> Vec<Vec3> {
        let tile = picture
            .and_then(|picture| picture.request.scene.period_m.zip(Some(self.copies_reach_m(picture))));
        let Some((period_m, reach_m)) = tile.filter(|tile| tile.1 > 0.0) else { return vec![Vec3::ZERO] };
        let most = Vec2::splat(if self.fills_view { 100.0 } else { 10.0 });
        let reach = (reach_m / period_m).round().clamp(Vec2::ONE, most).as_ivec2();
        let tiles = (-reach.x..=reach.x)
            .flat_map(|i| (-reach.y..=reach.y).map(move |k| Vec2::new(i as f32, k as f32) * period_m));
        let is_drawn = |shift_m: &Vec2| {
            !self.fills_view || (shift_m.abs() - period_m).max(Vec2::ZERO).length() < reach_m
        };
        tiles.filter(is_drawn).map(|shift_m| Vec3::new(shift_m.x, 0.0, shift_m.y)).collect()
    }

    /// Chooses what lies on a line of sight, or an organ within `reach_rad` of it, or else a spot on the ground.
    pub fn pick(&mut self, direction: Vec3, reach_rad: f32) {
        let (Some(picture), eye_m) = (self.plants_on_show().cloned(), self.eye.position_m) else { return };
        let spot_m = self.eye.meeting_m(direction, (Vec3::ZERO, Vec3::Y)).map(|spot_m| spot_m.xz());
        if self.draft.as_ref().is_some_and(|draft| draft.place_m().is_some()) {
            return spot_m.into_iter().for_each(|spot_m| self.move_draft(spot_m));
        }
        let (frame, bounds) = (picture.frame(), picture.bounds);
        let far_m = eye_m
            + direction
                * (eye_m.length()
                    + 2.0 * self.bounds().unwrap_or(bounds).size().length()
                    + bounds.centre().length());
        let lines = Vec::from_iter(
            self.tile_shifts_m(Some(&picture))
                .into_iter()
                .map(|shift_m| [eye_m, far_m].map(|end_m| Vec3A::from(end_m - shift_m))),
        );
        let least = |measure: &dyn Fn(Vec3A, Vec3A) -> Option<(u32, f32)>| {
            let near = lines
                .iter()
                .filter(|line| bounds.inflated(reach_rad * self.eye.distance_m).meets_line(line[0], line[1]));
            near.filter_map(|line| measure(line[0], line[1])).min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let is_seen = |hit: &(&Organ, f32)| picture.is_cut_away || !hit.0.kind.lives_below_ground();
        let hit =
            least(&|from, to| frame.first_on_line(from, to).filter(is_seen).map(|hit| (hit.0.id, hit.1)));
        let obstacles = &picture.request.scene.on_day(frame.figures.day).obstacles;
        let obstacle = obstacles
            .first_on_line(eye_m.into(), far_m.into())
            .filter(|_| hit.is_none() && self.tab == Tab::Work);
        if let Some((obstacle, _)) = obstacle {
            return self.open_item("obstacles", obstacle);
        }
        self.selected_organ = hit
            .or_else(|| {
                least(&|from, to| {
                    frame.nearest_to_line(from, to, reach_rad).filter(is_seen).map(|hit| (hit.0.id, hit.1))
                })
            })
            .map(|hit| hit.0);
        if self.selected_organ.is_some() {
            self.draft = None;
            self.show_tab(Tab::Inspect);
        } else {
            self.spot_m = spot_m.unwrap_or(self.spot_m);
        }
    }
}
