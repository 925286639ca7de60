//! Keeps the organs of an endless field from absorbing more or less light than the field gets.
//!
//! Rays from the organs measure each organ well, but their sum is noisy. Rays from the sky account for
//! all the light, and are the better measure of that sum once the canopy closes. The two are averaged,
//! each by its precision.

use crownshy_base::maths::powi;

use super::Exposure;

/// The spread of one round of rays from an organ, as a share of its mean.
const ROUND_SPREAD_SHARE: f64 = 1.5;

/// What all the plants take, as shares of the light that falls on the tile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Catch {
    /// The light that meets a plant before anything else.
    pub intercepted: f64,
    pub absorbed: f64,
}

/// The day's factors on the light that comes straight from sun and sky, and on scattered light.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    direct: f32,
    scattered: f32,
}

impl Default for Balance {
    fn default() -> Self {
        Self { direct: 1.0, scattered: 1.0 }
    }
}

impl Balance {
    /// `organs` took so many rounds of rays, and `scattered` is the part of what they absorb that was scattered first.
    pub fn of((organs, scattered, rounds): (Catch, f64, f64), (sky, rays): (Catch, u32)) -> Self {
        let mean = |organs: f64, sky: f64| {
            let organs_variance = powi(ROUND_SPREAD_SHARE * organs, 2) / rounds;
            let sky_variance = organs.max(sky) * (1.0 - sky).max(0.0) / f64::from(rays);
            sky + (organs - sky) * sky_variance / (organs_variance + sky_variance)
        };
        if organs.intercepted <= 0.0 || rounds <= 0.0 {
            return Self::default();
        }
        let direct = mean(organs.intercepted, sky.intercepted) / organs.intercepted;
        let absorbed_direct = direct * (organs.absorbed - scattered);
        let left = mean(absorbed_direct + scattered, sky.absorbed) - absorbed_direct;
        let scattered = if scattered > 0.0 { left.max(0.0) / scattered } else { 1.0 };
        Self { direct: direct as f32, scattered: scattered as f32 }
    }

    #[inline]
    pub fn apply(&self, exposure: &Exposure) -> Exposure {
        Exposure {
            beam: exposure.beam.map(|factor| factor * self.direct),
            sky: exposure.sky * self.direct,
            lamps: exposure.lamps * self.direct,
            scattered: exposure.scattered * self.scattered,
            ..*exposure
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_canopy_goes_by_the_sky_and_seedlings_by_their_own_rays() {
        let catch = |intercepted, absorbed| Catch { intercepted, absorbed };
        let closed = Balance::of((catch(1.04, 1.0), 0.1, 300.0), (catch(0.99, 0.94), 600));
        assert!((1.04 * closed.direct - 0.99).abs() < 1e-3, "{closed:?}");
        assert!((0.9 * closed.direct + 0.1 * closed.scattered - 0.94).abs() < 2e-3, "{closed:?}");
        let young = Balance::of((catch(0.001, 0.001), 1e-4, 300.0), (catch(0.0, 0.0), 600));
        assert!(young.direct > 0.99 && young.scattered > 0.9, "{young:?}");
    }
}
