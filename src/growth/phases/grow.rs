//! Each organ wishes for the form that its offer would give it, and the canopy finds what room it can.

use bevy::ecs::{
    entity::Entity,
    resource::Resource,
    system::{Query, Res, ResMut},
};
use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use crate::{
    geometry::Pose,
    growth::{
        Ageing, Biomass, Canopy, Form, Identity, Organs, Plant, Plants, Role, Season,
        allometry::{has_emerged, size_of},
        clock::Clock,
        form::Seat,
        giving_way::{Urge, Wish},
        organ::{Expansion, Offer},
        plant::Economy,
        posture::{FRESH_FACTOR, Load, Stance, internode_sag_rad, stalk_arch_rad},
    },
};

/// Smaller changes cannot be seen, so they wait until they add up.
const LEAST_TURN_RAD: f32 = 3.0_f32.to_radians();
const LEAST_THICKENING_SHARE: f32 = 0.08;
const LEAST_SWELLING: f32 = 0.12;
const LEAST_FRUIT_GROWTH_SHARE: f32 = 0.04;
/// Wood that bears more organs than this is a limb. It has set, and thickens in larger steps.
const LIMB_ORGANS: u32 = 120;
const LEAST_LIMB_THICKENING_SHARE: f32 = 0.15;
/// A dead blade hangs by this much more, up to a limit, and gets there in steps.
const DEAD_ARCH_RAD: [f32; 3] = [1.2, 3.0, 0.3];
const MOST_DAILY_TURN_RAD: f32 = 20.0_f32.to_radians();

type Parts<'a> = (&'a Identity, &'a Expansion, &'a Biomass, &'a Ageing, &'a Offer);

fn loads(plant: &Plant, organs: &Organs, parts: &[Parts], canopy: &Canopy) -> Vec<Load> {
    let mut loads = vec![Load::default(); parts.len()];
    for (place, (organ, _, mass, ..)) in parts.iter().enumerate().rev() {
        let Some(body) = canopy.body(organ.id) else { continue };
        let fresh_g = mass.total_g() as f32
            * if organ.role == Role::Fruit { plant.species.fruits.fresh_factor } else { FRESH_FACTOR };
        loads[place].organs += 1;
        loads[place].mass_g += fresh_g;
        loads[place].moment_g_m += body.bounds.centre() * fresh_g;
        let load = loads[place];
        if let Some(parent) = organ.parent.and_then(|id| organs.place_of(id)) {
            loads[parent].organs += load.organs;
            loads[parent].mass_g += load.mass_g;
            loads[parent].moment_g_m += load.moment_g_m;
        }
    }
    loads
}

/// The form that the organ wants, and why, if that differs enough from `now`.
fn wanted(
    (organ, expansion, mass, ageing, offer): Parts,
    now: Option<&Form>,
    stance: &Stance,
    load: &Load,
    next_radius_m: f32,
) -> Option<(Form, Urge)> {
    let (role, species) = (organ.role, stance.species);
    let mass = Biomass {
        expanded_g: mass.expanded_g + offer.expansion_g,
        filled_g: mass.filled_g + offer.filling_g,
        ..*mass
    };
    let mut size = size_of(role, expansion, &mass, (stance.grown_share, stance.bloom), species);
    size.tip_radius_m = next_radius_m;
    let Some(now) = now else {
        let form = Form { size, rest: stance.rest(), ..Form::default() };
        return has_emerged(role.kind(), &size, &expansion.full_size).then_some((form, Urge::Expand));
    };

    let is_unseen = role == Role::Fruit
        && stance.grown_share < 0.95
        && size.length_m < now.size.length_m * (1.0 + LEAST_FRUIT_GROWTH_SHARE);
    let expands = offer.expansion_g > 0.0 && !is_unseen;
    size.radius_m = size.radius_m.max(now.size.radius_m);
    size.length_m = size.length_m.max(now.size.length_m);
    let is_limb = species.is_perennial() && ageing.old_share >= 1.0 && load.organs > LIMB_ORGANS;
    let least_share = if is_limb { LEAST_LIMB_THICKENING_SHARE } else { LEAST_THICKENING_SHARE };
    let swells = size.radius_m > now.size.radius_m * (1.0 + least_share)
        || size.openness > now.size.openness + LEAST_SWELLING
        || size.tip_radius_m.min(size.radius_m)
            > now.size.tip_radius_m.max(0.7 * now.size.radius_m) * (1.0 + LEAST_THICKENING_SHARE);
    let mut form = *now;
    if expands || swells {
        form.size = size;
    }

    // Wood sets, so only a growing internode still turns of itself. Sag never springs back.
    let has_set = role.is_stem()
        || (role.is_reproductive() && stance.is_terminal && species.fruits.shape.is_inflorescence())
        || ageing.is_dead();
    if expands || !has_set {
        let rest = stance.rest();
        if expands || rest.angle_between(now.rest) > LEAST_TURN_RAD {
            // An open leaf turns slowly, or it would twitch back each time its petiole gave way.
            let is_open = matches!(role, Role::Blade(_) | Role::Rachis(_))
                && stance.grown_share > 0.65
                && !role.is_sheathed_blade(species);
            let most_rad = if expands && !is_open { MOST_DAILY_TURN_RAD } else { LEAST_TURN_RAD };
            form.rest = now.rest.rotate_towards(rest, most_rad).normalize();
        }
    }
    match role {
        Role::Hypocotyl | Role::Internode | Role::Sheath if !is_limb => {
            let unbent = stance.seat.rotation * form.rest;
            let sag_rad =
                unbent.inverse() * internode_sag_rad(&form.size, stance.seat.position, load, species);
            if sag_rad.length() > now.sag_rad.length() + 0.5 * LEAST_TURN_RAD {
                form.sag_rad = now.sag_rad.move_towards(sag_rad, LEAST_TURN_RAD);
            }
        }
        Role::Petiole(_) | Role::Peduncle => {
            let stiffness_mpa =
                role.leaf(species).map_or(species.stem.stiffness_mpa, |leaf| leaf.petiole.stiffness_mpa);
            let arch_rad = stalk_arch_rad(&size, &form.on(&stance.seat), load, stiffness_mpa);
            let shows = arch_rad > now.size.arch_rad + if expands { 0.0 } else { LEAST_TURN_RAD };
            form.size.arch_rad =
                if shows { arch_rad.min(now.size.arch_rad + MOST_DAILY_TURN_RAD) } else { now.size.arch_rad };
        }
        Role::Blade(_) if ageing.is_dead() => {
            let [more_rad, most_rad, step_rad] = DEAD_ARCH_RAD;
            let hanging_rad = (expansion.full_size.arch_rad + more_rad).min(most_rad);
            form.size.arch_rad = hanging_rad.clamp(now.size.arch_rad, now.size.arch_rad + step_rad);
        }
        _ => {}
    }
    match (expands, swells) {
        (true, _) => Some((form, Urge::Expand)),
        (_, true) => Some((form, Urge::Swell)),
        _ => (form != *now).then_some((form, Urge::Settle)),
    }
}

fn wishes(
    plant: &Plant,
    organs: &Organs,
    (clock, economy): (&Clock, &Economy),
    parts: &[Parts],
    canopy: &Canopy,
) -> Vec<Wish> {
    let (loads, bloom) = (loads(plant, organs, parts, canopy), clock.bloom(&plant.species.development));
    // Where each organ will be if all wishes come true, for those that it carries to aim from.
    let mut hoped: Vec<(Pose, Form)> = Vec::with_capacity(parts.len());
    let mut wishes = Vec::new();
    for (place, &part) in parts.iter().enumerate() {
        let (organ, expansion, .., offer) = part;
        let parent = organ.parent.and_then(|id| organs.place_of(id));
        let (parent_pose, parent_form) =
            parent.map_or((Pose::at(Vec3A::ZERO), Form::default()), |parent| hoped[parent]);
        let seat = canopy.seat(organ.id).frame(&parent_pose, &parent_form.size);
        let steers = matches!(organ.role, Role::Internode | Role::Sheath) && offer.expansion_g > 0.0;
        let stance = Stance {
            organ,
            species: &plant.species,
            seat,
            way_out: steers.then(|| canopy.way_to_the_sky(seat.position, seat.rotation * Vec3::Y)).flatten(),
            grown_share: ((expansion.clock_cd + offer.clock_step_cd)
                / organ.role.sink(&plant.species).duration_cd) as f32,
            is_terminal: matches!(canopy.seat(organ.id), Seat::Tip),
            bloom,
            towards_light: economy.towards_light,
        };
        let now = canopy.form(organ.id);
        let wanted = wanted(part, now, &stance, &loads[place], canopy.next_radius_m(organ.id));
        let form = wanted.map_or(now.copied().unwrap_or_default(), |wanted| wanted.0);
        hoped.push((form.on(&stance.seat), form));
        if let Some((form, urge)) = wanted {
            wishes.push(canopy.wish(organ.id, organ.shoot, form, urge));
        }
    }
    wishes.sort_unstable_by_key(|wish| (wish.shoot, wish.id));
    wishes
}

/// Each plant's wishes for today, in the order in which they are granted.
#[derive(Resource, Default)]
pub(in crate::growth) struct Wishes(Vec<Vec<Wish>>);

pub(in crate::growth) fn make_wishes(
    (order, canopy, mut all_wishes): (Res<Plants>, Res<Canopy>, ResMut<Wishes>),
    plants: Query<(&Plant, &Organs, &Clock, &Economy)>,
    all_organs: Query<Parts>,
) {
    let of_plant = |&entity: &Entity| {
        let Ok((plant, organs, clock, economy)) = plants.get(entity) else { return Vec::new() };
        if clock.is_dormant() && clock.season > 0 {
            return Vec::new();
        }
        wishes(
            plant,
            organs,
            (clock, economy),
            &all_organs.iter_many(organs.entities()).collect::<Vec<_>>(),
            &canopy,
        )
    };
    all_wishes.0 = order.0.par_iter().map(of_plant).collect();
}

pub(in crate::growth) fn find_room(
    (season, mut canopy, mut all_wishes): (Res<Season>, ResMut<Canopy>, ResMut<Wishes>),
    plants: Query<(&Plant, &Organs)>,
    mut offers: Query<&mut Offer>,
) {
    let mut wishes = std::mem::take(&mut all_wishes.0);
    canopy.grow_day(season.day, &mut wishes);
    // An organ that is still in its bud made no wish, and needs no room.
    offers.iter_mut().for_each(|mut offer| offer.taken_share = 1.0);
    for (plant, organs) in &plants {
        for wish in wishes[plant.index as usize]
            .iter()
            .filter(|wish| wish.urge == Urge::Expand && wish.granted_share != Some(1.0))
        {
            if let Some(mut offer) =
                organs.place_of(wish.id).and_then(|place| offers.get_mut(organs.0[place].1).ok())
            {
                offer.taken_share = wish.granted_share.unwrap_or(0.0).into();
            }
        }
    }
}
