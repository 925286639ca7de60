//! One layer of the key-point table, seen from above.

use glam::{Vec2, Vec3Swizzles};

use crate::{collision::Space, geometry::Aabb};

pub(super) struct Section {
    pub organ: u32,
    /// As (x, z).
    pub key_points_m: Vec<Vec2>,
    pub bounds: Aabb,
    entries: Vec<Aabb>,
}

pub(super) struct Slice {
    pub layer_m: [f32; 2],
    /// In order of x.
    pub sections: Vec<Section>,
    /// The sections whose entries meet in x and in z, and so go on to the narrow phase.
    pub pairs: Vec<[usize; 2]>,
}

impl Slice {
    pub fn of(space: &Space, height_m: f32) -> Self {
        let section = |(organ, body): (u32, &crate::collision::Body)| {
            let (points, entries) = body.layer_at(height_m, &space.rules);
            let bounds = entries.iter().copied().reduce(Aabb::union)?;
            Some(Section {
                organ,
                key_points_m: points.into_iter().map(|point| point.xz()).collect(),
                bounds,
                entries,
            })
        };
        let mut sections: Vec<Section> = space.bodies().filter_map(section).collect();
        sections.sort_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));
        let (margin_m, step_m, mut pairs) = (space.rules.margin_m(), space.rules.layer_step_m, Vec::new());
        for (first, ours) in sections.iter().enumerate() {
            let reached = sections
                .iter()
                .enumerate()
                .skip(first + 1)
                .take_while(|(_, theirs)| theirs.bounds.min.x <= ours.bounds.max.x + margin_m);
            let meets = |theirs: &Section| {
                ours.entries
                    .iter()
                    .any(|entry| theirs.entries.iter().any(|other| entry.inflated(margin_m).overlaps(other)))
            };
            pairs.extend(reached.filter(|(_, theirs)| meets(theirs)).map(|(second, _)| [first, second]));
        }
        Self {
            layer_m: [0.0, 1.0].map(|above| ((height_m / step_m).floor() + above) * step_m),
            sections,
            pairs,
        }
    }
}
