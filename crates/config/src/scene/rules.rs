//! Whether a scene has all that its rules ask about.

use crownshy_formats::weather::Variable;

use super::Scene;
use crate::{Rule, schema::Mistake};

impl Scene {
    /// `planting` is the one that it watches.
    pub(super) fn check_rule(&self, rule: &Rule, planting: u32) -> Result<(), Mistake> {
        let refuse = |field: &str, problem: String| Err(Mistake::new(problem).under(field).under("when"));
        let Some(crop) = self.crops.get(planting as usize) else {
            let last = self.crops.len() - 1;
            return refuse(
                "planting",
                format!("there is no planting {planting}; they are numbered from 0 to {last}"),
            );
        };
        if rule.rain_mm.is_some() && !self.weather[0].is_recorded[Variable::Rain] {
            return refuse("rain_mm", "the weather has no rain".to_owned());
        }
        if rule.deficit_mm.is_some() && self.ground.is_none() {
            return refuse("deficit_mm", "only a scene with a `soil` can lack water".to_owned());
        }
        rule.stage
            .iter()
            .try_for_each(|stage| crop.species.check_stage(stage))
            .or_else(|problem| refuse("stage", problem))
    }

    pub(super) fn check_sowing_rules(&self) -> Result<(), Mistake> {
        let check = |index: u32, rule: &Rule| {
            rule.check().map_err(|mistake| mistake.under("when"))?;
            let (field, problem) = if rule.deficit_mm.is_some() {
                ("when.deficit_mm", "a deficit is that of growing plants; a sowing can wait for `rain_mm`")
            } else if rule.stage.is_some() && rule.planting.is_none_or(|watched| watched == index) {
                ("when.stage", "a sowing can wait only for the stage of another `planting`; name it")
            } else {
                return self.check_rule(rule, rule.planting.unwrap_or(index));
            };
            Err(Mistake::new(problem).under(field))
        };
        (0..).zip(&self.settings.plantings).try_for_each(|(index, planting)| {
            let checked = planting.when.as_ref().map_or(Ok(()), |rule| check(index, rule));
            checked.map_err(|mistake| mistake.under(format!("plantings.{index}")))
        })
    }
}
