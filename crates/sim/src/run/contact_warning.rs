//! What a run says when contact has stunted its plants.

use crownshy_config::Collisions;

use crate::{
    plant::{Losses, Obstruction, OrganKind},
    process::Record,
};

/// A run says so when contact has cost more than this share of its growth.
const NOTABLE_LOSS_SHARE: f64 = 0.1;
/// A cause is named if it has this share of the largest.
const NOTABLE_CAUSE_SHARE: f64 = 0.3;
const MOST_CAUSES: usize = 3;

fn remedy(kind: OrganKind, obstruction: Obstruction, policy: Collisions) -> String {
    let could_push = policy == Collisions::Strict && (kind.is_stem() || kind.is_harvested());
    match obstruction {
        Obstruction::OwnPlant(other) | Obstruction::Neighbour(other) if could_push && !other.is_stem() => {
            "set `collisions: StemsPush`".to_owned()
        }
        Obstruction::Neighbour(_) => "sow more widely".to_owned(),
        Obstruction::OwnPlant(_) => format!("raise {}", kind.bend_parameter()),
        Obstruction::Obstacle => "move the obstacles".to_owned(),
        Obstruction::Ground => "let the lowest organs stand higher or steeper".to_owned(),
    }
}

pub(super) fn contact_warning(record: &Record, policy: Collisions) -> Option<String> {
    let lost_share = Some(record.scene.growth_lost_share).filter(|&share| share > NOTABLE_LOSS_SHARE)?;
    let mut losses = Losses::default();
    for &(kind, obstruction, mass_g) in record.plants.iter().flat_map(|plant| &plant.losses.0) {
        losses.add(kind, obstruction, mass_g);
    }
    losses.0.sort_by(|a, b| b.2.total_cmp(&a.2));
    let (mut causes, mut remedies) = (Vec::new(), Vec::new());
    let notable =
        losses.0.iter().take(MOST_CAUSES).filter(|loss| loss.2 >= NOTABLE_CAUSE_SHARE * losses.0[0].2);
    for &(kind, obstruction, _) in notable {
        let met = match obstruction {
            Obstruction::Ground => "the ground".to_owned(),
            Obstruction::Obstacle => "obstacles".to_owned(),
            Obstruction::OwnPlant(other) => format!("their own plant's {}s", other.name()),
            Obstruction::Neighbour(other) => format!("other plants' {}s", other.name()),
        };
        causes.push(format!("{}s against {met}", kind.name()));
        remedies.extend(Some(remedy(kind, obstruction, policy)).filter(|remedy| !remedies.contains(remedy)));
    }
    let loss = format!("contact has cost {:.0}% of the growth", 100.0 * lost_share);
    Some(match causes.is_empty() {
        true => loss,
        false => format!(
            "{loss}, most of all in {}. To lose less, {}",
            causes.join(" and in "),
            remedies.join(", or ")
        ),
    })
}
