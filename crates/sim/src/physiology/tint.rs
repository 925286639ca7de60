//! Why no two leaves have quite one colour.

use crownshy_config::{Colour, species::BladeSurface};

use crate::plant::{Key, Lineage};

/// A leaf that is short of nitrogen has less chlorophyll.
const STARVED: Colour = Colour::hex(0xB4BC4A);
/// Each is taken in steps, so that an export needs few materials.
const CHANCE_STEPS: f32 = 2.0;
const DEFICIT_STEPS: f32 = 6.0;

/// A lighter leaf is also yellower, and a darker one bluer.
pub(crate) fn tinted(
    colour: Colour,
    surface: &BladeSurface,
    lineage: Lineage,
    nitrogen_deficit_share: f64,
) -> Colour {
    let chance = (lineage.spread(Key::Tint, 1.0) * CHANCE_STEPS).round() / CHANCE_STEPS;
    let Colour(paled) =
        colour.mix(STARVED, (nitrogen_deficit_share as f32 * DEFICIT_STEPS).round() / DEFICIT_STEPS);
    let gains = [1.3, 0.9, 0.4].map(|weight| 1.0 + weight * chance * surface.colour_spread_share);
    Colour(std::array::from_fn(|channel| (f32::from(paled[channel]) * gains[channel]).round() as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_vary_about_their_colour_and_a_nitrogen_deficit_pales_them() {
        let (green, surface) = (Colour::hex(0x3F7A2A), BladeSurface::default());
        let reds = |nitrogen_deficit_share| {
            let leaves = (0..200).map(|leaf| Lineage::new(1).child(Key::Leaf, leaf));
            Vec::from_iter(
                leaves.map(|leaf| i32::from(tinted(green, &surface, leaf, nitrogen_deficit_share).0[0])),
            )
        };
        let (fed, deficient) = (reds(0.0), reds(0.4));
        assert!((fed.iter().sum::<i32>() / 200 - 0x3F).abs() <= 2 && fed.iter().min() < fed.iter().max());
        assert!(fed.iter().zip(deficient).all(|(fed, deficient)| deficient > fed + 20));
    }
}
