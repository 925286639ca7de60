//! The size that the main stem's organs reach at each rank. It is kept, since a leaf has fallen long before the season ends.

use bevy_ecs::system::{Query, Res};

use crate::{
    plant::{Clock, Each, Field, Form, Plant},
    process::{PerPlant, Phase, Process, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("ranks").per_plant::<Ranks>().system(Phase::Commit, note_sizes)
}

/// The greatest so far. Of a node's leaves and of a leaf's blades the largest counts.
#[derive(Clone, Copy, Default)]
pub(crate) struct RankSizes {
    pub internode_length_m: f32,
    pub petiole_length_m: f32,
    pub blade_length_m: f32,
    pub blade_width_m: f32,
    /// Of all the blades of one leaf.
    pub leaf_area_m2: f32,
}

/// By rank, since a plant's latest sowing.
#[derive(Clone, Default)]
pub(crate) struct Ranks(pub Vec<RankSizes>);

fn note_sizes(
    (season, mut field, mut ranks): (Res<Season>, Field, PerPlant<Ranks>),
    (plants, forms): (Query<(&Plant, &Clock)>, Query<&Form>),
) {
    let (order, anatomies) = field.plants();
    let (mut stems_m, mut leaves_m2) = (Vec::new(), Vec::new());
    for ((plant, clock), anatomy) in plants.each(order).into_iter().zip(anatomies) {
        let sizes = &mut ranks.of(plant.index).0;
        if season.day == plant.sowing_day {
            sizes.clear();
        }
        if clock.has_ended || clock.is_dormant() {
            continue;
        }
        // A twining stem has several segments to a rank, and a compound leaf several blades.
        stems_m.clear();
        leaves_m2.clear();
        for (index, organ) in anatomy.organs.iter().enumerate() {
            if organ.axis_order > 0 || !(organ.kind.is_stem() || organ.kind.is_foliar()) {
                continue;
            }
            let (rank, size) = (organ.rank as usize, forms.one(anatomy.entities[index]).size);
            sizes.resize(sizes.len().max(rank + 1), RankSizes::default());
            let (own, base) = (&mut sizes[rank], anatomy.leaf_bases[index]);
            if organ.kind.is_stem() {
                own.internode_length_m = own.internode_length_m.max(added(&mut stems_m, rank, size.length_m));
            } else if organ.kind.is_lamina() {
                own.blade_length_m = own.blade_length_m.max(size.length_m);
                own.blade_width_m = own.blade_width_m.max(size.width_m);
                own.leaf_area_m2 = own.leaf_area_m2.max(added(&mut leaves_m2, base, size.area_m2));
            } else if base == index {
                own.petiole_length_m = own.petiole_length_m.max(size.length_m);
            }
        }
    }
}

/// Returns the new sum at that index.
fn added(sums: &mut Vec<f32>, index: usize, value: f32) -> f32 {
    sums.resize(sums.len().max(index + 1), 0.0);
    sums[index] += value;
    sums[index]
}
