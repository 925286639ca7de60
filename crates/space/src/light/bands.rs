//! Four wavebands, side by side in one vector.

use crownshy_base::maths::powf;
use glam::Vec4;

use super::tracer::Optics;

/// An amount in each band, in units of what sunlight has there. Sunlight itself is all ones.
pub type Spectrum = Vec4;

pub const PAR: usize = 0;
/// The photons near 660 nm. It and far red are signals, whose energy is a part of the other two bands'.
pub const RED: usize = 1;
/// The photons near 730 nm.
pub const FAR_RED: usize = 2;
/// All of sunlight that is not PAR.
pub const NEAR_INFRARED: usize = 3;

/// Sunlight's ratio of red to far red, in any weather (Smith 1982).
pub const SUN_RED_FAR_RED: f32 = 1.15;
/// Chlorophyll absorbs red best, so a leaf scatters only this share as much of it as of PAR (LOPEX93, four crops).
const RED_SCATTERING_SHARE: f32 = 0.62;
/// A soil is brighter at longer wavelengths: its absorptance is that of PAR to these powers.
const SOIL_POWERS: [f32; 4] = [1.0, 1.0, 1.2, 2.0];

/// A source with as much PAR and red as sunlight.
pub fn of_source(red_far_red: f32, near_infrared_factor: f32) -> Spectrum {
    Vec4::new(1.0, 1.0, SUN_RED_FAR_RED / red_far_red, near_infrared_factor)
}

pub fn soil_reflectance(of_par: f32) -> Spectrum {
    SOIL_POWERS.map(|power| 1.0 - powf(1.0 - of_par, power)).into()
}

/// How a Lambertian surface scatters each band.
#[derive(Clone, Copy, Debug, Default)]
pub struct BandOptics {
    pub reflectance: Spectrum,
    pub transmittance: Spectrum,
}

impl BandOptics {
    /// Of what it scatters beyond PAR, a leaf reflects half.
    pub fn of_leaf(par: Optics, far_red_share: f32, near_infrared_share: f32) -> Self {
        let bands = |of_par: f32| {
            Vec4::new(of_par, RED_SCATTERING_SHARE * of_par, 0.5 * far_red_share, 0.5 * near_infrared_share)
        };
        Self { reflectance: bands(par.reflectance), transmittance: bands(par.transmittance) }
    }

    pub fn opaque(self) -> Self {
        Self { transmittance: Vec4::ZERO, ..self }
    }

    #[inline]
    pub fn absorptance(&self) -> Spectrum {
        1.0 - self.reflectance - self.transmittance
    }

    pub(super) fn of_par(&self) -> Optics {
        Optics { reflectance: self.reflectance[PAR], transmittance: self.transmittance[PAR] }
    }
}
