//! A species' parameters that change in mid-season. Each acts from its day, or the run stops there.

use crownshy_config::{Species, schema::Milestone, species::Sink};

use crate::plant::{Clock, Expansion, Meristems};

/// Why it is too late, for a sown plant that comes up at `emergence_cd`.
pub fn passed(
    milestone: Milestone,
    species: &Species,
    clock: &Clock,
    emergence_cd: f64,
) -> Option<&'static str> {
    let development = &species.development;
    let juvenile_cd: f32 =
        (1..=development.juvenile_nodes).map(|rank| development.phyllochron_cd.at(rank)).sum();
    let emerged_cd = clock.thermal.now_cd - emergence_cd;
    match milestone {
        Milestone::Sowing => Some("been sown"),
        Milestone::Cotyledons => (emerged_cd > 0.0).then_some("formed its cotyledons and its first roots"),
        Milestone::JuvenileLeaves => {
            (emerged_cd > juvenile_cd.into()).then_some("formed its juvenile leaves")
        }
        Milestone::Flowering => {
            (!species.is_perennial() && clock.since_flowering_cd() > 0.0).then_some("flowered")
        }
    }
}

impl Clock {
    /// A plant that is already past its new time of flowering flowers today.
    pub fn adopt(&mut self, old: &Species, new: &Species) {
        if self.since_flowering_cd() <= 0.0 {
            let later_cd = new.development.flowering_cd - old.development.flowering_cd;
            self.first_flower_cd = (self.first_flower_cd + later_cd).max(self.flowering.now_cd);
        }
    }
}

impl Meristems {
    pub fn adopt(&mut self, old: &Species, new: &Species, clock: &Clock) {
        for apex in &mut self.apices {
            let most_nodes = |species: &Species| {
                if apex.order == 0 { species.stem.max_nodes } else { species.branches.max_nodes }
            };
            if new.is_perennial() {
                let factor = most_nodes(new) as f32 / most_nodes(old) as f32;
                apex.vigour_nodes *= factor;
                if !apex.is_spur {
                    apex.nodes_left = (apex.nodes_left as f32 * factor).round() as u32;
                }
                continue;
            }
            if (most_nodes(new), new.stem.max_nodes) != (most_nodes(old), old.stem.max_nodes) {
                let made = if apex.order == 0 { apex.size_rank } else { apex.next_rank };
                let own_left = (most_nodes(new) + 1).saturating_sub(made);
                apex.nodes_left = own_left.min((new.stem.max_nodes + 1).saturating_sub(apex.size_rank));
            }
            let later_cd = new.branches.delay_cd - old.branches.delay_cd;
            if apex.order > 0 && apex.shoot.is_none() && later_cd != 0.0 {
                apex.next_node_cd = (apex.next_node_cd + later_cd).max(clock.thermal.now_cd);
            }
        }
        for bud in &mut self.flower_buds {
            bud.ready_cd += new.flowers.delay_cd - old.flowers.delay_cd;
        }
    }
}

impl Expansion {
    /// The organ stays as far through its growth as it was.
    pub fn adopt(&mut self, old: &Sink, new: &Sink) {
        self.clock_cd *= new.duration_cd / old.duration_cd;
    }
}
