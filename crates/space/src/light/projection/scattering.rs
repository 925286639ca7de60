//! Light that organs and the soil scatter goes from face to face along the sky's lines, as in ARCHIMED
//! (Dauzat and others 2001). A face shares what it gives equally among its lines, so none is made or lost.

use super::sky::Sight;
use crate::light::bands::{BandOptics, Spectrum};

/// The later orders are taken to fade as the last of these does.
const ORDERS: usize = 4;

/// Who sees whom. An organ's faces are twice its number, and the next.
pub(super) struct Views<'a> {
    /// Their pairs are two faces that look at each other, once for each line on which they do.
    sights: &'a [Sight],
    /// By organ, the lines that cross it.
    lines: Vec<f32>,
    /// By face, the lines on which it sees the soil.
    soil_lines: Vec<f32>,
}

pub(super) struct Soil {
    pub reflectance: Spectrum,
    /// With those that cross no organ.
    pub lines: f32,
}

/// What falls on each face and on the soil.
#[derive(Clone)]
pub(super) struct Arrivals {
    pub faces: Vec<Spectrum>,
    pub soil: Spectrum,
}

impl Arrivals {
    fn scattered(&self, optics: &[BandOptics], soil: &Soil) -> Spectrum {
        let of_organ = |(faces, optics): (&[Spectrum], &BandOptics)| {
            (faces[0] + faces[1]) * (optics.reflectance + optics.transmittance)
        };
        self.faces.chunks_exact(2).zip(optics).map(of_organ).sum::<Spectrum>() + self.soil * soil.reflectance
    }

    fn add(&mut self, other: &Self, factor: Spectrum) {
        self.faces.iter_mut().zip(&other.faces).for_each(|(sum, added)| *sum += added * factor);
        self.soil += other.soil * factor;
    }
}

impl<'a> Views<'a> {
    pub fn new(sights: &'a [Sight], organs: usize) -> Self {
        let (mut lines, mut soil_lines) = (vec![0.0; organs], vec![0.0; 2 * organs]);
        for sight in sights {
            sight.crossed.iter().for_each(|&face| lines[face as usize / 2] += 1.0);
            sight.soil.iter().for_each(|&face| soil_lines[face as usize] += 1.0);
        }
        Self { sights, lines, soil_lines }
    }

    /// Where light that has arrived once arrives in all.
    pub fn scatter(&self, first: Arrivals, optics: &[BandOptics], soil: &Soil) -> Arrivals {
        let (mut all, mut latest) = (first.clone(), first);
        for order in 1..=ORDERS {
            let next = self.next_order(&latest, optics, soil);
            let fading = match order {
                ORDERS => next.scattered(optics, soil) / (latest.scattered(optics, soil) + f32::MIN_POSITIVE),
                _ => Spectrum::ZERO,
            };
            all.add(&next, (1.0 - fading).recip());
            latest = next;
        }
        all
    }

    fn next_order(&self, arrived: &Arrivals, optics: &[BandOptics], soil: &Soil) -> Arrivals {
        let mut along_a_line = Vec::with_capacity(arrived.faces.len());
        for ((faces, optics), lines) in arrived.faces.chunks_exact(2).zip(optics).zip(&self.lines) {
            let leaving =
                |own: usize| faces[own] * optics.reflectance + faces[1 - own] * optics.transmittance;
            along_a_line.extend([0, 1].map(|face| leaving(face) * lines.max(1.0).recip()));
        }
        let from_soil = arrived.soil * soil.reflectance / soil.lines;
        let mut faces: Vec<Spectrum> = self.soil_lines.iter().map(|lines| from_soil * lines).collect();
        for sight in self.sights {
            for pair in &sight.pairs {
                let [lower, upper] = pair.map(|face| face as usize);
                faces[lower] += along_a_line[upper];
                faces[upper] += along_a_line[lower];
            }
        }
        Arrivals {
            faces,
            soil: along_a_line.iter().zip(&self.soil_lines).map(|(light, lines)| light * lines).sum(),
        }
    }
}
