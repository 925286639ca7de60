//! A user's processes see all organs once the day's growth and cuts are done. What they write moves no organ, and takes no mass.

use bevy_ecs::system::{Query, Res};
use crownshy_base::error::Cause;

use super::shed::{Living, drop_meristems};
use crate::{
    giving_way::Solver,
    plant::{Ageing, Biomass, Each, Field, Form, Key, Lighting, Meristems, subtrees},
    process::{
        OrganState, Organs, PerScene, Phase, Process, Processes, Season,
        equations::{Failure, check},
        organs::{OrganValues, kept_value},
    },
};

/// It comes with the first process that needs it, so that no other run stores its state.
pub(crate) fn process() -> Process {
    Process::built_in("+organ values").per_scene::<OrganValues>().system(Phase::Commit, run_steps)
}

fn refuse_faults(organs: &Organs, ids: &[u32], names: &[&String]) -> Result<(), Cause> {
    if !organs.states.iter().map(|own| &own.id).eq(ids) {
        return Err("it may not add, remove or reorder organs".into());
    }
    check(&organs.states, |_, own| {
        (!(0.0..=1.0).contains(&own.green_share)).then_some("green_share must be from 0 to 1")
    })?;
    if let Some(name) = organs.values.keys().find(|name| !names.contains(name)) {
        return Err(format!("no process has declared the value `{name}`").into());
    }
    for name in names {
        let own = organs.values.get(*name).filter(|own| own.len() == ids.len());
        let own =
            own.ok_or_else(|| format!("`{name}` needs a number for each of the {} organs", ids.len()))?;
        if let Some(index) = own.iter().position(|&value| !(value as f32).is_finite()) {
            return Err(format!("its {name} at index {index} is {}, and must be finite", own[index]).into());
        }
    }
    Ok(())
}

fn run_steps(
    (season, processes, failure, solver): (Res<Season>, Res<Processes>, Res<Failure>, Res<Solver>),
    (mut field, mut kept): (Field, PerScene<OrganValues>),
    mut plants: Query<(Living, &mut Meristems)>,
    mut all_organs: Query<(&Form, &Biomass, &Lighting, &mut Ageing)>,
) {
    let ((order, anatomies), day, mut states) = (field.plants(), season.day, Vec::new());
    for (((plant, ..), _), anatomy) in plants.each(order).into_iter().zip(anatomies) {
        let first = states.len();
        for ((organ, parent), (form, mass, lighting, ageing)) in
            anatomy.organs.iter().zip(&anatomy.parents).zip(all_organs.each(&anatomy.entities))
        {
            let bearer = parent.map(|parent| states[first + parent]);
            let at_bearer =
                bearer.map_or(plant.position_m.into(), |own: OrganState| [own.x_m, own.y_m, own.z_m]);
            let [x_m, y_m, z_m] = solver.body(organ.id).map_or(at_bearer, |body| body.bounds.centre().into());
            states.push(OrganState {
                id: organ.id,
                parent: bearer.map_or(organ.id, |own| own.id),
                plant: plant.index,
                planting: plant.planting as u32,
                kind: organ.kind,
                axis_order: organ.axis_order,
                rank: organ.rank,
                born_day: organ.born_day,
                is_drawn: solver.body(organ.id).is_some(),
                x_m,
                y_m,
                z_m,
                length_m: form.size.length_m,
                area_m2: form.size.area_m2,
                mass_g: mass.total_g(),
                absorbed_par_mj: lighting.absorbed_par_mj,
                light_share: lighting.light_share,
                leaf_c: lighting.midday.map(|midday| midday.leaf_c.into()),
                luck: plant.lineage.child(Key::Process, organ.id).child(Key::Season, day).share(Key::Process),
                green_share: 1.0 - ageing.lost_share,
                is_dead: ageing.is_dead(),
            });
        }
    }
    let (ids, names) =
        (Vec::from_iter(states.iter().map(|own| own.id)), Vec::from_iter(processes.organ_values()));
    let column =
        |name: &&String| ((*name).clone(), ids.iter().map(|&id| kept_value(&kept.0, name, id)).collect());
    let (values, period_m) = (names.iter().map(column).collect(), season.scene.period_m.map(Into::into));
    let mut organs = Organs { day, states, values, period_m, weather: season.weather() };
    for process in processes.iter().filter(|_| !ids.is_empty()) {
        for step in &process.organ_steps {
            let call = || step(&mut organs).and_then(|()| refuse_faults(&organs, &ids, &names));
            if failure.guard(&process.name, day, call).is_none() {
                return;
            }
        }
    }

    for (name, own) in organs.values {
        let mut own = Vec::from_iter(ids.iter().copied().zip(own).filter(|own| own.1 != 0.0));
        own.sort_unstable_by_key(|own| own.0);
        kept.0.insert(name, own);
    }
    let mut rest = &organs.states[..];
    for (&entity, anatomy) in order.iter().zip(anatomies) {
        let states = rest.split_off(..anatomy.organs.len()).expect("each organ has a state");
        let is_killed =
            |&index: &usize| states[index].is_dead && !all_organs.one(anatomy.entities[index]).3.is_dead();
        let killed = subtrees(&anatomy.parents, &Vec::from_iter((0..states.len()).filter(is_killed)));
        let ((_, types, clock), mut meristems) = plants.one_mut(entity);
        for (index, organ) in anatomy.organs.iter().enumerate() {
            let mut ageing = all_organs.one_mut(anatomy.entities[index]).3;
            ageing.lost_share = 1.0 - states[index].green_share;
            if killed[index] && !ageing.is_dead() {
                ageing.doom(types[organ.organ_type].time(clock).now_cd - organ.born_cd, 0.0);
                (ageing.old_share, ageing.died_cd) = (1.0, Some(clock.thermal.now_cd));
            }
        }
        drop_meristems(&mut meristems, &anatomy.organs, &killed);
    }
}
