#![allow(clippy::disallowed_methods, reason = "tests put their files on the disk")]

use std::fs;

use crownshy_native::host;
use glam::Vec3;

use super::Model;
use crate::Material;

fn painted(libraries: &[&str]) -> (Material, Vec<String>) {
    let (folder, mut text) = (tempfile::tempdir().unwrap(), "mtllib".to_owned());
    for (number, library) in libraries.iter().enumerate() {
        fs::write(folder.path().join(format!("{number}.mtl")), format!("newmtl {library}")).unwrap();
        text += &format!(" {number}.mtl");
    }
    text += "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl paint\nf 1 2 3";
    let mut model = Model::parse(&host(), &folder.path().join("m.obj"), text.as_bytes()).unwrap();
    (model.materials.remove(0), model.warnings)
}

#[test]
fn a_transparency_of_one_alone_is_opaque() {
    let opacities = ["Tr 1.000", "Tr 0", "Tr 0.25", "d 0.5\nTr 1", "d 0\nTr 1"];
    assert_eq!(
        opacities.map(|lines| painted(&[&format!("paint\n{lines}")]).0.opacity),
        [1.0, 1.0, 0.75, 0.5, 0.0]
    );
}

#[test]
fn cie_xyz_becomes_srgb() {
    // sRGB's red, its white, and that white at the luminance of sRGB's 0.5.
    for (xyz, srgb) in [
        ("xyz 0.4124 0.2126 0.0193", Vec3::X),
        ("XYZ 0.9505 1 1.089", Vec3::ONE),
        ("xyz 0.20344 0.21404 0.23309", Vec3::splat(0.5)),
    ] {
        let material = painted(&[&format!("paint\nKd {xyz}\nKs {xyz}")]).0;
        assert!(
            material.diffuse.abs_diff_eq(srgb, 2e-3) && material.specular == material.diffuse,
            "{material:?}"
        );
    }
}

#[test]
fn the_first_library_to_define_a_name_wins() {
    assert_eq!(painted(&["paint\nKd 1 0 0", "paint\nKd 0 0 1"]).0.diffuse, Vec3::X);
    assert_eq!(painted(&["paint #2\nKd 1 0 0", "paint\nKd 0 0 1"]).0.diffuse, Vec3::Z);
}

#[test]
fn a_bad_statement_is_skipped_with_its_line() {
    let (material, warnings) = painted(&["paint\nNs -nan(ind)\nKd 0 1 0"]);
    assert!(
        material.diffuse == Vec3::Y && warnings.len() == 1 && warnings[0].contains("line 2"),
        "{warnings:?}"
    );
}
