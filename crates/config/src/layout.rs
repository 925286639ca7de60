//! Where the seeds of a planting go.

use glam::Vec2;

use super::schema::{Mistake, choices, settings};

/// No plant stands farther from the origin, so that positions stay exact to a few micrometres.
pub(super) const EXTENT_M: f64 = 100.0;

const PLANT_SPACING_M: [f64; 2] = [0.005, 20.0];

choices! {
    enum Layout {
        /// One plant.
        Single(single: Single) = "Single(x_m: 0.0, z_m: 0.0)",
        /// Rows that run along z, centred on the offset.
        Rows(rows: Rows) = "Rows(rows: 2, per_row: 5, row_spacing_m: 0.38, plant_spacing_m: 0.1)",
        /// A plant at each (x, z) of a list, in metres.
        Positions(list: Positions) = "Positions(at_m: [(-0.1, 0.0), (0.1, 0.0)])",
    }
}

settings! {
    struct Single {
        /// Distance to the east.
        x_m: f32 = 0.0, range(-EXTENT_M, EXTENT_M), unit("m"), called("East");
        /// Distance to the south.
        z_m: f32 = 0.0, range(-EXTENT_M, EXTENT_M), unit("m"), called("South");
    }

    struct Rows {
        /// The number of rows of plants.
        rows: u32 = 2, range(1.0, 50_000.0), unit("rows of plants"), required();
        /// The number of plants in each row.
        per_row: u32 = 5, range(1.0, 50_000.0), unit("plants"), required(), called("Plants in a row");
        /// The distance between rows.
        row_spacing_m: f32 = 0.38, range(0.01, 20.0), unit("m"), required();
        /// The distance between plants in a row. Give this or plants_per_m2.
        plant_spacing_m: Option<f32> = None, range(PLANT_SPACING_M[0], PLANT_SPACING_M[1]), unit("m");
        /// The density, which sets the distance between plants in a row. Give this or plant_spacing_m.
        plants_per_m2: Option<f32> = None, range(0.01, 2000.0), unit("/m²"), called("Density");
    }

    struct Positions {
        /// The (x, z) of each plant.
        at_m: Vec<[f32; 2]> = vec![[0.0; 2]], range(-EXTENT_M, EXTENT_M), unit("m"), required(), called("Places, east and south");
    }
}

impl Rows {
    pub(crate) fn spacing_m(&self) -> Result<Vec2, Mistake> {
        let along_row = match (self.plant_spacing_m, self.plants_per_m2) {
            (Some(spacing_m), None) => spacing_m,
            (None, Some(density)) => 1.0 / (density * self.row_spacing_m),
            _ => {
                return Err(Mistake::new("give either plant_spacing_m or plants_per_m2"));
            }
        };
        if !(PLANT_SPACING_M[0] as f32..=PLANT_SPACING_M[1] as f32).contains(&along_row) {
            let [low, high] = PLANT_SPACING_M;
            let problem = format!(
                "this puts plants {along_row} m apart in the row, which must be from {low} to {high} m"
            );
            return Err(Mistake::new(problem).under("plants_per_m2"));
        }
        Ok(Vec2::new(self.row_spacing_m, along_row))
    }
}

impl Layout {
    pub fn plant_count(&self) -> u64 {
        match self {
            Self::Single(_) => 1,
            Self::Rows(rows) => u64::from(rows.rows) * u64::from(rows.per_row),
            Self::Positions(list) => list.at_m.len() as u64,
        }
    }

    /// The (x, z) of each plant, and the size of the ground that rows cover.
    pub(super) fn arrange(&self) -> Result<(Vec<Vec2>, Option<Vec2>), Mistake> {
        match self {
            Self::Single(single) => Ok((vec![Vec2::new(single.x_m, single.z_m)], None)),
            Self::Positions(list) if list.at_m.is_empty() => {
                Err(Mistake::new("list at least one position").under("at_m"))
            }
            Self::Positions(list) => Ok((list.at_m.iter().copied().map(Vec2::from).collect(), None)),
            Self::Rows(rows) => {
                let (spacing_m, counts) =
                    (rows.spacing_m()?, Vec2::new(rows.rows as f32, rows.per_row as f32));
                let cells = (0..rows.rows)
                    .flat_map(|row| (0..rows.per_row).map(move |index| Vec2::new(row as f32, index as f32)));
                Ok((
                    cells.map(|cell| (cell - (counts - 1.0) * 0.5) * spacing_m).collect(),
                    Some(counts * spacing_m),
                ))
            }
        }
    }
}
