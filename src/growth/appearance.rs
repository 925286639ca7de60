//! An organ's colour and surface, by its age.

use super::{Ageing, Plant, Role};
use crate::{
    config::{
        Colour,
        species::{FlowerShape, FruitShape, Venation},
    },
    formats::Texture,
};

const WHITE: Colour = Colour::hex(0xFFFFFF);
const STAMEN_COLOUR: Colour = Colour::hex(0xE8C62E);
const DRY_PETAL_COLOUR: Colour = Colour::hex(0x6B4524);

/// What an organ's surface shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Skin {
    Plain,
    /// These two shade the organ's colour.
    Veined(Venation),
    Bark,
    /// These two bring colours of their own.
    Painted(Paint),
    Pictured(Texture),
}

/// A flower or fruit of several colours, each in a band of its picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paint {
    pub motif: Motif,
    pub stalk: Colour,
    pub body: Colour,
    /// Stamens, silks, awns or rays.
    pub trim: Colour,
}

impl Paint {
    /// From and to which v each colour's band runs, well inside its third of the picture.
    pub const STALK: [f32; 2] = [0.04, 0.29];
    pub const BODY: [f32; 2] = [0.37, 0.63];
    pub const TRIM: [f32; 2] = [0.71, 0.96];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Motif {
    Smooth,
    Streaked,
    /// Streaks of the trim's colour show through.
    Blushed,
    Scaled,
    Florets,
}

/// In steps, so that a scene needs few materials.
fn stepped(share: f32) -> f32 {
    (share * 5.0).round() / 5.0
}

fn colour(role: Role, plant: &Plant, ageing: &Ageing, has_picture: bool) -> Colour {
    let species = &*plant.species;
    let stem = &species.stem;
    let (living, old) = match role {
        Role::Hypocotyl | Role::Internode | Role::Sheath | Role::Peduncle => (stem.colour, stem.ripe_colour),
        Role::Petiole(leaf) | Role::Rachis(leaf) => {
            (leaf.of(species).petiole.colour, leaf.of(species).blade.old_colour)
        }
        Role::Blade(leaf) => {
            let blade = &leaf.of(species).blade;
            (blade.young_colour.mix(blade.colour, stepped(ageing.grown_share)), blade.old_colour)
        }
        Role::Flower => (species.flowers.colour, species.flowers.colour.mix(stem.ripe_colour, 0.6)),
        Role::Tassel => {
            (species.tassel.as_ref().map_or(stem.colour, |tassel| tassel.colour), stem.ripe_colour)
        }
        Role::Fruit => (species.fruits.colour, species.fruits.ripe_colour),
    };
    match role.leaf(species) {
        Some(leaf) if ageing.is_dead() => leaf.blade.dead_colour,
        // A picture brings its own colours, which only age tints.
        _ => if has_picture { WHITE } else { living }.mix(old, stepped(ageing.old_share)),
    }
}

impl Plant {
    /// `openness` is that of the organ's `Size`.
    pub fn appearance(
        &self,
        role: Role,
        ageing: &Ageing,
        openness: f32,
        imported: Option<&Skin>,
    ) -> (Colour, Skin) {
        let species = &*self.species;
        let body = colour(role, self, ageing, matches!(imported, Some(Skin::Pictured(_))));
        let stem = &species.stem;
        let painted = |motif, stalk, trim| Skin::Painted(Paint { motif, stalk, body, trim });
        let drying_stalk = stem.colour.mix(stem.ripe_colour, stepped(ageing.old_share));
        let fading_petal =
            species.flowers.colour.mix(DRY_PETAL_COLOUR, stepped((1.3 * (openness - 1.0)).clamp(0.0, 1.0)));
        let skin = imported.cloned().unwrap_or_else(|| match role {
            Role::Blade(leaf) => Skin::Veined(leaf.of(species).blade.venation),
            Role::Sheath => Skin::Veined(Venation::Parallel),
            Role::Hypocotyl | Role::Internode if species.is_perennial() && ageing.old_share > 0.5 => {
                Skin::Bark
            }
            Role::Flower if species.flowers.shape != FlowerShape::Bell => {
                painted(Motif::Smooth, stem.colour, STAMEN_COLOUR)
            }
            Role::Fruit => match species.fruits.shape {
                FruitShape::Pod => Skin::Plain,
                FruitShape::Berry => painted(Motif::Smooth, stem.colour, body),
                FruitShape::Pome => painted(Motif::Blushed, stem.ripe_colour, species.fruits.colour),
                FruitShape::Cob => painted(Motif::Streaked, drying_stalk, fading_petal),
                FruitShape::Spike => painted(Motif::Scaled, drying_stalk, body),
                FruitShape::Head => {
                    // The disc darkens as its florets open, long before it is ripe.
                    let body = species
                        .fruits
                        .colour
                        .mix(species.fruits.ripe_colour, stepped((0.75 * openness).min(1.0)));
                    Skin::Painted(Paint {
                        motif: Motif::Florets,
                        stalk: drying_stalk,
                        body,
                        trim: fading_petal,
                    })
                }
            },
            _ => Skin::Plain,
        });
        (body, skin)
    }
}
