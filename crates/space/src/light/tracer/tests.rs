//! The tracer against exact answers.

use crownshy_base::maths::{acos, exp, sin, sin_cos, tan};
use crownshy_testing::Dice;
use glam::{Quat, Vec3};

use super::*;
use crate::geometry::Triangle;

const RAYS: u32 = 60_000;
const BLACK: Optics = Optics { reflectance: 0.0, transmittance: 0.0 };

pub(in crate::light) fn stage_of(triangles: &[Triangle], period: Option<Vec2>) -> Landscape {
    Landscape::new(
        [TriangleSet::new(triangles.iter().map(|&triangle| (triangle, 0)), period).into()],
        0.0,
        period,
    )
}

/// Small leaves scattered through a cube of side 1, at one tilt from level or facing every way alike.
pub(in crate::light) fn leaves(lai: f32, tilt_deg: Option<f32>) -> Vec<Triangle> {
    const LEAVES: usize = 30_000;
    let (mut dice, side) = (Dice::new(12), (2.0 * lai / LEAVES as f32).sqrt());
    let leaf = |_| {
        let tilt = tilt_deg.map_or_else(|| acos(dice.between(0.0, 1.0)), f32::to_radians);
        let turn = Quat::from_rotation_y(dice.between(0.0, TAU))
            * Quat::from_axis_angle(Vec3::X, tilt)
            * Quat::from_rotation_y(dice.between(0.0, TAU));
        let centre = dice.point(0.5) + Vec3A::Y;
        Triangle([Vec3A::ZERO, Vec3A::X, Vec3A::Z].map(|corner| centre + turn * corner * side))
    };
    (0..LEAVES).map(leaf).collect()
}

fn canopy(lai: f32, is_level: bool) -> Landscape {
    stage_of(&leaves(lai, is_level.then_some(0.0)), Some(Vec2::ONE))
}

fn beam(elevation_deg: f32) -> Source {
    let (up, level) = sin_cos(elevation_deg.to_radians());
    Source::Beam(Vec3A::new(0.6 * level, up, -0.8 * level))
}

fn absorbed_share(landscape: &Landscape, source: Source, optics: Optics, soil_reflectance: f32) -> f64 {
    let fate = landscape.trace(source, &[optics], soil_reflectance, RAYS);
    assert!(
        (fate.absorbed[0] + fate.soil + fate.escaped - fate.incoming).abs() < 1e-12 * fate.incoming,
        "{fate:?}"
    );
    fate.absorbed[0] / fate.incoming
}

#[test]
fn black_leaves_follow_the_beer_lambert_law_down_to_a_low_sun() {
    let (spherical, level) = (canopy(1.0, false), canopy(1.0, true));
    for elevation_deg in [90.0_f32, 40.0, 10.0] {
        let exact = 1.0 - exp(-0.5 / f64::from(sin(elevation_deg.to_radians())));
        assert!((absorbed_share(&spherical, beam(elevation_deg), BLACK, 0.0) - exact).abs() < 0.01);
        assert!(
            (absorbed_share(&level, beam(elevation_deg), BLACK, 0.0) - (1.0 - exp(-1.0_f64))).abs() < 0.01
        );
    }
    // The same law, summed over the sky with the weight of each ring.
    let over_sky: f64 = (0..1000)
        .map(|ring| (f64::from(ring) + 0.5) / 1000.0)
        .map(|sine| 2e-3 * sine * (1.0 - exp(-0.5 / sine)))
        .sum();
    assert!((absorbed_share(&spherical, Source::UniformSky, BLACK, 0.0) - over_sky).abs() < 0.01);
}

#[test]
fn scattering_level_leaves_over_bright_soil_match_the_two_stream_equations() {
    let (lai, reflectance, transmittance, soil) = (2.0, 0.35, 0.15, 0.3);
    // Integrate the two streams up from the soil, where the upward one is known from the downward.
    let (mut down, mut up, step) = (1.0, soil, lai / 20_000.0);
    for _ in 0..20_000 {
        (down, up) = (
            down + step * ((1.0 - transmittance) * down - reflectance * up),
            up + step * (reflectance * down - (1.0 - transmittance) * up),
        );
    }
    let exact = 1.0 - up / down - (1.0 - soil) / down;
    let optics = Optics { reflectance: reflectance as f32, transmittance: transmittance as f32 };
    let traced = absorbed_share(&canopy(lai as f32, true), beam(50.0), optics, soil as f32);
    assert!((traced - exact).abs() < 0.01, "{traced} for {exact}");
}

#[test]
fn a_lone_surface_catches_the_light_of_its_shadow() {
    let upright = Triangle([Vec3A::ZERO, Vec3A::X * 2.0, Vec3A::Y]);
    let landscape = stage_of(&[upright], None);
    let caught = |source| landscape.trace(source, &[BLACK], 0.0, RAYS).absorbed[0];
    assert!((caught(beam(30.0)) - 0.8 / tan(30_f64.to_radians())).abs() < 0.01);
    // Each face sees half the sky.
    assert!((caught(Source::UniformSky) - 1.0).abs() < 0.03);
}

#[test]
fn threads_change_no_bit() {
    let (landscape, optics) = (canopy(2.0, false), [Optics { reflectance: 0.4, transmittance: 0.4 }]);
    let on = |threads| {
        #[expect(clippy::disallowed_methods, reason = "the test is of the number of threads")]
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| landscape.trace(Source::UniformSky, &optics, 0.2, RAYS))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_beam_from_straight_above_is_caught_like_any_other() {
    let caught = absorbed_share(&canopy(1.0, true), Source::Beam(Vec3A::Y), BLACK, 0.0);
    assert!((caught - (1.0 - exp(-1.0_f64))).abs() < 0.01, "{caught}");
}
