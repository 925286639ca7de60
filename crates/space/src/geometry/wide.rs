//! Sixteen vectors at once, on the widest instructions that the processor turns out to have.
//!
//! Nothing here fuses a product with a sum, so every width gives the same bits. A function that takes a
//! `Simd` must be inlined into its `dispatch!`, or it is compiled for the narrowest.

use std::array::from_fn;

use fearless_simd::{f32x16, prelude::*};
use glam::{Affine3A, Vec3A};

pub(crate) const LANES: usize = 16;

/// The x, the y and the z of sixteen vectors, as they are stored.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct VectorBlock(pub [[f32; LANES]; 3]);

impl VectorBlock {
    pub const fn splat(value: f32) -> Self {
        Self([[value; LANES]; 3])
    }

    /// `vector` gives the one for each lane.
    #[inline]
    pub fn of(vector: impl Fn(usize) -> Vec3A) -> Self {
        let mut block = Self::splat(0.0);
        for first in (0..LANES).step_by(4) {
            let quad = super::VectorQuad::of(|lane| vector(first + lane));
            (0..3).for_each(|axis| quad.0[axis].write_to_slice(&mut block.0[axis][first..]));
        }
        block
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Vec3A {
        Vec3A::from_array(from_fn(|axis| self.0[axis][lane]))
    }

    #[inline]
    pub fn set_lane(&mut self, lane: usize, vector: Vec3A) {
        (self.0[0][lane], self.0[1][lane], self.0[2][lane]) = vector.into();
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        let [x, y, z] = &self.0;
        Vectors {
            x: f32x16::load_array_ref(simd, x),
            y: f32x16::load_array_ref(simd, y),
            z: f32x16::load_array_ref(simd, z),
        }
    }
}

/// The same in registers.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub z: f32x16<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn dot(&self, direction: Vec3A) -> f32x16<S> {
        self.x * direction.x + self.y * direction.y + self.z * direction.z
    }

    #[inline(always)]
    pub fn lengths(&self) -> f32x16<S> {
        (self.x * self.x + self.y * self.y + self.z * self.z).sqrt()
    }

    #[inline(always)]
    pub fn shifted(&self, shift: Vec3A) -> Self {
        Self { x: self.x + shift.x, y: self.y + shift.y, z: self.z + shift.z }
    }

    #[inline(always)]
    pub fn moved(&self, by: &Affine3A) -> Self {
        let rows = by.matrix3.transpose();
        Self { x: self.dot(rows.x_axis), y: self.dot(rows.y_axis), z: self.dot(rows.z_axis) }
            .shifted(by.translation)
    }
}

/// Each set of instructions that this processor has.
#[cfg(test)]
pub(crate) fn every_level() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [None];
    [best, Level::baseline()].into_iter().chain(lesser.into_iter().flatten()).collect()
}
