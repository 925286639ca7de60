//! What a soil is, and never changes.

/// Water moves from bucket to bucket, so their sizes are part of the model and not of the soil's description.
/// Every profile is cut at these depths, and then every 0.3 m, as in DSSAT.
const CUTS_M: [f64; 5] = [0.05, 0.15, 0.3, 0.45, 0.6];
const DEEP_STEP_M: f64 = 0.3;
const THINNEST_CUT_M: f64 = 0.035;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub albedo: f64,
    pub runoff_curve_number: f64,
    pub drainage_per_day: f64,
    pub rain_nitrogen_mg_l: f64,
}

/// Water contents are shares of the volume.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Horizon {
    pub bottom_m: f64,
    pub wilting_point: f64,
    pub field_capacity: f64,
    pub saturation: f64,
    pub carbon_g_m3: f64,
    pub root_preference: f64,
    pub first_water: f64,
    pub first_nitrogen_g_m3: f64,
}

impl Horizon {
    /// The mean by thickness of all that lies between two depths.
    fn mean(horizons: &[Self], [top_m, bottom_m]: [f64; 2]) -> Self {
        let bottoms_m = || horizons.iter().map(|horizon| horizon.bottom_m);
        let first = horizons[bottoms_m().position(|own_m| own_m > top_m).unwrap_or(0)];
        // Counted from the first, a value that they all share comes out exactly.
        let mean = |value: fn(&Self) -> f64| {
            let parts = overlaps_m(bottoms_m(), [top_m, bottom_m]).zip(horizons);
            let excess: f64 = parts.map(|(part_m, horizon)| part_m * (value(horizon) - value(&first))).sum();
            (value(&first) + excess / (bottom_m - top_m)).max(0.0)
        };
        Self {
            bottom_m,
            wilting_point: mean(|horizon| horizon.wilting_point),
            field_capacity: mean(|horizon| horizon.field_capacity),
            saturation: mean(|horizon| horizon.saturation),
            carbon_g_m3: mean(|horizon| horizon.carbon_g_m3),
            root_preference: mean(|horizon| horizon.root_preference),
            first_water: mean(|horizon| horizon.first_water),
            first_nitrogen_g_m3: mean(|horizon| horizon.first_nitrogen_g_m3),
        }
    }
}

/// For a stack of layers from the surface down, how much of each lies between two depths.
fn overlaps_m(
    bottoms_m: impl Iterator<Item = f64>,
    [top_m, bottom_m]: [f64; 2],
) -> impl Iterator<Item = f64> {
    bottoms_m.scan(0.0, move |above_m, own_m| {
        Some((own_m.min(bottom_m) - f64::max(std::mem::replace(above_m, own_m), top_m)).max(0.0))
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    pub top_m: f64,
    pub bottom_m: f64,
    pub horizon: Horizon,
}

impl Layer {
    pub fn thickness_m(&self) -> f64 {
        self.bottom_m - self.top_m
    }

    pub fn mm(&self, water_share: f64) -> f64 {
        1000.0 * self.thickness_m() * water_share
    }

    /// Above the wilting point.
    pub(crate) fn available_mm(&self, water_mm: f64) -> f64 {
        (water_mm - self.mm(self.horizon.wilting_point)).max(0.0)
    }

    /// 0 at the wilting point, and 1 from field capacity up.
    pub fn moist_share(&self, water_mm: f64) -> f64 {
        (self.available_mm(water_mm) / self.available_mm(self.mm(self.horizon.field_capacity))).min(1.0)
    }
}

#[derive(Debug, PartialEq)]
pub struct Profile {
    pub surface: Surface,
    /// At least one, from the top down.
    pub layers: Vec<Layer>,
    /// Down to the first horizon that no root enters. The top layer always takes them.
    pub rootable_m: f64,
}

impl Profile {
    /// There is at least one horizon.
    pub fn new(surface: Surface, horizons: &[Horizon]) -> Self {
        let depth_m = horizons[horizons.len() - 1].bottom_m;
        let tops_m = [0.0].into_iter().chain(horizons.iter().map(|horizon| horizon.bottom_m));
        let rootable_m = tops_m
            .zip(horizons)
            .find(|(_, horizon)| horizon.root_preference == 0.0 && horizon.bottom_m > CUTS_M[0])
            .map_or(depth_m, |(top_m, _)| top_m.max(CUTS_M[0]));
        let (mut bottoms_m, mut top_m) = (Vec::new(), 0.0);
        // No layer reaches through a barrier, or roots would draw on what lies below it.
        for end_m in [rootable_m, depth_m] {
            let cuts_m = CUTS_M.into_iter().chain((3..).map(|step| f64::from(step) * DEEP_STEP_M));
            let within = cuts_m.take_while(|cut_m| cut_m + THINNEST_CUT_M < end_m);
            bottoms_m.extend(within.filter(|&cut_m| cut_m > top_m + THINNEST_CUT_M));
            bottoms_m.extend((end_m > top_m).then_some(end_m));
            top_m = end_m;
        }
        let layer = |(top_m, &bottom_m): (f64, &f64)| Layer {
            top_m,
            bottom_m,
            horizon: Horizon::mean(horizons, [top_m, bottom_m]),
        };
        let layers = [0.0].into_iter().chain(bottoms_m.iter().copied()).zip(&bottoms_m).map(layer).collect();
        Self { surface, layers, rootable_m }
    }

    pub fn bottoms_m(&self) -> Vec<f64> {
        self.layers.iter().map(|layer| layer.bottom_m).collect()
    }

    /// Amounts in other layers of the same soil, as amounts in its own.
    pub(super) fn spread(&self, bottoms_m: &[f64], amounts: &[f64]) -> Vec<f64> {
        let thicknesses_m = || overlaps_m(bottoms_m.iter().copied(), [0.0, f64::MAX]);
        let amount = |layer: &Layer| {
            let parts_m = overlaps_m(bottoms_m.iter().copied(), [layer.top_m, layer.bottom_m]);
            parts_m
                .zip(thicknesses_m())
                .zip(amounts)
                .map(|((part_m, all_m), amount)| part_m / all_m * amount)
                .sum()
        };
        self.layers.iter().map(amount).collect()
    }

    pub fn depth_m(&self) -> f64 {
        self.layers.last().map_or(0.0, |layer| layer.bottom_m)
    }

    /// Each layer that a straight root between two depths lies in, with the share of it that does.
    pub fn shares(&self, depths_m: [f64; 2]) -> impl Iterator<Item = (usize, f64)> {
        const LEAST_SPAN_M: f64 = 1e-4;
        let high_m = depths_m[0].min(depths_m[1]).clamp(0.0, self.depth_m() - LEAST_SPAN_M);
        let low_m = depths_m[0].max(depths_m[1]).min(self.depth_m()).max(high_m + LEAST_SPAN_M);
        let first = self.layers.partition_point(|layer| layer.bottom_m <= high_m);
        (first..).zip(&self.layers[first..]).take_while(move |(_, layer)| layer.top_m < low_m).map(
            move |(index, layer)| {
                (index, (layer.bottom_m.min(low_m) - layer.top_m.max(high_m)) / (low_m - high_m))
            },
        )
    }
}
