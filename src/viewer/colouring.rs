//! Organs in the colours of a quantity.

use crownshy_sim::{
    plant::OrganKind,
    run::{Frame, Organ},
};
use glam::Vec3;

/// Five stops of viridis (van der Walt and Smith), which rises evenly in lightness.
const RAMP: [[u8; 3]; 5] = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
/// After Okabe and Ito.
const CATEGORIES: [[u8; 3]; 9] = [
    [230, 159, 0],
    [86, 180, 233],
    [240, 228, 66],
    [0, 114, 178],
    [0, 158, 115],
    [204, 121, 167],
    [213, 94, 0],
    [153, 153, 153],
    [136, 34, 85],
];
const MOST_BEND_DEG: f32 = 60.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::viewer) enum Colouring {
    #[default]
    Natural,
    Light,
    Age,
    Kind,
    Plant,
    Bend,
}

type Swatch = ([u8; 3], String);

fn ramp(share: f32) -> [u8; 3] {
    let index = share.clamp(0.0, 0.9999) * (RAMP.len() - 1) as f32;
    let [low, high] = [0, 1].map(|next| Vec3::from(RAMP[index as usize + next].map(f32::from)));
    low.lerp(high, index.fract()).to_array().map(|channel| channel as u8)
}

fn plant_colour(plant: u32) -> [u8; 3] {
    CATEGORIES[plant as usize % CATEGORIES.len()]
}

impl Colouring {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Natural, "Natural"),
        (Self::Light, "Absorbed light"),
        (Self::Age, "Age"),
        (Self::Kind, "Kind"),
        (Self::Plant, "Plant"),
        (Self::Bend, "Bend"),
    ];

    /// The top of the scale. It depends on the day alone, so that a pinned run shares it.
    fn most(self, day: u32) -> f32 {
        match self {
            Self::Light => 12.0,
            Self::Age => day as f32,
            _ => MOST_BEND_DEG,
        }
    }

    /// `None` leaves the organ its own look.
    pub fn of(self, organ: &Organ, day: u32) -> Option<[u8; 3]> {
        let value = match self {
            Self::Natural => return None,
            Self::Kind => {
                return Some(kind_colour(organ.kind));
            }
            Self::Plant => return Some(plant_colour(organ.plant)),
            Self::Light => absorbed_mj_m2(organ),
            Self::Age => day.saturating_sub(organ.born_day) as f32,
            Self::Bend => organ.bend_deg,
        };
        Some(ramp(value / self.most(day)))
    }

    /// A title, and colours with their meanings.
    pub fn legend(self, frame: &Frame) -> Option<(&'static str, Vec<Swatch>)> {
        let most = self.most(frame.figures.day);
        let scale = || {
            (0..=4_u8)
                .map(|step| f32::from(step) / 4.0)
                .map(|share| (ramp(share), format!("{:.0}", share * most)))
                .collect()
        };
        Some(match self {
            Self::Natural => return None,
            Self::Light => ("Absorbed PAR, MJ/m² a day", scale()),
            Self::Age => ("Age, days", scale()),
            Self::Bend => ("Bend to give way, °", scale()),
            Self::Kind => (
                "Kind",
                OrganKind::ALL.iter().map(|&kind| (kind_colour(kind), kind.name().to_owned())).collect(),
            ),
            Self::Plant => {
                let (count, step) = (frame.plants.len() as u32, CATEGORIES.len() as u32);
                let name = |plant: u32| {
                    if plant + step < count {
                        format!("{plant}, {}, …", plant + step)
                    } else {
                        plant.to_string()
                    }
                };
                ("Plant", (0..count.min(step)).map(|plant| (plant_colour(plant), name(plant))).collect())
            }
        })
    }
}

/// Per area of one side, which for a solid is half its surface.
pub(in crate::viewer) fn absorbed_mj_m2(organ: &Organ) -> f32 {
    let solid_m2 = || organ.drawn.as_ref().map_or(0.0, |(shape, _)| 0.5 * shape.topology.area(&shape.points));
    organ.absorbed_par_mj
        / if organ.kind.is_lamina() { organ.area_m2 } else { solid_m2() }.max(f32::MIN_POSITIVE)
}

fn kind_colour(kind: OrganKind) -> [u8; 3] {
    CATEGORIES[kind as usize % CATEGORIES.len()]
}
