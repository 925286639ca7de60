#![allow(clippy::disallowed_methods, reason = "tests put their files on the disk")]

use std::{fs, path::Path, sync::Arc};

use crownshy_native::{Disk, host};
use crownshy_space::geometry::{Mesh, Pose, Shape, Topology};
use crownshy_testing::Dice;
use glam::{DAffine3, DVec3, Vec2, Vec3};

use super::*;
use crate::{Material, Picture, Texture};

const SQUARE: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n";

/// One in four keeps the axes, since level faces are the hard cases.
fn pose(dice: &mut Dice, spread: f32) -> Pose {
    let turn = if dice.below(4) == 0 { Vec3::ZERO } else { dice.point(3.0).into() };
    Pose { rotation: glam::Quat::from_scaled_axis(turn), position: dice.point(spread) }
}

fn ribbon(dice: &mut Dice) -> Mesh {
    let steps = 1 + dice.below(6) as u32;
    let points = Vec::from_iter((0..2 * steps + 2).map(|_| dice.point(0.2)));
    let quads = (0..steps).map(|step| 2 * step).map(|i| vec![[i, i + 1, i + 2], [i + 1, i + 3, i + 2]]);
    let topology = Topology::new(quads, vec![Vec2::ZERO; points.len()], false);
    Mesh::of(&Shape::new(points, Arc::new(topology)), &pose(dice, 3.0))
}

fn parse(text: &str) -> Result<Model, String> {
    Model::parse(&host(), Path::new("absent/model.obj"), text.as_bytes()).map_err(|error| error.to_string())
}

fn area(model: &Model) -> f64 {
    model.parts.iter().map(|part| model.area(part)).sum()
}

fn picture() -> Arc<Picture> {
    Arc::new(Picture::png(&image::RgbaImage::from_pixel(2, 2, [1, 2, 3, 255].into()), false))
}

#[test]
fn every_way_to_write_a_face_gives_the_same_surface() {
    for text in [
        format!("{SQUARE}f 1 2 3 4"),
        format!("{SQUARE}vt 0.5\nvn 0 0 1\nf 1 2/1 3//1 4/1/1 # mixed"),
        format!("{SQUARE}vn 0 0 0\nf -4//-1 -3//-1 \\ \n -2//-1 \\\n\\\n-1//-1\nv 9 9 9")
            .replace('\n', "\r\n"),
        format!("# from C:\\models\\\nf 1 2 3\nf 1 3 4\n{SQUARE}").replace('\n', "\r").to_uppercase(),
        "v 0 0 0 1\nv 2,0 0 0 255 0 0\nv\t2e0 +1 0 0 0 0 1\nv 0 1. -0\ns 1\nusemtl\nf 1 2 3 4".to_owned(),
    ] {
        let model = parse(&text).unwrap();
        assert_eq!(
            (area(&model), model.bounds(&DAffine3::IDENTITY)),
            (2.0, Some([DVec3::ZERO, DVec3::new(2.0, 1.0, 0.0)])),
            "{text}"
        );
        let mesh = model.mesh(&model.parts[0].pieces[0], &DAffine3::IDENTITY);
        assert!(
            mesh.normals.iter().all(|&normal| normal == [0.0, 0.0, 1.0]) && model.warnings.is_empty(),
            "{text}"
        );
    }
}

#[test]
fn concave_polygons_keep_their_area_and_winding_in_any_plane() {
    let mut dice = Dice::new(9);
    for _ in 0..300 {
        let (count, pose) = (4 + dice.below(20), pose(&mut dice, 1.0));
        let outline: Vec<Vec2> = (0..count)
            .map(|i| {
                Vec2::from_angle(std::f32::consts::TAU * i as f32 / count as f32) * dice.between(0.1, 1.0)
            })
            .collect();
        let exact: f32 = (0..count).map(|i| 0.5 * outline[i].perp_dot(outline[(i + 1) % count])).sum();
        let points = outline.iter().map(|point| pose.point(point.extend(0.0).into()).as_dvec3() + 5e6);
        let vertices: String =
            points.map(|point| format!("v {} {} {}\n", point.x, point.y, point.z)).collect();
        let model =
            parse(&format!("{vertices}f {}", (1..=count).map(|i| format!("{i} ")).collect::<String>()))
                .unwrap();
        let normal = (pose.rotation * Vec3::Z).as_dvec3();
        let facing: f64 = model
            .triangles()
            .map(|triangle| 0.5 * polygons::scaled_normal(&model.corners(triangle)).dot(normal))
            .sum();
        assert!((area(&model) - f64::from(exact)).abs() < 1e-4 && (facing - f64::from(exact)).abs() < 1e-4);
    }
}

#[test]
fn smoothing_groups_share_normals_and_groups_become_parts() {
    let roof = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\n";
    let ridge_normal = |smoothing: &str| {
        let model = parse(&format!("{roof}s {smoothing}\nf 1 2 3\nf 2 1 4")).unwrap();
        Vec3::from(model.mesh(&model.parts[0].pieces[0], &DAffine3::IDENTITY).normals[0])
    };
    assert!(ridge_normal("1").abs_diff_eq(Vec3::Y, 1e-6) && ridge_normal("off").x > 0.7);

    let model = parse(&format!(
        "{roof}o empty\no pot\ng rim\nf 1 2 3\ng\nf 1 2 3\ng rim\nf 1 2 4\nl 1 2\ncurv 0 1 1 2\nf 1 2"
    ))
    .unwrap();
    let parts: Vec<_> =
        model.parts.iter().map(|part| (part.name.as_str(), part.triangles().count())).collect();
    assert_eq!(parts, [("pot/rim", 2), ("pot", 1)]);
    assert_eq!(
        model.warnings,
        ["absent/model.obj: skipped what is not drawn: curv, faces with fewer than three corners, l"]
    );
}

#[test]
fn faults_are_named_with_their_line() {
    for (last_line, words) in [
        ("f 1 2 5", "uses vertex 5, but the file has 4"),
        ("f 1 2 0", "`0` is not a valid index"),
        ("f 1 2 -5", "`-5`"),
        ("f 1 2 99999999999", "not a valid index"),
        ("v 1 nan 0", "`nan` is not a finite number"),
        ("v 1 1e300 0", "not a finite number"),
        ("v 1 2", "needs 3 numbers"),
        (&format!("f {}", "1 ".repeat(30_000)), "20000 corners"),
    ] {
        let message = parse(&format!("{SQUARE}{last_line}")).unwrap_err();
        assert!(message.contains("model.obj, line 5: ") && message.contains(words), "{message}");
    }
    assert!(parse("Dear reader,\nthis is a letter.").unwrap_err().contains("not an OBJ"));
}

#[test]
fn a_fault_in_the_look_is_a_warning_and_leaves_the_surface() {
    for (lines, words) in [
        ("vn nan nan nan\nvn 0 0 1\nf 1//1 2//2 3//1 4//2", "line 5: a normal"),
        ("vn -1.#IND 0 0\nf 1//1 2//1 3//1 4//1", "line 5: a normal"),
        ("vn 1\nf 1//1 2//1 3//1 4//1", "line 5: a normal"),
        ("f 1//0 2//-3 3//1 4//2", "line 5: a normal"),
        ("vt inf 0\nf 1/1 2/1 3/1 4/1", "line 5: a texture coordinate"),
        ("vt 0 0\nf 1/0 2/2 3/-9 4/x", "line 6: a texture coordinate"),
        ("v 0 1 0 nan nan nan\nf 1 2 3 5", "line 5: what follows a vertex"),
    ] {
        let model = parse(&format!("{SQUARE}{lines}")).unwrap();
        let mesh = model.mesh(&model.parts[0].pieces[0], &DAffine3::IDENTITY);
        assert_eq!(
            (area(&model), mesh.normals, mesh.uvs.concat().iter().all(|uv| uv.is_finite())),
            (2.0, vec![[0.0, 0.0, 1.0]; 4], true)
        );
        assert!(matches!(&model.warnings[..], [only] if only.contains(words)), "{:?}", model.warnings);
    }
}

#[test]
fn materials_are_found_as_other_programs_write_them() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &[u8]| fs::write(folder.path().join(name), content).unwrap();
    fs::create_dir(folder.path().join("Maps")).unwrap();
    write("Maps/oak bark.png", &picture().bytes);
    write("my pot.mtl", b"newmtl \xD2\xB6\nKd 0.5\nTf 1 1 1\nd 0.75\nTr 0.5\nnewmtl \xBE\xA5\nTr 0.75\nnewmtl unused\nmap_Kd absent.png");
    let maps = "newmtl Material #25\nmap_Kd -clamp on -s 2 3 -mm 0 1 -o 0.5 -bm 1 C:\\Users\\me\\maps\\OAK BARK.png\nnewmtl lost\nKd 1 1 1\nmap_Kd gone.jpg";
    write("second.mtl", maps.as_bytes());
    let names: [&[u8]; 5] = [b"\xD2\xB6", b"\xBE\xA5", b"Material #25", b"lost", b"Material #26"];
    let faces = names.map(|name| [b"usemtl ", name, b"\nf 1 2 3\n"].concat()).concat();
    write("model.obj", &[b"mtllib my pot.mtl .\\second.mtl\n", SQUARE.as_bytes(), &faces].concat());

    let model = Model::read(&host(), &folder.path().join("model.obj")).unwrap();
    let [leaf, stem, bark, lost] = &model.materials[..] else { panic!("{:?}", model.materials) };
    assert_eq!((leaf.base_colour(), leaf.opacity, stem.opacity), (Vec3::splat(0.5), 0.75, 0.25));
    let map = Texture { picture: picture(), scale: Vec2::new(2.0, 3.0), offset: Vec2::new(0.5, 0.0) };
    assert_eq!((bark.diffuse, &bark.diffuse_map, bark.opacity), (Vec3::ONE, &Some(map), 1.0));
    assert_eq!((lost.diffuse, model.parts[0].pieces[4].material), (Material::NEUTRAL_GREY, None));
    assert!(
        matches!(&model.warnings[..], [a, b] if a.contains("gone.jpg") && b.contains("#26")),
        "{:?}",
        model.warnings
    );
}

#[test]
fn mutated_files_never_panic() {
    let (mut dice, folder, mut read) = (Dice::new(10), tempfile::tempdir().unwrap(), 0);
    let obj = format!(
        "mtllib m.mtl\n{SQUARE}v 1 0.2 0 1 0 0\nvt 0 1\nvn 0 0 1\no a\ns 1\nusemtl m\nf 1/1/1 5 2/1 3//1 -2 \\\n1\ng b\nf 1 2 3 4\n"
    );
    let mtl = "newmtl m\nKd 1 0.5 0\nd -halo 0.5\nNs 10\nillum 2\nmap_Kd -s 1 2 3 -o 1 m.mtl\n";
    let scraps: [&[u8]; 14] =
        [b"", b" ", b"\n", b"\\", b"/", b"-", b"#", b"0", b"3", b"e38", b"\xFF", b"\0", b"\"", b" 1"];
    for _ in 0..3000 {
        let [obj, mtl] = [obj.as_bytes(), mtl.as_bytes()].map(|text| {
            let mut text = text.to_vec();
            for _ in 0..dice.below(4) {
                let at = dice.below(text.len() - 2);
                text.splice(at..at + dice.below(3), scraps[dice.below(scraps.len())].iter().copied());
            }
            text
        });
        fs::write(folder.path().join("m.mtl"), mtl).unwrap();
        if let Ok(model) = Model::parse(&host(), &folder.path().join("m.obj"), &obj) {
            let meshes = model
                .parts
                .iter()
                .flat_map(|part| &part.pieces)
                .map(|piece| model.mesh(piece, &DAffine3::IDENTITY));
            assert!(
                meshes
                    .flat_map(|mesh| [mesh.positions_m, mesh.normals].concat())
                    .flatten()
                    .all(f32::is_finite)
            );
            read += 1;
        }
    }
    assert!(read > 500, "only {read} were read");
}

#[test]
fn what_is_written_reads_back_the_same() {
    let (mut dice, folder) = (Dice::new(11), tempfile::tempdir().unwrap());
    let path = folder.path().join("my plant #1.obj");
    for _ in 0..20 {
        let mut materials = ["leaf", "pot"].map(|name| Material::plain(name, dice.point(1.0).abs().into()));
        materials[0].diffuse_map = Some(Texture {
            picture: picture(),
            scale: Vec2::new(dice.between(0.5, 3.0), 1.0),
            offset: Vec2::Y,
        });
        (materials[1].opacity, materials[1].transmission_filter) =
            (dice.between(0.0, 1.0), dice.point(1.0).abs().into());
        let meshes: Vec<Mesh> = (0..4).map(|_| ribbon(&mut dice)).collect();
        let objects = meshes
            .iter()
            .enumerate()
            .map(|(i, mesh)| (format!("part {i}\nf 1 1 1"), vec![(i % 2, mesh.clone())]));
        write(&mut Disk, &path, &materials, b"", objects).unwrap();

        let model = Model::read(&host(), &path).unwrap();
        assert_eq!((&model.materials[..], model.parts.len(), model.warnings.len()), (&materials[..], 4, 0));
        for (part, written) in model.parts.iter().zip(&meshes) {
            let corners = |mesh: &Mesh| -> Vec<f32> {
                let corner = |&i: &u32| {
                    [&mesh.positions_m[i as usize][..], &mesh.normals[i as usize], &mesh.uvs[i as usize]]
                        .concat()
                };
                mesh.triangles.as_flattened().iter().flat_map(corner).collect()
            };
            let (read, written) =
                (corners(&model.mesh(&part.pieces[0], &DAffine3::IDENTITY)), corners(written));
            assert!(
                read.len() == written.len() && read.iter().zip(written).all(|(a, b)| (a - b).abs() < 2e-6)
            );
        }
    }
}

#[test]
fn a_model_that_would_not_fit_in_memory_is_refused() {
    let small = crownshy_base::Host { memory_bytes: 1 << 20, ..host() };
    for statement in ["v 0 0 1\n", "vn 0 0 1\n", "f 1 2 3\n", "o a\nf 1 2 3\n", "mtllib a\n"] {
        let read = |host, count| {
            Model::parse(
                host,
                "absent/m.obj".as_ref(),
                (SQUARE.to_owned() + &statement.repeat(count)).as_bytes(),
            )
        };
        read(&small, 100).unwrap();
        let message = read(&small, 40_000).unwrap_err().to_string();
        assert!(message.contains("memory"), "{statement}: {message}");
    }
}
