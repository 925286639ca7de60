//! Living leaf area and its light, by height.

use super::Frame;

const STRATUM_M: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub(super) struct Stratum {
    pub bottom_m: f64,
    pub top_m: f64,
    pub lai: f64,
    pub lai_above: f64,
    pub absorbed_par_mj_m2: f64,
    /// The leaf area index, each part weighted by its light.
    lit_lai: f64,
}

impl Stratum {
    pub fn light_share(&self) -> Option<f64> {
        (self.lai > 0.0).then(|| self.lit_lai / self.lai)
    }
}

/// From the ground up. A blade is shared out by its triangles.
pub(super) fn profile(frame: &Frame, ground_m2: f64) -> Vec<Stratum> {
    let mut strata: Vec<Stratum> = Vec::new();
    for blade in frame.organs.iter().filter(|organ| organ.kind.is_lamina() && !organ.is_dead) {
        let Some((shape, pose)) = &blade.drawn else { continue };
        for triangle in shape.topology.triangles_of(&shape.points) {
            let index =
                (f64::from(pose.point(triangle.0.iter().sum::<glam::Vec3A>() / 3.0).y) / STRATUM_M) as usize;
            strata.resize_with(strata.len().max(index + 1), Stratum::default);
            let (stratum, lai) = (&mut strata[index], f64::from(triangle.area()) / ground_m2);
            stratum.lai += lai;
            stratum.lit_lai += lai * f64::from(blade.light_share);
            stratum.absorbed_par_mj_m2 += lai * f64::from(blade.absorbed_par_mj / blade.area_m2);
        }
    }
    let mut lai_above = 0.0;
    for (index, stratum) in strata.iter_mut().enumerate().rev() {
        (stratum.bottom_m, stratum.top_m) = (index as f64 * STRATUM_M, (index + 1) as f64 * STRATUM_M);
        stratum.lai_above = lai_above;
        lai_above += stratum.lai;
    }
    strata
}
