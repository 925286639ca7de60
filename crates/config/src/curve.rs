//! A parameter that varies by rank.

/// A value that varies by rank: straight lines between `(rank, value)` points, level beyond them.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve(pub(super) Vec<(u32, f32)>);

impl Curve {
    pub fn flat(value: f32) -> Self {
        Self(vec![(0, value)])
    }

    /// At least one, in rising order of rank.
    pub fn points(&self) -> &[(u32, f32)] {
        &self.0
    }

    #[inline]
    pub fn at(&self, rank: u32) -> f32 {
        let after = self.0.partition_point(|point| point.0 <= rank);
        let (from, to) = (self.0[after.saturating_sub(1)], self.0[after.min(self.0.len() - 1)]);
        if from.0 == to.0 {
            return from.1;
        }
        from.1 + (to.1 - from.1) * (rank - from.0) as f32 / (to.0 - from.0) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interpolates_between_points_and_is_level_beyond() {
        let curve = Curve(vec![(2, 10.0), (6, 30.0), (7, 0.0)]);
        assert_eq!([0, 2, 3, 6, 7, 99].map(|rank| curve.at(rank)), [10.0, 10.0, 15.0, 30.0, 0.0, 0.0]);
    }
}
