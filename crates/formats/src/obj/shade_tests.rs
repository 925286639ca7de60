#![allow(clippy::disallowed_methods, reason = "tests put their files on the disk")]

use std::{f32::consts::PI, fs};

use crownshy_native::host;
use crownshy_space::geometry::Triangle;
use glam::{DAffine3, Vec2};
use image::{Rgba, RgbaImage};

use super::Model;

/// A unit square with its picture upright on it.
const CARD: &str = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
    usemtl leaf\nf 1/1 2/2 3/3 4/4";
/// The disc in the pictures, from their top left.
const CENTRE: Vec2 = Vec2::new(0.6, 0.35);
const RADIUS: f32 = 0.3;
const DISC_AREA: f32 = PI * RADIUS * RADIUS;

fn card(statements: &str) -> Model {
    let folder = tempfile::tempdir().unwrap();
    let draw = |name: &str, side: u32, inside: [u8; 4], outside: [u8; 4]| {
        let pixel = |x: u32, y: u32| {
            let at = (Vec2::new(x as f32, y as f32) + 0.5) / side as f32;
            Rgba(if at.distance(CENTRE) < RADIUS { inside } else { outside })
        };
        if statements.contains(name) {
            RgbaImage::from_fn(side, side, pixel).save(folder.path().join(name)).unwrap();
        }
    };
    draw("alpha.png", 128, [9, 40, 9, 255], [255, 255, 255, 0]);
    draw("large.png", 700, [9, 40, 9, 255], [255, 255, 255, 0]);
    draw("white.png", 128, [255; 4], [0, 0, 0, 255]);
    draw("red.png", 128, [255, 0, 0, 255], [0, 255, 255, 255]);
    draw("green.png", 4, [9, 40, 9, 255], [9, 40, 9, 255]);
    fs::write(folder.path().join("m.mtl"), format!("newmtl leaf\n{statements}")).unwrap();
    let model = Model::parse(&host(), &folder.path().join("m.obj"), CARD.as_bytes()).unwrap();
    assert_eq!(model.warnings, [""; 0]);
    model
}

fn shade(model: &Model, budget: usize) -> Vec<Triangle> {
    model.shade(&DAffine3::IDENTITY, budget).into_iter().map(|entry| entry.0).collect()
}

fn area(triangles: &[Triangle]) -> f32 {
    triangles.iter().map(Triangle::area).sum()
}

#[test]
fn only_the_opaque_part_of_a_card_casts_shade_however_it_is_stated() {
    for statements in [
        "map_Kd alpha.png",
        "map_Kd large.png",
        "map_Kd alpha.png\nmap_d alpha.png",
        "map_Kd green.png\nmap_d alpha.png",
        "map_Kd -s 5 5 green.png\nmap_d white.png",
        "Kd 0 0 0\nmap_d white.png",
        "map_d -imfchan r red.png",
    ] {
        let triangles = shade(&card(statements), 10_000);
        assert!((area(&triangles) / DISC_AREA - 1.0).abs() < 0.01, "{statements}: {}", area(&triangles));
        let from_centre = |corner: glam::Vec3A| Vec2::new(corner.x, 1.0 - corner.y).distance(CENTRE);
        assert!(
            triangles
                .iter()
                .flat_map(|triangle| triangle.0)
                .all(|corner| from_centre(corner) < RADIUS + 0.03)
        );
    }
    for statements in ["map_Kd green.png", "map_Kd white.png\nmap_d white.png", "Kd 0 1 0"] {
        assert_eq!(shade(&card(statements), 10_000).iter().map(Triangle::area).collect::<Vec<_>>(), [0.5; 2]);
    }
}

#[test]
fn the_opaque_area_holds_within_any_budget_and_under_a_repeating_picture() {
    for statements in ["map_Kd alpha.png", "map_Kd -s 40 -30 -o 0.3 0.6 alpha.png"] {
        let model = card(statements);
        for (budget, within) in [(0, 0.15), (64, 0.03), (5000, 0.01)] {
            let triangles = shade(&model, budget);
            assert!(triangles.len() <= budget.max(2));
            assert!(
                (area(&triangles) / DISC_AREA - 1.0).abs() < within,
                "{statements}, {budget}: {}",
                area(&triangles)
            );
        }
    }
}
