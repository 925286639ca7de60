//! Many small leaves as one blade, so that a tree stays cheap: the needles of a shoot, or a leafy twig.

use std::{f32::consts::TAU, sync::Arc};

use crownshy_base::maths::sin_cos;
use crownshy_config::species::Leaf;
use crownshy_space::geometry::{Shape, Topology, Triangle};
use glam::{FloatExt, Quat, Vec2, Vec3A};

use super::{blossoms::GOLDEN_TURN, sketch::outward};
use crate::plant::Size;

/// Each stands for as many needles as makes up the area.
const DRAWN_NEEDLES: u32 = 110;
/// Needles keep inside a cone from their shoot's base, so that the shoots of a whorl clear each other.
const CONE_SLOPE: f32 = 0.36;
/// A twig's width, in lengths of its leaves.
const TWIG_WIDTH: f32 = 0.025;
/// For light, about so many triangles stand for all.
const SHADE_TRIANGLES: usize = 6;

#[derive(Debug)]
enum Build {
    /// The angle between a needle and its shoot.
    Needles { angle_rad: f32 },
    /// In lengths of one leaf.
    Spray { points: Vec<Vec3A> },
}

#[derive(Debug)]
pub struct FoliageMesher {
    build: Build,
    pub topology: Arc<Topology>,
}

impl FoliageMesher {
    /// The share of an internode that is bare below its needles.
    pub const BARE_SHARE: f32 = 0.15;

    pub(crate) fn needles(leaf: &Leaf) -> Self {
        let triangles: Vec<[u32; 3]> =
            (0..DRAWN_NEEDLES).map(|needle| [0, 1, 2].map(|corner| 3 * needle + corner)).collect();
        let uvs = [Vec2::new(0.2, 0.1), Vec2::new(0.25, 0.1), Vec2::new(0.22, 0.9)].repeat(triangles.len());
        let topology = Topology::new(triangles.chunks(14).map(<[_]>::to_vec), uvs, false);
        Self {
            build: Build::Needles { angle_rad: leaf.side_leaflet_angle_deg.to_radians() },
            topology: topology.into(),
        }
    }

    /// Leaves alternate along a drooping twig, and each is a kite that is folded along its midrib.
    pub(crate) fn spray(leaf: &Leaf) -> Self {
        let (blade, leaves) = (&leaf.blade, 2 * leaf.leaflet_pairs + 1);
        let (rise, reach) = sin_cos(blade.fold_deg.to_radians());
        let margin =
            Vec3A::new(reach, 0.0, rise) * (0.5 * blade.width_share.at(0)) + Vec3A::Y * blade.widest_at_share;
        let (mut points, mut uvs, mut patches) = (Vec::new(), Vec::new(), Vec::new());
        let (mut node, mut twig) = (Vec3A::ZERO, Quat::IDENTITY);
        for index in 0..leaves {
            let (first, next) = (points.len() as u32, node + twig * Vec3A::Y * leaf.rachis_share);
            let side = if index + 1 == leaves { 0.0 } else { 1.0 - 2.0 * (index % 2) as f32 };
            let [roll, droop] = [1.0, 2.7].map(|pace| {
                (2.0 * (pace * GOLDEN_TURN * index as f32).fract() - 1.0) * blade.spread_deg.to_radians()
            });
            let turn = twig
                * Quat::from_rotation_z(side * leaf.side_leaflet_angle_deg.to_radians())
                * Quat::from_rotation_x(droop - blade.arch_deg.at(0).to_radians())
                * Quat::from_rotation_y(roll);
            points.extend([node, next - twig * Vec3A::X * TWIG_WIDTH, next]);
            points.extend(
                [margin * Vec3A::new(-1.0, 1.0, 1.0), margin, Vec3A::Y].map(|corner| next + turn * corner),
            );
            let widest = blade.widest_at_share;
            uvs.extend(
                [[0.5, 0.0], [0.5, 0.0], [0.5, 0.0], [0.0, widest], [1.0, widest], [0.5, 1.0]]
                    .map(Vec2::from),
            );
            patches
                .push([[0, 2, 1], [2, 5, 3], [2, 4, 5]].map(|corners| corners.map(|corner| first + corner)));
            (node, twig) = (next, twig * Quat::from_rotation_x(-leaf.rachis_droop_deg.to_radians()));
        }
        let patches = patches.chunks(patches.len().div_ceil(4)).map(|leaves| leaves.concat());
        Self { topology: Topology::new(patches, uvs, false).into(), build: Build::Spray { points } }
    }

    /// That of a spray whose leaves are this long.
    pub fn area_m2(&self, length_m: f32) -> f32 {
        match &self.build {
            Build::Spray { points } => self.topology.area(points) * length_m * length_m,
            Build::Needles { .. } => 0.0,
        }
    }

    pub fn shape(&self, size: &Size) -> Shape {
        let points = match self.build {
            Build::Needles { angle_rad } => needles(size, angle_rad),
            Build::Spray { ref points } => {
                let scale = (size.area_m2 / self.topology.area(points)).sqrt();
                points.iter().map(|&point| point * scale).collect()
            }
        };
        Shape::new(points, self.topology.clone())
    }

    /// Some of its triangles, each enlarged so that they have the area of all.
    pub(crate) fn add_shade(
        &self,
        point: impl Fn(u32) -> Vec3A,
        area_m2: f32,
        triangles: &mut Vec<Triangle>,
    ) {
        let (start, all) = (triangles.len(), &self.topology.triangles);
        // Two of a spray's three triangles are leaf, and the step must keep to one of those.
        let step = 3 * all.len().div_ceil(3 * SHADE_TRIANGLES);
        triangles.extend(all.iter().skip(1).step_by(step).map(|corners| Triangle(corners.map(&point))));
        let coarse = &mut triangles[start..];
        let factor = area_m2 / coarse.iter().map(Triangle::area).sum::<f32>().max(1e-3 * area_m2);
        for Triangle(corners) in coarse {
            let centre = corners.iter().sum::<Vec3A>() / 3.0;
            *corners = corners.map(|corner| centre.lerp(corner, factor.sqrt()));
        }
    }
}

/// Each points outward and forward from the sleeve, and none passes the shoot's tip.
fn needles(size: &Size, angle_rad: f32) -> Vec<Vec3A> {
    let (sleeve_m, (reach, rise)) = (size.tip_radius_m, sin_cos(angle_rad));
    let bare_m = size.length_m * FoliageMesher::BARE_SHARE / (1.0 - FoliageMesher::BARE_SHARE);
    let top_m = (size.length_m - 1.5 * sleeve_m).max(0.5 * size.length_m);
    let needle = |index: u32| {
        let (share, turn) =
            (index as f32 / DRAWN_NEEDLES as f32, GOLDEN_TURN * index as f32 + size.ripple_rad / TAU);
        let (base_m, way) = (share * 0.0.lerp(top_m, 0.96), outward(turn));
        let tip_m = (base_m + rise * size.width_m).min(top_m);
        let out_m = (reach * size.width_m).min(CONE_SLOPE * (bare_m + tip_m) - sleeve_m).max(0.0);
        (way * sleeve_m + Vec3A::Y * base_m, way * (sleeve_m + out_m) + Vec3A::Y * tip_m, way)
    };
    let needles: Vec<_> = (0..DRAWN_NEEDLES).map(needle).collect();
    // A needle's base runs along the shoot, so however wide it is it stays outside the sleeve.
    let outward_m: f32 = needles.iter().map(|(base, tip, way)| (*tip - *base).dot(*way).max(1e-4)).sum();
    let base_m = 2.0 * size.area_m2 / outward_m;
    let corners = |(base, tip, way): (Vec3A, Vec3A, Vec3A)| {
        let low = base.with_y(base.y.min(top_m - base_m).max(0.0));
        [low, low + Vec3A::Y * base_m, tip + way * (1e-4 - (tip - base).dot(way)).max(0.0)]
    };
    needles.into_iter().flat_map(corners).collect()
}
