//! The headings and units under which people keep a soil's layers.

use crownshy_base::error::excerpt;

use super::{
    BOTTOM, BULK_DENSITY, CARBON, CLAY, FIELD_CAPACITY, ROOT_PREFERENCE, SAND, SATURATION, WILTING_POINT,
};
use crate::table::{Heading, plain};

pub(crate) const TOP: &str = "top_m";
pub(super) const THICKNESS: &str = "thickness_m";
pub(super) const ORGANIC_MATTER: &str = "organic_matter_percent";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Depth,
    /// A share of the volume.
    Water,
    Density,
    /// A percentage of the dry mass.
    Content,
    Share,
    MassPerArea,
}

impl Measure {
    /// How many of a unit make one of ours.
    pub fn per_unit(self, unit: &str) -> Option<f64> {
        let spellings: &[(&str, f64)] = match self {
            Self::Depth => &[
                ("m metres meters", 1.0),
                ("cm", 100.0),
                ("mm", 1000.0),
                ("in inch inches", 1.0 / 0.0254),
                ("ft feet", 1.0 / 0.3048),
            ],
            Self::Water => &[
                ("m3m3 cm3cm3 mm3mm3 mmmm cmcm inin vv volvol fraction share 1 01", 1.0),
                ("percent pct volpercent percentvol percentvv vpercent percentv", 100.0),
                ("mmm", 1000.0),
            ],
            Self::Density => &[("gcm3 gcc gml mgm3 tm3 kgdm3 kgl", 1.0), ("cgcm3", 100.0), ("kgm3", 1000.0)],
            Self::Content => &[
                ("percent pct percentww totalpercent g100g", 1.0),
                ("gkg gkg1 mgg mgg1", 10.0),
                ("dgkg", 100.0),
                ("gg gg1 kgkg kgkg1 fraction", 0.01),
            ],
            Self::Share => &[("fraction share 1 01", 1.0), ("percent pct", 100.0)],
            Self::MassPerArea => &[("gm2", 1.0), ("kgha kgha1 kgnha", 10.0)],
        };
        let unit = spelling(unit);
        spellings.iter().find(|own| own.0.split(' ').any(|name| name == unit)).map(|found| found.1)
    }

    pub fn examples(self) -> &'static str {
        match self {
            Self::Depth => "cm, m, mm, in or ft",
            Self::Water => "m3/m3, % of the volume or mm/m",
            Self::Density => "g/cm3 or kg/m3",
            Self::Content => "% or g/kg",
            Self::Share => "a fraction or %",
            Self::MassPerArea => "g/m2 or kg/ha",
        }
    }

    /// No soil has more, in our unit.
    pub fn most(self) -> f64 {
        match self {
            Self::Depth => 20.0,
            Self::Water | Self::Share => 1.0,
            Self::Density => 2.65,
            Self::Content | Self::MassPerArea => 100.0,
        }
    }
}

/// A value, its names, and the unit that they imply. Earlier names are preferred.
const TERMS: [(&str, Measure, &str, &str); 20] = [
    (BOTTOM, Measure::Depth, "bottom bottomdepth depthbottom lowerdepth lowerboundary base basedepth", ""),
    (BOTTOM, Measure::Depth, "to depthto todepth maxdepth depthmax depth depthrange depthinterval", ""),
    (BOTTOM, Measure::Depth, "slb", "cm"),
    (TOP, Measure::Depth, "top topdepth depthtop upperdepth upperboundary from depthfrom fromdepth", ""),
    (THICKNESS, Measure::Depth, "thickness thick", ""),
    (
        WILTING_POINT,
        Measure::Water,
        "wiltingpoint permanentwiltingpoint wilting wp pwp lowerlimit ll15 ll",
        "",
    ),
    (WILTING_POINT, Measure::Water, "slll", "m3m3"),
    (FIELD_CAPACITY, Measure::Water, "fieldcapacity fc drainedupperlimit upperlimit dul sdul", ""),
    (SATURATION, Measure::Water, "saturation saturated saturatedwater sat ssat thetas porosity", ""),
    (BULK_DENSITY, Measure::Density, "bulkdensity drybulkdensity bd db sbdm density", ""),
    (CARBON, Measure::Content, "organiccarbon organicc orgc corg oc soc toc carbon", ""),
    (CARBON, Measure::Content, "sloc", "%"),
    (ORGANIC_MATTER, Measure::Content, "organicmatter om som humus", ""),
    (SAND, Measure::Content, "sand totalsand sandtotal", ""),
    (CLAY, Measure::Content, "clay totalclay claytotal", ""),
    (ROOT_PREFERENCE, Measure::Share, "rootpreference rootgrowthfactor srgf", ""),
    ("water", Measure::Water, "initialwater startingwater water initialmoisture moisture sw", ""),
    ("water", Measure::Water, "sh2o", "m3m3"),
    ("nitrogen_g_m2", Measure::MassPerArea, "nitrogengm2", "gm2"),
    ("nitrogen_g_m2", Measure::MassPerArea, "mineralnitrogen mineraln nmin", ""),
];
/// Words that a heading may have anywhere.
const FILLERS: [&str; 8] = ["soil", "layer", "horizon", "of", "at", "per", "content", "volumetric"];
/// What may stand before the name of a water content.
const WATER_PREFIXES: [&str; 4] = ["theta", "water", "moisture", "vwc"];

fn spelling(text: &str) -> String {
    let text = text.replace('θ', "theta").replace('³', "3");
    text.split([' ', '_', '.']).map(plain).filter(|word| !FILLERS.contains(&word.as_str())).collect()
}

pub(crate) struct Meaning {
    pub field: &'static str,
    pub measure: Measure,
    /// Lower for a name that is preferred.
    pub rank: usize,
    /// Those that the heading states, or else the one that its name implies.
    units: Vec<String>,
}

impl Meaning {
    /// A name may end in its unit, as `bottom_cm` does.
    pub fn of(heading: &Heading) -> Option<Self> {
        let spelt = spelling(&heading.name_and_unit().0);
        let names = TERMS.iter().flat_map(|term| term.2.split(' ').map(move |name| (term, name)));
        let (rank, &(field, measure, _, implied), ending) =
            names.enumerate().find_map(|(rank, (term, name))| {
                let bare = WATER_PREFIXES.iter().filter(|_| term.1 == Measure::Water);
                let mut starts = bare.filter_map(|prefix| spelt.strip_prefix(prefix)).chain([&*spelt]);
                let ending = starts.find_map(|start| start.strip_prefix(name))?;
                (ending.is_empty() || term.1.per_unit(ending).is_some()).then_some((rank, term, ending))
            })?;
        let mut units = heading.stated_units();
        units.extend((!ending.is_empty()).then(|| ending.to_owned()));
        // In `Field capacity (FC)` the brackets hold no unit.
        let is_a_name = |text: &str| {
            let mut own = TERMS.iter().filter(|term| term.0 == field).flat_map(|term| term.2.split(' '));
            own.any(|name| name == spelling(text))
        };
        units.retain(|unit| !is_a_name(unit));
        units.extend((units.is_empty() && !implied.is_empty()).then(|| implied.to_owned()));
        Some(Self { field, measure, rank, units })
    }

    /// How many of its unit make one of ours. `None` if nothing tells the unit.
    pub(crate) fn per_unit(&self, name: &str) -> Result<Option<f64>, String> {
        let mut agreed = None;
        for unit in &self.units {
            let per_unit = self.measure.per_unit(unit).ok_or_else(|| {
                let (unit, known) = (excerpt(unit), self.measure.examples());
                format!("{name} is in {unit}, a unit that cannot be converted; it may be in {known}")
            })?;
            if agreed.replace(per_unit).is_some_and(|other| other != per_unit) {
                return Err(format!("{name} is said to be in two units; keep one"));
            }
        }
        Ok(agreed)
    }
}
