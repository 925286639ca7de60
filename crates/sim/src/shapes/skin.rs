//! What an organ's surface shows.

use crownshy_config::{
    Colour,
    species::{BladeSurface, Venation},
};
use crownshy_formats::Texture;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Skin {
    #[default]
    Plain,
    /// These two shade the organ's colour.
    Veined(Lamina),
    Bark {
        is_banded: bool,
    },
    /// These two bring colours of their own.
    Painted(Paint),
    Pictured(Texture),
}

/// See `BladeSurface`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Lamina {
    pub venation: Venation,
    pub gloss_share: f32,
    pub pale_underside_share: f32,
    pub relief_share: f32,
}

impl Skin {
    pub fn veined(venation: Venation, surface: &BladeSurface) -> Self {
        let &BladeSurface { gloss_share, pale_underside_share, relief_share, .. } = surface;
        Self::Veined(Lamina { venation, gloss_share, pale_underside_share, relief_share })
    }

    /// Perceptual, from 0 for a mirror to 1.
    pub fn roughness(&self) -> f32 {
        match self {
            Self::Veined(lamina) => 0.72 - 0.46 * lamina.gloss_share,
            Self::Painted(Paint { motif: Motif::Smooth | Motif::Blushed, .. }) => 0.33,
            Self::Plain | Self::Pictured(_) => 0.62,
            Self::Painted(_) | Self::Bark { .. } => 0.85,
        }
    }
}

/// A flower or fruit of several colours, each in a band of its picture.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Paint {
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

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Motif {
    Smooth,
    Streaked,
    /// Streaks of the trim's colour show through.
    Blushed,
    Scaled,
    Florets,
}
