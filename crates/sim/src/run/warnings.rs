//! What a run tells its user of how the plants have fared.

use super::{Simulation, contact_warning::contact_warning};

/// Plants that lack this share of their critical nitrogen have lost growth that a grower would notice.
const NOTABLE_DEFICIT_SHARE: f64 = 0.2;

impl Simulation {
    /// Whether contact has stunted the plants, frost has killed them, they are stuck, or nobody has fed them.
    pub fn warnings(&self) -> impl Iterator<Item = String> + use<> {
        let record = self.record();
        let frost = record
            .scene
            .frost_date
            .as_ref()
            .map(|date| format!("frost killed plants on {date}, before they matured"));
        let stuck = record.plants.chunk_by(|a, b| a.planting == b.planting).filter_map(|plants| {
            let need = plants.iter().find_map(|plant| plant.waits_for.as_ref())?;
            Some(format!("planting {} is stuck: it waits for {need}", plants[0].planting))
        });
        contact_warning(record, self.scene().settings.collisions)
            .into_iter()
            .chain(frost)
            .chain(stuck.collect::<Vec<_>>())
            .chain(self.unfertilised())
            .chain(record.warnings.clone())
    }

    fn unfertilised(&self) -> Option<String> {
        let deficits =
            self.past().iter().flat_map(|rows| &rows[..]).filter_map(|row| row.soil.as_ref()?.nitrogen);
        let is_short = || deficits.into_iter().any(|nitrogen| nitrogen.stress_share > NOTABLE_DEFICIT_SHARE);
        ( !self.plan().is_fertilised() && is_short()).then(|| {
            "the plants ran short of nitrogen, and the scene gives no fertiliser; give some, or give the soil \
             `nitrogen_limits: false` for a crop that never lacks it"
                .to_owned()
        })
    }
}
