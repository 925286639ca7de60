//! Plantings that are near enough to shade each other make a stand. Each stand has light and air of its own,
//! so that a far plant changes nothing.

use bevy_ecs::resource::Resource;
use crownshy_config::Scene;
use crownshy_space::{geometry::Aabb, light::projection::longest_shadow_factor};
use glam::{Vec3A, Vec3Swizzles};

use super::Foliage;
use crate::physiology::canopy::air::Layout;

pub(in crate::day) struct Stand {
    /// In rising order.
    pub plantings: Vec<usize>,
    pub layout: Layout,
    /// The tile, or in the open the ground that its shadows fall on.
    pub shaded_ground_m2: f32,
}

/// Today's. A planting with nothing above the ground is in none.
#[derive(Resource, Default)]
pub(in crate::day) struct Stands(pub Vec<Stand>);

fn bounds((_, parts): &Foliage) -> Aabb {
    parts.iter().fold(Aabb::EMPTY, |all, part| all.union(part.bounds))
}

fn shaded_ground_m2(bounds: Aabb) -> f32 {
    (bounds.size().xz() + bounds.max.y.max(0.0)).element_product()
}

impl Stand {
    fn of(mut plantings: Vec<usize>, foliage: &[&[Foliage]], scene: &Scene) -> Self {
        plantings.sort_unstable();
        let (mut whole, mut apart_m2, mut leaf_m2, mut height_sum_m3) =
            (Aabb::EMPTY, 0.0, f32::MIN_POSITIVE, 0.0);
        for plant in
            plantings.iter().flat_map(|&planting| foliage[planting]).filter(|plant| !plant.1.is_empty())
        {
            let (own, own_m2) = (bounds(plant), plant.1.iter().map(|part| part.blade_m2).sum::<f32>());
            (whole, apart_m2) = (whole.union(own), apart_m2 + shaded_ground_m2(own));
            (leaf_m2, height_sum_m3) =
                (leaf_m2 + own_m2, height_sum_m3 + own_m2 * (own.max.y - plant.0.position_m.y));
        }
        let tile_m2 = scene.period_m.map(|period_m| period_m.element_product());
        let layout = Layout {
            ground_m2: tile_m2.unwrap_or(whole.size().xz().element_product().max(1e-6)).into(),
            height_m: (height_sum_m3 / leaf_m2).into(),
            leaf_m2: leaf_m2.into(),
            has_open_sides: tile_m2.is_none(),
        };
        Self { plantings, layout, shaded_ground_m2: tile_m2.unwrap_or(shaded_ground_m2(whole).min(apart_m2)) }
    }
}

/// `foliage` is by planting. All are one stand in a tile, and under lamps, whose light can come from any height.
pub(super) fn stands(foliage: &[&[Foliage]], scene: &Scene, suns: &[Vec3A]) -> Vec<Stand> {
    let (is_one, shadow_factor) =
        (scene.period_m.is_some() || !scene.lamps.is_empty(), longest_shadow_factor(suns));
    let mut groups: Vec<(Aabb, Vec<usize>)> = Vec::new();
    for (planting, plants) in foliage.iter().enumerate() {
        let own = plants.iter().map(bounds).fold(Aabb::EMPTY, Aabb::union);
        if own.is_empty() {
            continue;
        }
        let mut group = (own.inflated(shadow_factor * own.max.y.max(0.0)), vec![planting]);
        while let Some(near) = groups.iter().position(|other| is_one || other.0.overlaps(&group.0)) {
            let (reach, plantings) = groups.remove(near);
            group = (group.0.union(reach), [plantings, group.1].concat());
        }
        groups.push(group);
    }
    groups.into_iter().map(|group| Stand::of(group.1, foliage, scene)).collect()
}
