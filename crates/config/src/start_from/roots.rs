//! Traced roots as chains of straight segments.

use std::{ops::Range, path::Path};

use crownshy_base::error::{Error, Result, excerpt};
use crownshy_formats::{
    rsml::{TracedRoot, Tracing},
    table::units::Dimension,
};
use glam::{DQuat, DVec3};

use super::{MeasuredOrgan, Plants, StartFrom, worth};
use crate::organs::OrganKind;

/// Points that are nearer each other than this make one segment.
const SHORTEST_M: f64 = 2e-3;
/// Labels of roots that come from the seed or the crown, and are no laterals.
const BASAL_LABELS: [&str; 5] = ["basal", "seminal", "crown", "nodal", "adventitious"];
/// Each lateral is tried against each segment of its parent.
const TRIAL_LIMIT: usize = 2_000_000_000;

pub(super) fn of(tracing: &Tracing, stated: &StartFrom, path: &Path) -> Result<Plants> {
    let refuse = |problem: String| Error::input(path.display(), problem);
    let pixel_m = match (&stated.pixel_size, worth(&tracing.unit, Dimension::Length)) {
        (Some(size), _) => worth(size, Dimension::Length).map_err(refuse)?,
        (None, Ok(unit_m)) if tracing.resolution > 0.0 => unit_m / tracing.resolution,
        _ => {
            return Err(refuse(format!(
                "its unit `{}` and its resolution give no length; state one in start_from, as with `pixel_size: \"0.1 mm\"`",
                excerpt(&tracing.unit)
            )));
        }
    };
    let trials = |roots: &Vec<TracedRoot>| {
        roots.iter().map(|root| roots[root.parent.unwrap_or(0)].points.len()).sum::<usize>()
    };
    if tracing.plants.iter().map(trials).sum::<usize>() > TRIAL_LIMIT {
        return Err(refuse("its roots have too many points and laterals; thin out the points".to_owned()));
    }
    Ok(tracing.plants.iter().map(|roots| segments(roots, pixel_m)).filter(|own| !own.is_empty()).collect())
}

/// The format does not say which way is down. It is z, or else y as in a picture, in the sense that the roots go.
fn upright(roots: &[TracedRoot]) -> DQuat {
    let points = || roots.iter().flat_map(|root| &root.points);
    let drift: DVec3 = points().next().map_or(DVec3::ZERO, |&start| points().map(|&own| own - start).sum());
    let down = if drift.z.abs() > 0.5 * drift.y.abs() {
        DVec3::Z * drift.z.signum()
    } else {
        DVec3::Y * drift.y.signum()
    };
    match down == DVec3::Y {
        true => DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0),
        false => DQuat::from_rotation_arc(down, DVec3::NEG_Y),
    }
}

fn diameter_at(root: &TracedRoot, along: f64) -> Option<f64> {
    let next = root.diameters.partition_point(|sample| sample.0 < along);
    let (before, after) = (root.diameters.get(next.saturating_sub(1))?, root.diameters.get(next));
    let between = after.filter(|after| after.0 > before.0);
    Some(between.map_or(before.1, |after| {
        before.1 + (after.1 - before.1) * (along - before.0) / (after.0 - before.0)
    }))
}

/// Every further root of a plant's top level joins the first.
fn segments(roots: &[TracedRoot], pixel_m: f64) -> Vec<MeasuredOrgan> {
    let (turn, mut organs) = (upright(roots), Vec::<MeasuredOrgan>::new());
    let (mut ends_m, mut spans) = (Vec::<[DVec3; 2]>::new(), Vec::<Range<usize>>::new());
    for root in roots {
        let first = organs.len();
        let bearer = root.parent.map(|parent| spans[parent].clone()).filter(|span| !span.is_empty());
        let is_basal = bearer.is_none() || BASAL_LABELS.iter().any(|label| root.label.starts_with(label));
        let order = if first == 0 { 0 } else { 2 - u32::from(is_basal) };
        let bearer =
            bearer.or_else(|| spans.iter().find(|span| !span.is_empty()).cloned()).unwrap_or_default();
        let mut points_m = root.points.iter().map(|&point| turn * point * pixel_m).peekable();
        let (mut start_m, mut along_m) = (points_m.next().unwrap_or_default(), [0.0; 2]);
        let mut last_m = start_m;
        while let Some(point_m) = points_m.next() {
            along_m[1] += point_m.distance(std::mem::replace(&mut last_m, point_m));
            let (chord_m, end_m) = (point_m - start_m, root.points[root.points.len() - 1]);
            // Nor may the last segment be left short.
            let left_m = point_m.distance(turn * end_m * pixel_m);
            if points_m.peek().is_some() && chord_m.length().min(left_m) < SHORTEST_M
                || chord_m == DVec3::ZERO
            {
                continue;
            }
            let foot = |index: usize| {
                let [from_m, to_m] = ends_m[index];
                let along =
                    ((start_m - from_m).dot(to_m - from_m) / from_m.distance_squared(to_m)).clamp(0.0, 1.0);
                (index, along, start_m - from_m.lerp(to_m, along))
            };
            let mut organ =
                MeasuredOrgan::new(OrganKind::Root, organs.len().checked_sub(1), organs.len() > first, order);
            if !organ.continues
                && let Some((parent, along, offset_m)) = bearer
                    .clone()
                    .map(foot)
                    .min_by(|a, b| a.2.length_squared().total_cmp(&b.2.length_squared()))
            {
                (organ.parent, organ.attachment) = (Some(parent), Some((along as f32, offset_m.as_vec3())));
            }
            let diameter =
                diameter_at(root, along_m[0].midpoint(along_m[1]) / pixel_m).filter(|&own| own > 0.0);
            organ.radius_m = diameter.map(|diameter| (0.5 * diameter * pixel_m) as f32);
            (organ.heading, organ.length_m) =
                (chord_m.try_normalize().map(|own| own.as_vec3()), Some(chord_m.length() as f32));
            organs.push(organ);
            ends_m.push([start_m, point_m]);
            (start_m, along_m[0]) = (point_m, along_m[1]);
        }
        spans.push(first..organs.len());
    }
    organs
}
