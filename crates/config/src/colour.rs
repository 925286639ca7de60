//! A colour, as scenes and species state it.

/// Red, green and blue in sRGB, written as `"#RRGGBB"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    pub fn mix(self, other: Self, share: f32) -> Self {
        Self(
            [0, 1, 2].map(|i| {
                (f32::from(self.0[i]) * (1.0 - share) + f32::from(other.0[i]) * share).round() as u8
            }),
        )
    }
}
