//! The projection against exact answers, and against rays from the sky.

use crownshy_base::maths::exp;
use glam::{Quat, Vec3A};

use super::*;
use crate::{
    geometry::Triangle,
    light::{
        SKY, SUN_POSITIONS,
        bands::{FAR_RED, RED},
        sun_positions,
        tracer::{
            Lamp, Lamps, Landscape, Optics, Source, TriangleSet,
            tests::{leaves, stage_of},
        },
    },
};

const LEAF: Optics = Optics { reflectance: 0.1, transmittance: 0.05 };
const RAYS: u32 = 60_000;
const TILE: Option<Vec2> = Some(Vec2::ONE);

struct Plot {
    leaves: Vec<Triangle>,
    optics: BandOptics,
    soil_reflectance: f32,
    lamps: Lamps,
    /// Its triangles, how it scatters, and what it lets straight through.
    obstacle: (Vec<Triangle>, Optics, Spectrum),
}

fn suns() -> [Vec3A; SUN_POSITIONS] {
    sun_positions(45.0, 200, Quat::IDENTITY)
}

fn sheet(height_m: f32, half_side_m: f32) -> Vec<Triangle> {
    let [a, b, c, d] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]]
        .map(|[x, z]| Vec3A::new(x * half_side_m, height_m, z * half_side_m));
    vec![Triangle([a, b, c]), Triangle([a, c, d])]
}

fn lamp(position_m: [f32; 3], ground_m2: f32) -> Lamp {
    Lamp { position_m: position_m.into(), aim: -Vec3A::Y, ground_m2, spectrum: Spectrum::ONE }
}

fn assert_near(found: f32, exact: f32, share: f32) {
    assert!((found - exact).abs() <= share * exact, "{found} for {exact}");
}

impl Plot {
    fn of(leaves: Vec<Triangle>, period_m: Option<Vec2>) -> Self {
        Self {
            leaves,
            optics: BandOptics::of_leaf(LEAF, 0.75, 0.8),
            soil_reflectance: 0.0,
            lamps: Lamps { all: Vec::new(), period_m },
            obstacle: Default::default(),
        }
    }

    fn project(&self, lines_per_m2: f32) -> Projected {
        let (period_m, (triangles, optics, clear_share)) = (self.lamps.period_m, &self.obstacle);
        let obstacle = TriangleSet::new(triangles.iter().map(|&triangle| (triangle, 0)), period_m);
        let bare = Surroundings {
            landscapes: vec![Landscape::new([obstacle.clear(vec![*clear_share]).into()], 0.0, period_m)],
            suns: Some(suns()),
            lamps: &self.lamps,
            obstacles: &[*optics],
            organs: Vec::new(),
            soil_reflectance: 0.0,
        };
        let spot = |shares: Vec2| Vec3A::new(shares.x - 0.5, 1e-3, shares.y - 0.5);
        let canopy = Canopy {
            shades: &[Shades::of(&Vec::from_iter(self.leaves.iter().copied().zip(0..)))],
            optics: &vec![self.optics; self.leaves.len()],
            areas_m2: &Vec::from_iter(self.leaves.iter().map(Triangle::area)),
            soil_reflectance: self.soil_reflectance,
            period_m,
            ground_m2: period_m.map_or(6.0, Vec2::element_product),
            lines_per_m2,
            seed: 3,
        };
        canopy.project(&bare, bare.on_the_ground(spot, 400, 3))
    }

    fn absorbed_m2(&self, projected: &Projected, source: usize) -> Spectrum {
        projected.organs.iter().map(|organ| organ.incident_m2[source]).sum::<Spectrum>()
            * self.optics.absorptance()
    }

    /// By rays from the sun's positions, and from the sky.
    fn traced_m2(&self, landscape: &Landscape, band: usize) -> [f32; 2] {
        let leaf = Optics {
            reflectance: self.optics.reflectance[band],
            transmittance: self.optics.transmittance[band],
        };
        let soil = bands::soil_reflectance(self.soil_reflectance)[band];
        let absorbed =
            |source, rays| landscape.trace(source, &[leaf, self.obstacle.1], soil, rays).absorbed[0] as f32;
        let beams = suns().map(|sun| absorbed(Source::Beam(sun), RAYS / 6));
        [beams.iter().sum::<f32>() / SUN_POSITIONS as f32, absorbed(Source::UniformSky, RAYS)]
    }
}

#[test]
fn leaves_absorb_what_rays_from_the_sky_leave_in_them_in_every_band() {
    for period_m in [TILE, None] {
        // In the open, rays from the sky light only the soil near the leaves, so there it is black.
        let soil_reflectance = if period_m.is_some() { 0.2 } else { 0.0 };
        let plot = Plot { soil_reflectance, ..Plot::of(leaves(3.0, None), period_m) };
        let (projected, landscape) = (plot.project(100_000.0), stage_of(&plot.leaves, period_m));
        for (band, share) in [(PAR, 0.02), (FAR_RED, 0.04)] {
            for (source, traced_m2) in plot.traced_m2(&landscape, band).into_iter().enumerate() {
                assert_near(plot.absorbed_m2(&projected, source)[band], traced_m2, share);
            }
        }
    }
}

#[test]
fn the_sunlit_area_follows_the_beer_lambert_law() {
    let projected = Plot::of(leaves(3.0, None), TILE).project(2e6);
    for (position, sun) in suns().into_iter().enumerate() {
        let extinction = 0.5 / sun.y;
        let sum = |of: fn(&Transfer) -> [f32; SUN_POSITIONS]| {
            projected.organs.iter().map(|organ| of(organ)[position]).sum()
        };
        assert_near(sum(|organ| organ.beams_m2), 1.0 - exp(-3.0 * extinction), 0.01);
        assert_near(sum(|organ| organ.sunlit_m2), (1.0 - exp(-3.0 * extinction)) / extinction, 0.04);
    }
}

/// What scatters nothing loses nothing to the sky, and what does must lose some.
#[test]
fn however_few_the_lines_the_leaves_and_the_soil_get_just_what_falls() {
    for (period_m, lines_per_m2) in
        [(TILE, 30.0), (TILE, 5000.0), (Some(Vec2::splat(0.07)), 300.0), (None, 30.0), (None, 5000.0)]
    {
        let white = Plot { soil_reflectance: 0.9, ..Plot::of(leaves(4.0, None), period_m) };
        let black = Plot { optics: BandOptics::default(), ..Plot::of(leaves(4.0, None), period_m) };
        for (plot, source) in [(&black, SUN), (&black, SKY), (&white, SUN), (&white, SKY)] {
            let projected = plot.project(lines_per_m2);
            let soil_m2 =
                projected.on_soil_m2[source] * (1.0 - bands::soil_reflectance(plot.soil_reflectance));
            let shares = (plot.absorbed_m2(&projected, source) + soil_m2) / projected.ground_m2;
            assert!(shares.max_element() < 1.0001 && shares.min_element() > 0.0, "{shares}");
            assert!(plot.soil_reflectance > 0.0 || shares.min_element() > 0.9999, "{shares}");
        }
    }
}

#[test]
fn leaves_take_the_red_out_of_the_light_below_them_and_beside_them() {
    let ratio = |organ: &Transfer| organ.incident_m2[SKY][RED] / organ.incident_m2[SKY][FAR_RED];
    let upright =
        Triangle([Vec3A::new(0.6, 1.0, -0.05), Vec3A::new(0.6, 1.0, 0.05), Vec3A::new(0.6, 1.2, 0.0)]);
    let alone = ratio(&Plot::of(vec![upright], None).project(1e5).organs[0]);
    let stand = Plot::of([vec![upright, sheet(0.45, 0.1)[0]], leaves(4.0, None)].concat(), None).project(1e5);
    let [beside, below] = [0, 1].map(|index| ratio(&stand.organs[index]));
    assert!(alone == 1.0 && (0.5..0.85).contains(&beside) && below < beside, "{alone} {beside} {below}");
}

#[test]
fn film_and_a_bright_floor_give_the_light_that_rays_from_the_sky_find() {
    let film = (sheet(2.0, 0.5), Optics { reflectance: 0.15, transmittance: 0.7 });
    let floor = (sheet(0.1, 0.5), Optics { reflectance: 0.9, transmittance: 0.0 });
    for (triangles, optics) in [film, floor] {
        let plot =
            Plot { obstacle: (triangles, optics, Spectrum::ZERO), ..Plot::of(leaves(1.5, None), TILE) };
        let surfaces = [&plot.leaves, &plot.obstacle.0].into_iter().zip(0..);
        let all = surfaces
            .flat_map(|(triangles, surface)| triangles.iter().map(move |&triangle| (triangle, surface)));
        let (projected, landscape) =
            (plot.project(40_000.0), Landscape::new([TriangleSet::new(all, TILE).into()], 0.0, TILE));
        for (source, traced_m2) in plot.traced_m2(&landscape, PAR).into_iter().enumerate() {
            assert_near(plot.absorbed_m2(&projected, source)[PAR], traced_m2, 0.025);
        }
    }
}

#[test]
fn glass_passes_its_share_of_each_band_and_hides_the_cold_sky() {
    let clear_share = Spectrum::new(0.9, 0.9, 0.3, 0.5);
    let open = Plot::of(sheet(1.0, 0.1), TILE);
    let glazed = Plot {
        obstacle: (sheet(2.0, 0.5), Optics::default(), clear_share),
        ..Plot::of(sheet(1.0, 0.1), TILE)
    };
    let [open, glazed] = [open, glazed].map(|plot| plot.project(1e5).organs[0]);
    for source in [SUN, SKY] {
        assert!((glazed.incident_m2[source] / open.incident_m2[source]).abs_diff_eq(clear_share, 1e-3));
    }
    assert!(glazed.open_sky_m2 == 0.0 && (open.open_sky_m2 - 0.02).abs() < 1e-3);
}

#[test]
fn a_far_lamp_lights_a_seedling_by_the_inverse_square() {
    let mut plot = Plot::of(sheet(0.5, 0.005), None);
    plot.lamps.all = vec![lamp([2.0, 2.5, 0.0], 1.0)];
    let lit_m2: f32 = plot.project(2e7).organs.iter().map(|organ| organ.direct_m2[LAMPS]).sum();
    assert_near(lit_m2, 1e-4 * 0.5 / (std::f32::consts::PI * 8.0), 0.03);
}

#[test]
fn endless_lamps_far_above_a_tile_are_an_even_sky() {
    let mut plot = Plot { soil_reflectance: 0.2, ..Plot::of(leaves(2.0, None), TILE) };
    plot.lamps.all = vec![lamp([0.3, 9.0, 0.1], 0.8), lamp([-0.2, 6.0, 0.1], 0.2)];
    let projected = plot.project(40_000.0);
    assert_near(plot.absorbed_m2(&projected, LAMPS)[PAR], plot.absorbed_m2(&projected, SKY)[PAR], 0.02);
    assert_near(projected.on_soil_m2[LAMPS][PAR], projected.on_soil_m2[SKY][PAR], 0.08);
}

#[test]
fn threads_change_no_bit() {
    let mut plot =
        Plot { obstacle: (sheet(1.0, 0.2), LEAF, Spectrum::splat(0.5)), ..Plot::of(leaves(2.0, None), TILE) };
    plot.lamps.all = vec![lamp([0.3, 2.0, 0.1], 1.0)];
    let on = |threads| {
        #[expect(clippy::disallowed_methods, reason = "the test is of the number of threads")]
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| plot.project(10_000.0).organs)
    };
    assert!(on(1) == on(3));
}

#[test]
fn endless_lamps_light_seedlings_as_an_even_sky_does() {
    let mut plot = Plot::of(leaves(0.001, None), TILE);
    plot.lamps.all = vec![lamp([0.3, 5.0, 0.1], 1.0)];
    assert_near(plot.project(1e7).organs.iter().map(|organ| organ.direct_m2[LAMPS]).sum(), 0.001, 0.03);
}
