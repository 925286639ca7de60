//! A tendril: a stalk that ends in a coil about the x axis.

use std::{f32::consts::TAU, sync::Arc};

use crownshy_space::geometry::{Pose, Shape, Topology};
use glam::{Quat, Vec3A};

use super::sketch::Sketch;
use crate::plant::Size;

const STALK_PIECES: u8 = 3;
const PIECES_PER_TURN: u8 = 8;
const COIL_PIECES: u8 = 14;
const SIDES: u32 = 3;
/// One turn lies so many of its radii beside the last.
const PITCH_RADII: f32 = 5.0;

#[derive(Debug)]
pub struct TendrilMesher {
    pub topology: Arc<Topology>,
}

/// The stalk is as long as the size is wide, and the coil has its tip's radius.
fn frames(size: &Size) -> impl Iterator<Item = Pose> {
    let stalk = Size { length_m: size.width_m, ..*size };
    let coil = move |piece: u8| {
        let turns = f32::from(piece) / f32::from(PIECES_PER_TURN);
        let (rotation, centre) = (Quat::from_rotation_x(-TAU * turns), Vec3A::NEG_Z * stalk.tip_radius_m);
        let position = centre - rotation * centre + Vec3A::X * (PITCH_RADII * stalk.radius_m * turns);
        stalk.frame_at(1.0).then(Pose { rotation, position })
    };
    (0..=STALK_PIECES)
        .map(move |piece| stalk.frame_at(f32::from(piece) / f32::from(STALK_PIECES)))
        .chain((1..=COIL_PIECES).map(coil))
}

impl TendrilMesher {
    pub(crate) fn new() -> Self {
        let rings = (0..STALK_PIECES + COIL_PIECES + 3).map(|ring| (Vec3A::Y * f32::from(ring), 0.1, 0.5));
        let mut tube = Sketch::default();
        tube.solid(Vec3A::Y, SIDES, 0.0, &rings.collect::<Vec<_>>());
        Self { topology: tube.topology(true).into() }
    }

    pub fn shape(&self, size: &Size) -> Shape {
        let mut points = vec![Vec3A::ZERO];
        let mut tip = Vec3A::ZERO;
        for frame in frames(size) {
            let corner =
                |side: u32| frame.point(super::sketch::outward(side as f32 / SIDES as f32) * size.radius_m);
            points.extend((0..SIDES).map(corner));
            tip = frame.point(Vec3A::Y * size.radius_m);
        }
        points.push(tip);
        Shape::new(points, self.topology.clone())
    }
}
