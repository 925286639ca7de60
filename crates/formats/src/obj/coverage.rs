//! Where a picture is opaque.

use glam::{DVec2, UVec2};

use crate::Picture;

/// A larger picture is counted in cells of several pixels.
const MOST_CELLS_A_SIDE: u32 = 512;
/// The app and glb cut out what has less alpha than this, too.
const LEAST_OPAQUE_ALPHA: u8 = 128;

/// Places are in pictures from the top left, and the picture repeats.
#[derive(Debug)]
pub(super) struct Coverage {
    cells: UVec2,
    /// For each corner of a cell, the opaque cells above it and to its left, where a cell may count in part.
    sums: Vec<f64>,
}

impl Coverage {
    /// `None` if nothing is cut out.
    pub fn of(picture: &Picture) -> Option<Self> {
        let image = picture.has_alpha.then(|| picture.decode())??;
        let size = UVec2::from(image.dimensions());
        let cells = size.min(UVec2::splat(MOST_CELLS_A_SIDE));
        let mut counts = vec![[0_u32; 2]; cells.element_product() as usize];
        for (x, y, pixel) in image.enumerate_pixels() {
            let [opaque, all] = &mut counts[(y * cells.y / size.y * cells.x + x * cells.x / size.x) as usize];
            *opaque += u32::from(pixel[3] >= LEAST_OPAQUE_ALPHA);
            *all += 1;
        }
        let mut sums = vec![0.0; cells.x as usize + 1];
        for row in counts.chunks(cells.x as usize) {
            let mut in_row = 0.0;
            sums.push(0.0);
            for &[opaque, all] in row {
                in_row += f64::from(opaque) / f64::from(all);
                sums.push(sums[sums.len() - row.len() - 1] + in_row);
            }
        }
        counts.iter().any(|[opaque, all]| opaque < all).then_some(Self { cells, sums })
    }

    /// The opaque share of the cell at a place.
    pub fn at(&self, place: DVec2) -> f64 {
        let cell = (place.fract_gl() * self.cells.as_dvec2()).as_uvec2().min(self.cells - 1);
        self.share(cell, cell + 1)
    }

    /// The opaque share of the cells that a box touches. Along an axis on which it crosses the
    /// picture's edge, that is all of them.
    pub fn around(&self, low: DVec2, high: DVec2) -> f64 {
        let (start, cells) = (low.floor(), self.cells.as_dvec2());
        let wraps = (high - start).cmpgt(DVec2::ONE);
        let from = DVec2::select(wraps, DVec2::ZERO, (low - start) * cells).as_uvec2().min(self.cells - 1);
        let to = DVec2::select(wraps, cells, (high - start) * cells).ceil().as_uvec2().max(from + 1);
        self.share(from, to)
    }

    fn share(&self, from: UVec2, to: UVec2) -> f64 {
        let sum = |x: u32, y: u32| self.sums[(y * (self.cells.x + 1) + x) as usize];
        let opaque = sum(to.x, to.y) - sum(from.x, to.y) - sum(to.x, from.y) + sum(from.x, from.y);
        opaque / f64::from((to - from).element_product())
    }
}
