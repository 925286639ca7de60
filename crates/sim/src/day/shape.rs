//! Each organ asks for the form that its offer would give it.

use bevy_ecs::{
    entity::Entity,
    resource::Resource,
    system::{Query, Res, ResMut},
};
use crownshy_config::{Action, events::Tying};

use crate::{
    giving_way::{Request, Solver},
    physiology::{
        climbing::Supports,
        organ_types::OrganTypes,
        wanted_form::{Shaped, Shaping, Shown},
    },
    plant::{
        Ageing, Anatomy, Biomass, CarbonBalance, Clock, Expansion, Field, Form, Identity, Offer, Plant, Seat,
    },
    process::{Phase, Process, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("morphogenesis").scratch(|_| Requests::default()).system(Phase::Shape, make_requests)
}

/// Each plant's requests, in the order in which they are tried.
#[derive(Resource, Default)]
pub(super) struct Requests(pub Vec<Vec<Request>>);

type Asker<'a> = (&'a Plant, &'a OrganTypes, &'a Clock, &'a CarbonBalance);
type Parts<'a> = (&'a Seat, &'a Form, &'a Expansion, &'a Biomass, &'a Ageing, &'a Offer);

pub(super) fn make_requests(
    (season, mut field, solver, mut all_requests): (Res<Season>, Field, Res<Solver>, ResMut<Requests>),
    mut plants: Query<(Entity, Asker)>,
    all_organs: Query<(Entity, Parts)>,
) {
    let ties = season.plan.settings.events.iter().filter_map(|event| match &event.action {
        Action::Tie(tie) if event.day <= season.day => Some(tie),
        _ => None,
    });
    let ties: Vec<_> = ties.collect();
    let of_plant = |(Plant { species, planting, .. }, types, clock, carbon): Asker,
                    anatomy: &Anatomy,
                    parts: &mut [Parts]| {
        if clock.is_dormant() && clock.season > 0 {
            return Vec::new();
        }
        let shaped = anatomy.organs.iter().zip(&anatomy.parents).zip(parts).map(
            |((organ, &parent), &mut (seat, form, expansion, mass, ageing, offer))| {
                let shown = solver.body(organ.id).map(|body| Shown {
                    form,
                    pose: body.pose,
                    centre_m: body.bounds.centre(),
                });
                Shaped {
                    organ,
                    organ_type: &types[organ.organ_type],
                    parent,
                    seat: *seat,
                    expansion,
                    mass,
                    ageing,
                    offer,
                    shown,
                }
            },
        );
        let organs: Vec<Shaped> = shaped.collect();
        let way_out = &|point_m, heading| solver.way_to_the_sky(point_m, heading);
        let is_ours = |tie: &&Tying| tie.planting.is_none_or(|number| number as usize == *planting);
        let shaping = Shaping {
            supports: Supports { surfaces: &season.scene.obstacles.surfaces, obstacle: None },
            ties: &ties.iter().copied().filter(is_ours).collect::<Vec<_>>(),
            species,
            bloom: clock.bloom(species),
            towards_light: carbon.towards_light,
            wilt_share: carbon.stress.wilt_share as f32,
            way_out,
        };
        let request = |(asker, form, purpose): (usize, _, _)| {
            let &Identity { id, shoot, .. } = organs[asker].organ;
            Request { id, shoot, purpose, form, granted_share: None }
        };
        let mut requests: Vec<Request> = shaping.wanted_forms(&organs).into_iter().map(request).collect();
        requests.sort_unstable_by_key(|request| (request.shoot, request.id));
        requests
    };
    all_requests.0 = field.map(&mut plants, all_organs.iter(), of_plant);
}
