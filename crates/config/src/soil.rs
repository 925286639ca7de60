//! A scene's soil, and the water and fertiliser that it is given.

use chrono::NaiveDate;

use crownshy_soil::pedotransfer::{self, Retention};

use super::{
    schema::{About, Mistake, Setting, Value, choices, settings},
    syntax::Node,
};

pub(super) const DEEPEST_M: f64 = 20.0;
const ORGANIC_MATTER_PER_CARBON: f64 = 1.0 / crownshy_formats::soil::CARBON_IN_ORGANIC_MATTER;

/// A usual arable soil: each horizon's top and bottom, its organic carbon in percent, and its root preference.
/// Its topsoil has the 2.5% of organic matter that Saxton and Rawls's table is for.
const USUAL_HORIZONS: [([f64; 2], f64, f64); 4] =
    [([0.0, 0.3], 1.45, 1.0), ([0.3, 0.6], 0.6, 0.45), ([0.6, 1.0], 0.3, 0.22), ([1.0, DEEPEST_M], 0.1, 0.1)];

/// The usual horizons between two depths, each with its bottom, organic carbon and root preference.
pub(super) fn usual_horizons(top_m: f64, bottom_m: f64) -> impl Iterator<Item = (f64, f64, f64)> {
    let within =
        USUAL_HORIZONS.into_iter().filter(move |(ends_m, ..)| ends_m[0] < bottom_m && ends_m[1] > top_m);
    within.map(move |(ends_m, carbon_percent, preference)| {
        (ends_m[1].min(bottom_m), carbon_percent, preference)
    })
}

settings! {
    /// Give one of `texture`, `file`, `layers`, and `sand_percent` with `clay_percent`.
    struct Soil {
        /// A USDA class, with its published values. `soil: Loam` is short for `soil: (texture: Loam)`.
        texture: Option<Texture> = None;
        /// The path of a DSSAT .SOL file, or of a table of layers.
        file: Option<String> = None;
        /// The id of the profile, if that file holds several.
        profile: Option<String> = None;
        /// A measured profile, from the top down.
        layers: Vec<SoilLayer> = Vec::new();
        /// The sand in its mineral part, by mass. Its water then follows from Saxton and Rawls's (2006) equations.
        sand_percent: Option<f64> = None, range(0.0, 100.0), unit("%");
        /// The clay in it.
        clay_percent: Option<f64> = None, range(0.0, 100.0), unit("%");
        /// The organic matter in the top 0.3 m of such a soil, or of a texture. It falls with depth, and is 2.5% unless stated.
        organic_matter_percent: Option<f64> = None, range(0.0, 100.0), unit("%");
        /// The depth at which the soil or the pot ends. Without it, a profile's own, or 1.5 m for a texture.
        depth_m: Option<f64> = None, range(0.05, DEEPEST_M), unit("m");
        /// The soil's surface, for a pot or a lone plant. Without it, the ground that figures refer to.
        area_m2: Option<f64> = None, range(0.0005, 40_000.0), unit("m²");
        /// The share of sunlight that the bare soil reflects. Without it, the file's, or 0.13.
        albedo: Option<f64> = None, range(0.0, 0.9);
        /// The SCS curve number: the higher, the more rain runs off. Without it, the file's or the texture's, or 76.
        runoff_curve_number: Option<f64> = None, range(1.0, 100.0);
        /// The share of the water above field capacity that drains in a day. Without it, the file's or the texture's, or 0.4.
        drainage_per_day: Option<f64> = None, range(0.0, 1.0), unit("/d");
        /// The date of the starting water and nitrogen. The soil runs bare from then until sowing.
        measured_on: Option<NaiveDate> = None;
        /// How full a layer starts if it states no water: 0 is the wilting point and 1 field capacity.
        water_share: f64 = 1.0, range(0.0, 1.0), called("Water at the start");
        /// Whether plants can run short of nitrogen.
        nitrogen_limits: bool = true, called("Nitrogen can run short");
        /// The mineral nitrogen in each metre of depth at the start, where a layer states none.
        nitrogen_g_m3: f64 = 5.0, range(0.0, 1000.0), unit("g/m³"), called("Nitrogen at the start");
        /// The nitrate and ammonium nitrogen in the rain.
        rain_nitrogen_mg_l: f64 = 1.0, range(0.0, 20.0), unit("mg/l"), called("Nitrogen in rain");
        /// Irrigates up to field capacity whenever the rooted soil holds less than this share of its available water.
        irrigate_below_share: Option<f64> = None, range(0.0, 1.0), called("Irrigate below a share of");
    }

    struct SoilLayer {
        /// The depth of its lower face.
        bottom_m: f64 = 0.3, range(0.005, DEEPEST_M), unit("m"), required();
        /// The water that roots cannot take.
        wilting_point: f64 = 0.14, range(0.0, 1.0), unit("m³/m³"), required();
        /// The water that it holds against drainage.
        field_capacity: f64 = 0.28, range(0.0, 1.0), unit("m³/m³"), required();
        /// The water that fills all its pores.
        saturation: f64 = 0.46, range(0.0, 1.0), unit("m³/m³"), required();
        /// Dry mass per volume.
        bulk_density_g_cm3: f64 = 1.4, range(0.02, 2.65), unit("g/cm³");
        /// Organic carbon, from which nitrogen is mineralised. Without it, that of a texture's soil at the same depth.
        organic_carbon_percent: Option<f64> = None, range(0.0, 60.0), unit("%");
        /// How readily roots grow in it. At 0 they stop.
        root_preference: f64 = 1.0, range(0.0, 1.0);
        /// Its water at the start.
        water: Option<f64> = None, range(0.0, 1.0), unit("m³/m³");
        /// Its nitrate and ammonium nitrogen at the start.
        nitrogen_g_m2: Option<f64> = None, range(0.0, 1000.0), unit("g/m²");
    }
}

choices! {
    #[derive(Copy)]
    enum Texture {
        /// 40% sand and 20% clay.
        Loam,
        /// 88% sand and 5% clay.
        Sand,
        /// 80% sand and 5% clay.
        LoamySand,
        /// 65% sand and 10% clay.
        SandyLoam,
        /// 20% sand and 15% clay.
        SiltLoam,
        /// 10% sand and 5% clay.
        Silt,
        /// 60% sand and 25% clay.
        SandyClayLoam,
        /// 30% sand and 35% clay.
        ClayLoam,
        /// 10% sand and 35% clay.
        SiltyClayLoam,
        /// 10% sand and 45% clay.
        SiltyClay,
        /// 50% sand and 40% clay.
        SandyClay,
        /// 25% sand and 50% clay.
        Clay,
    }
}

/// A soil as a scene states it: in full, or by the name of its texture alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StatedSoil(pub Soil);

/// The fields that the bare name of a texture stands for, such as `Loam` or `"sandy loam"`.
pub(super) fn in_full(node: Node) -> Option<String> {
    let is_name = node.entries().is_none() && node.text() != "None";
    is_name.then(|| format!("(texture: {})", node.text().replace(['"', ' ', '_', '-'], "")))
}

impl Setting for StatedSoil {
    fn read(&mut self, node: Node, about: &About) -> Result<(), Mistake> {
        match in_full(node) {
            Some(text) => self.0.read(Node::parse(&text).unwrap_or(node), about),
            None => self.0.read(node, about),
        }
    }

    fn value(&self) -> Value<'_> {
        self.0.value()
    }
}

/// A class's sand and clay in percent, its water and density from Table 3 of Saxton and Rawls (2006), and its usual hydrologic group.
type Class = (Texture, [f64; 2], [f64; 4], usize);

const CLASSES: [Class; 12] = [
    (Texture::Sand, [88.0, 5.0], [0.05, 0.10, 0.46, 1.43], 0),
    (Texture::LoamySand, [80.0, 5.0], [0.05, 0.12, 0.46, 1.43], 0),
    (Texture::SandyLoam, [65.0, 10.0], [0.08, 0.18, 0.45, 1.46], 0),
    (Texture::Loam, [40.0, 20.0], [0.14, 0.28, 0.46, 1.43], 1),
    (Texture::SiltLoam, [20.0, 15.0], [0.11, 0.31, 0.48, 1.38], 1),
    (Texture::Silt, [10.0, 5.0], [0.06, 0.30, 0.48, 1.38], 1),
    (Texture::SandyClayLoam, [60.0, 25.0], [0.17, 0.27, 0.43, 1.50], 2),
    (Texture::ClayLoam, [30.0, 35.0], [0.22, 0.36, 0.48, 1.39], 3),
    (Texture::SiltyClayLoam, [10.0, 35.0], [0.22, 0.38, 0.51, 1.30], 3),
    (Texture::SiltyClay, [10.0, 45.0], [0.27, 0.41, 0.52, 1.26], 3),
    (Texture::SandyClay, [50.0, 40.0], [0.25, 0.36, 0.44, 1.47], 3),
    (Texture::Clay, [25.0, 50.0], [0.30, 0.42, 0.50, 1.33], 3),
];

/// For each hydrologic group, the curve number of a row crop, and our own choice of drainage.
const GROUPS: [(f64, f64); 4] = [(64.0, 0.65), (76.0, 0.4), (84.0, 0.25), (87.0, 0.15)];

/// The curve number and the drainage of the class that is nearest to a soil's sand and clay.
pub(super) fn runoff_and_drainage([sand_percent, clay_percent]: [f64; 2]) -> (f64, f64) {
    let distance = |(_, [sand, clay], ..): &Class| (sand - sand_percent).abs() + (clay - clay_percent).abs();
    let nearest = CLASSES.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    GROUPS[nearest.map_or(0, |class| class.3)]
}

/// By Saxton and Rawls's equations, to the three decimals that they are good for.
pub(super) fn retention([sand, clay]: [f64; 2], carbon_percent: f64) -> Result<[f64; 4], String> {
    let organic_percent = (carbon_percent * ORGANIC_MATTER_PER_CARBON * 1e6).round() / 1e6;
    let Retention { wilting_point, field_capacity, saturation, bulk_density_g_cm3 } =
        pedotransfer::retention(sand, clay, organic_percent)?;
    Ok([wilting_point, field_capacity, saturation, bulk_density_g_cm3]
        .map(|value| (value * 1e3).round() / 1e3))
}

impl Soil {
    /// The usual horizons, with its organic matter. `water` is given a horizon's carbon.
    fn of_horizons(
        &self,
        sand_and_clay: [f64; 2],
        depth_m: f64,
        water: impl Fn(f64) -> Result<[f64; 4], String>,
    ) -> Result<Self, Mistake> {
        let usual_percent = USUAL_HORIZONS[0].1 * ORGANIC_MATTER_PER_CARBON;
        let richness_factor = self.organic_matter_percent.map_or(1.0, |percent| percent / usual_percent);
        let layer = |(bottom_m, usual_carbon_percent, root_preference): (f64, f64, f64)| {
            let carbon_percent = richness_factor * usual_carbon_percent;
            let [wilting_point, field_capacity, saturation, bulk_density_g_cm3] =
                water(carbon_percent).map_err(Mistake::new)?;
            Ok(SoilLayer {
                bottom_m,
                wilting_point,
                field_capacity,
                saturation,
                bulk_density_g_cm3,
                organic_carbon_percent: Some(carbon_percent),
                root_preference,
                ..SoilLayer::default()
            })
        };
        let (curve_number, drainage_per_day) = runoff_and_drainage(sand_and_clay);
        Ok(Self {
            layers: usual_horizons(0.0, depth_m).map(layer).collect::<Result<_, Mistake>>()?,
            runoff_curve_number: Some(curve_number),
            drainage_per_day: Some(drainage_per_day),
            ..Self::default()
        })
    }

    pub(super) fn of_particles(&self, sand_and_clay: [f64; 2], depth_m: f64) -> Result<Self, Mistake> {
        self.of_horizons(sand_and_clay, depth_m, |carbon_percent| retention(sand_and_clay, carbon_percent))
    }

    pub(super) fn of_texture(&self, texture: Texture, depth_m: f64) -> Result<Self, Mistake> {
        let class = CLASSES.iter().find(|class| class.0 == texture).expect("every texture is a class");
        match self.organic_matter_percent {
            Some(_) => self.of_particles(class.1, depth_m),
            None => self.of_horizons(class.1, depth_m, |_| Ok(class.2)),
        }
    }
}

impl SoilLayer {
    pub(super) fn check(&self, top_m: f64) -> Result<(), Mistake> {
        let Self { bottom_m, wilting_point, field_capacity, saturation, water, .. } = *self;
        let (field, problem) = if bottom_m <= top_m {
            ("bottom_m", format!("bottom_m ({bottom_m}) must be deeper than the layer above ends ({top_m})"))
        } else if wilting_point >= field_capacity {
            (
                "wilting_point",
                format!("wilting_point ({wilting_point}) must be below field_capacity ({field_capacity})"),
            )
        } else if field_capacity > saturation {
            (
                "field_capacity",
                format!("field_capacity ({field_capacity}) must not be above saturation ({saturation})"),
            )
        } else if let Some(water) = water.filter(|&water| water > saturation) {
            ("water", format!("water ({water}) must not be above saturation ({saturation})"))
        } else {
            return Ok(());
        };
        Err(Mistake::new(problem).under(field))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_equations_give_the_papers_own_table() {
        for (texture, sand_and_clay, tabled, _) in CLASSES {
            let found = retention(sand_and_clay, USUAL_HORIZONS[0].1).unwrap();
            let is_near = found.iter().zip(tabled).all(|(found, tabled)| (found - tabled).abs() < 0.0075);
            assert!(is_near, "{texture:?}: {found:?}");
        }
        assert!(retention([70.0, 40.0], 1.0).is_err() && retention([5.0, 70.0], 1.0).is_err());
    }
}
