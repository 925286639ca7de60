//! An MTG's sizes and directions. A digitiser gives the tips of some organs, and those between are interpolated.

use std::{collections::BTreeMap, f32::consts::PI, path::Path};

use crownshy_base::{
    error::{Error, Result},
    maths::{atan2, sin, sin_cos},
};
use crownshy_formats::{mtg::Graph, table::plain};
use glam::{DVec3, Quat, Vec3};

use super::{
    MeasuredOrgan, Plants, StartFrom,
    columns::{Columns, Feature},
    organs::{Skeleton, skeletons},
};
use crate::UpAxis;

/// A base that is this near its parent's tip stands on it: so far, or so much of the parent's radius.
const ON_THE_TIP_M: f32 = 2e-4;
const ON_THE_TIP_SHARE: f32 = 0.4;
/// An interpolated internode has at least this share of the mean length of those around it.
const LEAST_STEP_SHARE: f64 = 0.25;
/// Stems that are mostly this many times as thick as they are long have their diameters in another unit.
const STOUTEST_FACTOR: f32 = 3.0;

pub(super) fn shoots(
    graph: &Graph,
    stated: &StartFrom,
    path: &Path,
    warnings: &mut Vec<String>,
) -> Result<Plants> {
    let (columns, mut plants) = (Columns::find(graph, stated, path)?, Plants::new());
    for Skeleton { mut organs, entities } in skeletons(graph, stated, path, warnings)? {
        let (mut tips_m, mut bases_m) = (Vec::new(), Vec::new());
        let tip_m = |entity: usize| {
            let point = point(&columns, entity, [Feature::X, Feature::Y, Feature::Z])?;
            Ok(point.map(|own| if stated.up == UpAxis::Z { DVec3::new(own.x, own.z, -own.y) } else { own }))
        };
        for (organ, &entity) in organs.iter_mut().zip(&entities) {
            read_sizes(organ, entity, &columns)?;
            tips_m.push(tip_m(entity)?);
            bases_m.push(point(&columns, entity, [Feature::BaseX, Feature::BaseY, Feature::BaseZ])?);
        }
        let starts_m = take_units_points(graph, (&organs, &entities), &mut tips_m, tip_m)?;
        follow_tips(&mut organs, tips_m, &starts_m);
        follow_bases(&mut organs, &bases_m);
        fill_radii(&mut organs);
        plants.push(organs);
    }

    let stems = || plants.iter().flatten().filter(|organ| organ.kind.is_stem());
    let unsized_stems = stems().filter(|stem| stem.length_m.is_none()).count();
    let stout = Vec::from_iter(
        stems().filter_map(|stem| Some(2.0 * stem.radius_m? > STOUTEST_FACTOR * stem.length_m?)),
    );
    let is_stated = [Feature::Diameter, Feature::Radius].into_iter().any(|own| columns.has_own_unit(own));
    let problem = if unsized_stems > 0 && unsized_stems == stems().count() {
        "its stems have neither coordinates nor lengths; name their features in start_from, \
         as with `columns: [(name: \"L\", holds: Length, unit: \"cm\")]`"
    } else if !is_stated && 2 * stout.iter().filter(|&&is_stout| is_stout).count() > stout.len() {
        "most of its internodes would be over three times as thick as they are long; state the unit of its diameters \
         in start_from, as with `diameter_unit: \"0.1 mm\"`"
    } else {
        if unsized_stems > 0 {
            warnings.push(format!(
                "{}: {unsized_stems} internodes have no length, and no point beyond them; each is taken as a short one",
                path.display()
            ));
        }
        return Ok(plants);
    };
    Err(Error::input(path.display(), problem))
}

fn point(columns: &Columns, entity: usize, axes: [Feature; 3]) -> Result<Option<DVec3>> {
    let [x, y, z] = axes.map(|axis| columns.number(entity, axis));
    Ok(x?.zip(y?).zip(z?).map(|((x, y), z)| DVec3::new(x, y, z)))
}

fn read_sizes(organ: &mut MeasuredOrgan, entity: usize, columns: &Columns) -> Result<()> {
    let number = |feature| columns.number(entity, feature).map(|own| own.map(|own| own as f32));
    // People write 0 for a girth or a mass that they did not take.
    let size = |feature| number(feature).map(|own| own.filter(|&own| own > 0.0));
    organ.length_m = number(Feature::Length)?;
    organ.radius_m = size(Feature::Radius)?.or(size(Feature::Diameter)?.map(|diameter_m| 0.5 * diameter_m));
    (organ.area_m2, organ.mass_g) = (size(Feature::Area)?, size(Feature::Mass)?.map(f64::from));
    organ.rank = number(Feature::Rank)?.map(|rank| rank.min(u16::MAX.into()) as u32);
    organ.is_dead = columns.text(entity, Feature::State).map(plain).is_some_and(|state| {
        ["1", "true", "dead"].contains(&state.as_str()) || state.len() <= 3 && state.contains('d')
    });
    organ.arch_rad = number(Feature::Arch)?.map(|arch_deg| arch_deg.to_radians().clamp(-PI, PI));
    organ.roll_rad = number(Feature::Roll)?.map(f32::to_radians);
    let angles_deg = number(Feature::Inclination)?.zip(number(Feature::Azimuth)?);
    organ.heading = angles_deg.map(|(inclination_deg, azimuth_deg)| {
        let [(up, level), (east, north)] =
            [inclination_deg, azimuth_deg].map(|own| sin_cos(own.to_radians()));
        Vec3::new(level * east, up, -level * north)
    });
    Ok(())
}

/// A point of a plant, an axis or a growth unit is its end, unless its own organs end elsewhere: it is then its start.
/// Returns those starts, by their first organs.
fn take_units_points(
    graph: &Graph,
    (organs, entities): (&[MeasuredOrgan], &[usize]),
    tips_m: &mut [Option<DVec3>],
    point_of: impl Fn(usize) -> Result<Option<DVec3>>,
) -> Result<Vec<Option<DVec3>>> {
    // By unit: its first and its last stem, and the last point among those.
    let mut units = BTreeMap::new();
    for (index, &entity) in entities.iter().enumerate().filter(|own| organs[own.0].kind.is_stem()) {
        for unit in std::iter::successors(graph.entities[entity].complex, |&own| graph.entities[own].complex)
        {
            let (_, last, end_m) = units.entry(unit).or_insert((index, index, None));
            if index == *last || organs[index].continues && organs[index].parent == Some(*last) {
                (*last, *end_m) = (index, tips_m[index].or(*end_m));
            }
        }
    }
    let mut starts_m = vec![None; organs.len()];
    for (unit, (first, last, end_m)) in units {
        let Some(point_m) = point_of(unit)?.filter(|&point_m| Some(point_m) != end_m) else { continue };
        let is_plant = graph.entities[unit].complex.is_none() || graph.entities[unit].before.is_none();
        if end_m.is_none() && !is_plant && point_m != DVec3::ZERO {
            tips_m[last] = Some(point_m);
        } else {
            starts_m[first] = Some(point_m);
        }
    }
    Ok(starts_m)
}

/// Each organ runs from its parent's tip to its own.
fn follow_tips(organs: &mut [MeasuredOrgan], mut tips_m: Vec<Option<DVec3>>, starts_m: &[Option<DVec3>]) {
    // A branch starts beside its bearer, so that tells only how far along its own axis the bearer ends.
    let mut forks_m = vec![None; organs.len()];
    for (organ, start_m) in organs.iter().zip(starts_m) {
        match organ.parent {
            Some(parent) if organ.continues => tips_m[parent] = tips_m[parent].or(*start_m),
            Some(parent) => forks_m[parent] = forks_m[parent].or(*start_m),
            None => {}
        }
    }
    // For each organ, the next point on its axis, and the number of organs up to that.
    let mut ahead = Vec::from_iter(tips_m.iter().map(|tip_m| tip_m.map(|tip_m| (tip_m, 1.0))));
    for index in (0..organs.len()).rev() {
        if let Some(parent) =
            organs[index].parent.filter(|&own| organs[index].continues && ahead[own].is_none())
        {
            ahead[parent] = ahead[index].map(|(tip_m, steps)| (tip_m, steps + 1.0));
        }
    }
    let mut bear_points = vec![false; organs.len()];
    for (index, organ) in organs.iter().enumerate().rev() {
        organ
            .parent
            .into_iter()
            .for_each(|parent| bear_points[parent] |= bear_points[index] || tips_m[index].is_some());
    }
    // Without a base, the plant rises straight from the level of 0, or else from just under its first point.
    let under = |(first_m, steps): (DVec3, f64)| {
        let stated_m = organs[0].length_m.map(|length_m| f64::from(length_m) * steps);
        first_m - DVec3::Y * stated_m.unwrap_or(first_m.y.max(0.0))
    };
    let origin_m = starts_m[0].or(ahead[0].map(under));
    for (index, organ) in organs.iter_mut().enumerate() {
        let base_m = organ.parent.map_or(origin_m, |parent| tips_m[parent]);
        if organ.kind.is_stem() && organ.parent.is_some() && (ahead[index].is_some() || bear_points[index]) {
            // A digitised branch starts on its bearer's axis.
            organ.attachment = Some((1.0, Vec3::ZERO));
        }
        match (base_m, ahead[index]) {
            (Some(base_m), Some((end_m, steps))) => {
                let (left_m, least) = (end_m - base_m, LEAST_STEP_SHARE / steps);
                let by_fork = forks_m[index]
                    .map(|fork_m: DVec3| (fork_m - base_m).dot(left_m) / left_m.length_squared());
                let by_fork = by_fork.filter(|share| steps > 1.0 && share.is_finite());
                let chord_m = left_m
                    * by_fork.map_or(1.0 / steps, |share| share.clamp(least, 1.0 - (steps - 1.0) * least));
                tips_m[index] = Some(base_m + chord_m);
                organ.heading = chord_m.as_vec3().try_normalize().or(organ.heading);
                // A stem is straight, so its points say more than its length does.
                let stated_m = organ.length_m.filter(|_| !organ.kind.is_stem());
                organ.length_m =
                    Some(stated_m.unwrap_or(0.0).max(chord_m.length() as f32).max(f32::MIN_POSITIVE));
                // An arc's chord falls short of it by the square of its angle over 24.
                let short_share = 1.0 - chord_m.length() as f32 / organ.length_m.unwrap_or(1.0);
                organ.arch_rad.get_or_insert((24.0 * short_share.max(0.0)).sqrt().min(PI));
            }
            // What it bears is then measured from the last point that there is.
            _ => {
                tips_m[index] = tips_m[index].or(base_m);
                organ.length_m =
                    organ.length_m.or((base_m.is_some() && bear_points[index]).then_some(f32::MIN_POSITIVE));
            }
        }
    }
}

/// Where each base is on its parent. Bases may be in the axes of a scene whose rows do not run north.
fn follow_bases(organs: &mut [MeasuredOrgan], bases_m: &[Option<DVec3>]) {
    let offset_m = |index: usize, organs: &[MeasuredOrgan]| {
        let parent = organs[index].parent?;
        Some((parent, organs[parent].heading?, (bases_m[index]? - bases_m[parent]?).as_vec3()))
    };
    let steps =
        (0..organs.len()).filter(|&index| organs[index].continues).filter_map(|own| offset_m(own, organs));
    let (across, along) = steps.fold((0.0, 0.0), |sum, (_, heading, step_m)| {
        (sum.0 + step_m.cross(heading).y, sum.1 + step_m.with_y(0.0).dot(heading))
    });
    let compass_from_file = Quat::from_rotation_y(atan2(across, along));
    for index in 0..organs.len() {
        let Some((parent, heading, offset_m)) = offset_m(index, organs) else { continue };
        let MeasuredOrgan { length_m, radius_m, arch_rad, .. } = organs[parent];
        let chord_share = arch_rad.filter(|&own| own != 0.0).map_or(1.0, |own| sin(0.5 * own) / (0.5 * own));
        let (chord_m, offset_m) =
            (heading * length_m.unwrap_or(0.0) * chord_share, compass_from_file * offset_m);
        let along = (offset_m.dot(chord_m) / chord_m.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        let is_on_tip =
            offset_m.distance(chord_m) < ON_THE_TIP_M.max(ON_THE_TIP_SHARE * radius_m.unwrap_or(0.0));
        organs[index].attachment =
            Some(if is_on_tip { (1.0, Vec3::ZERO) } else { (along, offset_m - chord_m * along) });
    }
}

/// A stem without a girth lies between the nearest that have one, on its own axis.
fn fill_radii(organs: &mut [MeasuredOrgan]) {
    let below = |organ: &MeasuredOrgan| organ.parent.filter(|_| organ.continues && organ.kind.is_stem());
    let mut ahead = Vec::from_iter(organs.iter().map(|organ| organ.radius_m.map(|radius_m| (radius_m, 1.0))));
    for index in (0..organs.len()).rev() {
        if let Some(parent) = below(&organs[index]).filter(|&parent| ahead[parent].is_none()) {
            ahead[parent] = ahead[index].map(|(radius_m, steps)| (radius_m, steps + 1.0));
        }
    }
    for (index, ahead) in ahead.into_iter().enumerate() {
        let behind_m = below(&organs[index]).and_then(|parent| organs[parent].radius_m);
        organs[index].radius_m = match (behind_m, ahead) {
            (Some(behind_m), Some((ahead_m, steps))) => Some(behind_m + (ahead_m - behind_m) / steps),
            _ => behind_m.or(ahead.map(|own| own.0)),
        };
    }
}
