//! A day's rows of the daily tables.

use std::{borrow::Cow, sync::Arc};

use crate::process::{DayFigures, NitrogenFigures, OrganicFigures, SoilFigures};

/// The scene's figures, and each planting's if there are several.
///
/// Most plantings of a long rotation are not in the field on any one day. Such a row has nothing new but the scene's weather
/// and soil, so an earlier day's stands for it, and memory grows with the years and not with their square.
#[derive(Clone, Debug, PartialEq)]
pub struct DayRows {
    pub scene: Arc<DayFigures>,
    plantings: Arc<[Arc<DayFigures>]>,
}

/// A planting's earlier row, with all that the whole scene shares on a later day.
fn carried_over(earlier: &DayFigures, scene: &DayFigures) -> DayFigures {
    let soil = |(own, all): (&SoilFigures, &SoilFigures)| SoilFigures {
        root_depth_m: own.root_depth_m,
        water_stress_share: own.water_stress_share,
        nitrogen: (own.nitrogen.zip(all.nitrogen))
            .map(|(own, all)| NitrogenFigures { stress_share: own.stress_share, ..all }),
        organic: (own.organic.zip(all.organic))
            .map(|(own, all)| OrganicFigures { removed_nitrogen_g_m2: own.removed_nitrogen_g_m2, ..all }),
        layers: Vec::new(),
        ..*all
    };
    DayFigures {
        day: scene.day,
        date: scene.date.clone(),
        tmin_c: scene.tmin_c,
        tmax_c: scene.tmax_c,
        srad_mj_m2: scene.srad_mj_m2,
        rain_mm: scene.rain_mm,
        ground_light_share: scene.ground_light_share,
        soil: earlier.soil.as_ref().zip(scene.soil.as_ref()).map(soil),
        measured: scene.measured.clone(),
        ..earlier.clone()
    }
}

impl DayRows {
    /// `eve` has the rows of the day before.
    pub fn new(scene: &DayFigures, plantings: &[DayFigures], eve: Option<&Self>) -> Self {
        let kept = |(planting, today): (usize, &DayFigures)| {
            let earlier =
                eve.and_then(|eve| eve.plantings.get(planting)).filter(|_| today.standing_plants == Some(0));
            let same = earlier.filter(|earlier| carried_over(earlier, scene) == *today);
            same.cloned().unwrap_or_else(|| Arc::new(today.clone()))
        };
        Self { scene: Arc::new(scene.clone()), plantings: plantings.iter().enumerate().map(kept).collect() }
    }

    /// Adds a day to those of a run, from the rows that `all` gave. There is at least the scene's.
    pub fn push(days: &mut Vec<Self>, rows: &[DayFigures]) {
        days.push(Self::new(&rows[0], &rows[1..], days.last()));
    }

    /// The row of a table: 0 is the scene's, and a planting's is 1 more than its number.
    pub fn table(&self, index: usize) -> Option<Cow<'_, DayFigures>> {
        let kept = index.checked_sub(1).map_or(Some(&self.scene), |planting| self.plantings.get(planting))?;
        Some(if kept.day == self.scene.day {
            Cow::Borrowed(kept)
        } else {
            Cow::Owned(carried_over(kept, &self.scene))
        })
    }

    /// Those of every table.
    pub fn all(&self) -> impl Iterator<Item = Cow<'_, DayFigures>> {
        (0..).map_while(|index| self.table(index))
    }

    /// The figures of a planting's own plants, which are the scene's if it is the only one.
    /// While it is not in the field, their date, weather and soil may be an earlier day's.
    pub fn of_planting(&self, planting: usize) -> &DayFigures {
        self.plantings.get(planting).unwrap_or(&self.scene)
    }
}
