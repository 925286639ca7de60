//! The turns that the key-point table proposes for a joint: the least that clear all that it has met so far.

use crownshy_space::{
    collision::{CLEARANCE_M, KeyBlock, KeyPoint, Movers, Neighbour, Room, Space},
    geometry::{Aabb, Pose},
};
use glam::{Affine3A, Quat, Vec3};

use super::bends::{RAISE, Reach, SLANTS, SWING, TWIST};

/// Leaves lie in layers, so raising or lowering finds room most often.
const AXES: [Vec3; 5] = [RAISE, SWING, SLANTS[0], SLANTS[1], TWIST];

/// A turn is good enough if it costs less than this for each axis that has been looked about.
const GOOD_COST_RAD: f32 = 10.0_f32.to_radians();
/// What it adds to a turn's cost that some tip would have to dodge after it.
const CROWDED_COST_RAD: f32 = 8.0_f32.to_radians();
/// The least turn about an axis from which the contact can be seen, and about one from which it cannot.
const LEAST_TURN_RAD: f32 = 1.0_f32.to_radians();
const LEAST_UNSEEN_TURN_RAD: f32 = 14.0_f32.to_radians();
/// A turn that was proposed rules out those before it, and this share of the reach beyond.
const SPENT_SHARE: f32 = 0.2;

pub(super) struct Proposals {
    pivot_from_world: Affine3A,
    reach: Reach,
    least_cell_m: f32,
    /// In the frame of the pivot: those that must come free, and the rest.
    moving_points: [Vec<KeyPoint>; 2],
    /// The same in blocks, once the first room is needed.
    movers: Movers,
    /// Holds all that the movers can reach.
    pub region: Aabb,
    /// The key points of each thing that has been met, in the frame of the pivot.
    met: Vec<Vec<KeyBlock>>,
    known: Vec<Neighbour>,
    /// For as many of the axes as have been looked about.
    rooms: Vec<Room>,
    has_ground: bool,
}

impl Proposals {
    /// `least_cell_m` should be about the spacing of the movers' key points.
    pub fn new(pivot: &Pose, reach: Reach, least_cell_m: f32) -> Self {
        let pivot_from_world = pivot.local_pose(&Pose::IDENTITY).affine();
        Self {
            pivot_from_world,
            reach,
            least_cell_m,
            moving_points: [Vec::with_capacity(64), Vec::new()],
            movers: Movers::default(),
            region: Aabb::EMPTY,
            met: Vec::new(),
            known: Vec::new(),
            rooms: Vec::with_capacity(AXES.len()),
            has_ground: false,
        }
    }

    #[inline]
    pub fn add_mover(&mut self, point: KeyPoint, must_come_free: bool) {
        let local = self.pivot_from_world.transform_point3a(point.position());
        self.region = self.region.union(
            Aabb::around([point.position()])
                .inflated(local.length() * self.reach.most_rad + point.radius_m()),
        );
        self.moving_points[usize::from(!must_come_free)].push(KeyPoint::new(local, point.radius_m()));
    }

    /// Reads from the table what a neighbour has in the layers that the movers can reach.
    pub fn meet(&mut self, space: &Space, neighbour: &Neighbour) {
        let is_known =
            self.known.iter().any(|known| (known.id, known.shift) == (neighbour.id, neighbour.shift));
        let Some(body) = space.body(neighbour.id).filter(|_| !is_known) else { return };
        let (heights_m, mut in_reach) =
            (self.region.min.y..self.region.max.y, Vec::with_capacity(body.shape.points.len()));
        body.for_each_key_point(|point| {
            if heights_m.contains(&point.position().y) {
                let local = self.pivot_from_world.transform_point3a(point.position() + neighbour.shift);
                in_reach.push(KeyPoint::new(local, point.radius_m()));
            }
        });
        self.known.push(*neighbour);
        self.add(&in_reach);
    }

    /// The ground is a neighbour whose key points lie under the movers, from its surface down.
    pub fn meet_ground(&mut self) {
        if self.region.min.y < 0.0 && !std::mem::replace(&mut self.has_ground, true) {
            let (world_from_pivot, mut points) = (self.pivot_from_world.inverse(), Vec::new());
            for local in self.moving_points.iter().flatten().map(|point| point.position()) {
                let (point, depth_m) =
                    (world_from_pivot.transform_point3a(local), local.length() * self.reach.most_rad);
                let under = |share: f32| {
                    KeyPoint::new(self.pivot_from_world.transform_point3a(point.with_y(share * depth_m)), 0.0)
                };
                points.extend([0.0, -0.3, -0.6].into_iter().filter(|_| point.y < depth_m).map(under));
            }
            self.add(&points);
        }
    }

    fn add(&mut self, points: &[KeyPoint]) {
        let points: Vec<KeyBlock> = KeyBlock::all_of(points).collect();
        self.rooms.iter_mut().for_each(|room| _ = room.add(&points, CLEARANCE_M));
        self.met.push(points);
    }

    /// `judge` says what a turn would make of the joint and what it costs on top of its size, in
    /// radians, or rules it out. One more axis is looked about only while no turn so far is a good one.
    pub fn next<T>(&mut self, judge: impl Fn(Quat) -> Option<(T, f32)>) -> Option<T> {
        if self.rooms.is_empty() {
            self.movers = self.moving_points.each_ref().map(|points| KeyBlock::all_of(points).collect());
        }
        let mut best: Option<(f32, usize, f32, T)> = None;
        for (index, axis) in AXES.into_iter().enumerate() {
            if index == self.rooms.len() {
                if best.as_ref().is_some_and(|best| best.0 < GOOD_COST_RAD * index as f32) {
                    break;
                }
                let mut room = Room::new(&self.movers, axis, self.reach.most_rad, self.least_cell_m);
                let is_seen =
                    self.met.iter().fold(false, |is_seen, points| room.add(points, CLEARANCE_M) | is_seen);
                let least_rad = if is_seen { LEAST_TURN_RAD } else { LEAST_UNSEEN_TURN_RAD };
                room.block(-least_rad, least_rad);
                self.rooms.push(room);
            }
            for is_positive in [true, false] {
                let [uncrowded_rad, free_rad] =
                    self.rooms[index].least_turns_rad(is_positive, self.reach.margin_rad);
                for (angle_rad, cost_rad) in
                    [(uncrowded_rad, 0.0), (free_rad.filter(|_| free_rad != uncrowded_rad), CROWDED_COST_RAD)]
                {
                    let Some(angle_rad) = angle_rad else { continue };
                    let cost_rad = cost_rad + angle_rad.abs();
                    if best.as_ref().is_none_or(|best| cost_rad < best.0)
                        && let Some((outcome, extra_rad)) = judge(Quat::from_axis_angle(axis, angle_rad))
                        && best.as_ref().is_none_or(|best| cost_rad + extra_rad < best.0)
                    {
                        best = Some((cost_rad + extra_rad, index, angle_rad, outcome));
                    }
                }
            }
        }
        let (_, index, angle_rad, outcome) = best?;
        let spent_rad = angle_rad + (SPENT_SHARE * self.reach.most_rad).copysign(angle_rad);
        self.rooms[index].block(spent_rad.min(0.0), spent_rad.max(0.0));
        Some(outcome)
    }
}
