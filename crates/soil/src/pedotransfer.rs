//! The water that a soil holds, from its sand, clay and organic matter (Saxton and Rawls 2006, equations 1 to 6).

/// Their samples had no more.
pub const MOST_CLAY_PERCENT: f64 = 60.0;
pub const MOST_ORGANIC_MATTER_PERCENT: f64 = 8.0;
const MINERAL_DENSITY_G_CM3: f64 = 2.65;

/// Water contents are shares of the volume.
#[derive(Clone, Copy, Debug)]
pub struct Retention {
    pub wilting_point: f64,
    pub field_capacity: f64,
    pub saturation: f64,
    pub bulk_density_g_cm3: f64,
}

/// All are percentages of the mass. The error names what is out of the equations' reach.
pub fn retention(sand_percent: f64, clay_percent: f64, organic_percent: f64) -> Result<Retention, String> {
    if sand_percent.min(clay_percent) < 0.0 || sand_percent + clay_percent > 100.0 {
        return Err(format!(
            "sand ({sand_percent}%) and clay ({clay_percent}%) must add up to between 0 and 100%"
        ));
    }
    let (sand, clay) = (sand_percent / 100.0, clay_percent / 100.0);
    let terms =
        [sand, clay, organic_percent, sand * organic_percent, clay * organic_percent, sand * clay, 1.0];
    let regression = |factors: [f64; 7]| factors.iter().zip(terms).map(|(factor, term)| factor * term).sum();
    let dry: f64 = regression([-0.024, 0.487, 0.006, 0.005, -0.013, 0.068, 0.031]);
    let moist: f64 = regression([-0.251, 0.195, 0.011, 0.006, -0.027, 0.452, 0.299]);
    let drainable: f64 = regression([0.278, 0.034, 0.022, -0.018, -0.027, -0.584, 0.078]);

    let wilting_point = 1.14 * dry - 0.02;
    let field_capacity = 1.283 * moist * moist + 0.626 * moist - 0.015;
    let saturation = field_capacity + (1.636 * drainable - 0.107) - 0.097 * sand + 0.043;
    let was_sampled = clay_percent <= MOST_CLAY_PERCENT && organic_percent <= MOST_ORGANIC_MATTER_PERCENT;
    if !was_sampled || ![0.0, wilting_point, field_capacity, saturation].is_sorted_by(|a, b| a < b) {
        return Err(format!(
            "Saxton and Rawls's equations do not hold for {sand_percent}% sand, {clay_percent}% clay and {organic_percent:.1}% organic matter, \
             nor for over {MOST_CLAY_PERCENT}% clay or {MOST_ORGANIC_MATTER_PERCENT}% organic matter; give the layers' wilting_point, field_capacity and saturation"
        ));
    }
    let bulk_density_g_cm3 = (1.0 - saturation) * MINERAL_DENSITY_G_CM3;
    Ok(Retention { wilting_point, field_capacity, saturation, bulk_density_g_cm3 })
}
