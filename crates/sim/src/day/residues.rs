//! What plants shed and leave behind goes into the soil. What is harvested does not.

use crownshy_config::Ground;
use crownshy_soil::{Residue, State};

use super::Soil;
use crate::process::{Condition, Emphasis::Usual, OrganicFigures, Process, Season, daily, plots::NITROGEN};

/// Its work is done by the systems that shed and cut, through `Remains`.
pub(super) fn process() -> Process {
    let has_residues = Condition::new(
        "a soil whose nitrogen can limit growth",
        |plan| plan.ground.as_ref().is_some_and(|ground| ground.soil.nitrogen_limits),
        |day| day.soil.as_ref().is_some_and(|soil| soil.organic.is_some()),
    );
    let column = |name, meaning, read: fn(&OrganicFigures) -> f64| {
        daily(name, "g/m²", meaning, move |day| day.soil.as_ref()?.organic.as_ref().map(read))
            .only_with(&has_residues)
    };
    Process::built_in("residues").outputs([
        column("fertiliser_g_m2", "The nitrogen that was given that day.", |own| own.fertiliser_g_m2),
        column(
            "removed_nitrogen_g_m2",
            "The part of the plants' nitrogen that harvests have taken off the field.",
            |own| own.removed_nitrogen_g_m2,
        ),
        column(
            "residue_nitrogen_g_m2",
            "The part that is in residues, and in the microbes that live on them.",
            |own| own.residue_nitrogen_g_m2,
        )
        .plotted(&NITROGEN, "residues", Usual),
        column("residue_carbon_g_m2", "The carbon in those.", |own| own.residue_carbon_g_m2),
        column("humus_carbon_g_m2", "All other organic carbon in the profile.", |own| own.humus_carbon_g_m2),
    ])
}

/// A dead part of a plant.
#[derive(Clone, Copy)]
pub(super) struct Remains {
    pub dry_g: f64,
    pub nitrogen_g: f64,
    /// The ends of a root. `None` for a part of the shoot.
    pub depths_m: Option<[f64; 2]>,
}

impl Remains {
    pub fn return_to(self, ground: &Ground, state: &mut State) {
        if ground.soil.nitrogen_limits && self.dry_g + self.nitrogen_g > 0.0 {
            let [dry_g_m2, nitrogen_g_m2] =
                [self.dry_g, self.nitrogen_g].map(|mass_g| mass_g / ground.area_m2);
            state.add_residue(&ground.profile, Residue { dry_g_m2, nitrogen_g_m2, depths_m: self.depths_m });
        }
    }
}

impl Soil {
    pub(super) fn receive(&mut self, season: &Season, remains: Remains) {
        if let (Some(ground), Some(state)) = (&season.plan.ground, &mut self.0) {
            remains.return_to(ground, state);
        }
    }
}
