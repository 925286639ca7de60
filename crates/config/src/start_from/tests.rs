use glam::Vec3;

use super::MeasuredOrgan;
use crate::{Scene, organs::OrganKind};

const HEADER: &str = "CODE:\tFORM-A\nCLASSES:\nSYMBOL\tSCALE\n$\t0\nP\t1\nU\t2\nE\t3\nF\t3\nMTG:\n";
/// A trunk of 40 cm that leans east, with a branch to the north and a leaf.
const DIGITISED: &str = "TOPO\t\t\tXX\tYY\tZZ\tTopDia\n/P1\n^/U1\t\t\t100\t0\t0\n^/E1<<E3\t\t\t130\t0\t300\t12\n\
                         \t+U1/E1<E2\t\t130\t100\t300\t4\n\t\t+F1\n^<U2/E1\t\t\t130\t0\t400\t0\n";

fn read(name: &str, text: &str, fields: &str) -> Result<(Vec<MeasuredOrgan>, Vec<String>), String> {
    let scene = format!(
        "Scene(version: 1, sowing: \"2025-04-01\", days: 1, site: (latitude_deg: 40), soil: Loam,
            weather: Constant(tmin_c: 10, tmax_c: 20, srad_mj_m2: 20, rain_mm: 1),
            plantings: [(species: \"apple\", layout: Single(), start_from: (file: \"{name}\", {fields}))])"
    );
    let scene = Scene::from_files([("a.ron", scene.as_str()), (name, text)], "a.ron")
        .map_err(|own| own.to_string())?;
    let measured = scene.crops[0].measured.as_ref().unwrap();
    Ok((measured.plant(0).concat(), measured.warnings.clone()))
}

fn shoot(code: &str, fields: &str) -> Result<(Vec<MeasuredOrgan>, Vec<String>), String> {
    read("a.mtg", &format!("{HEADER}{code}"), fields)
}

fn tip_m(organs: &[MeasuredOrgan], index: usize) -> Vec3 {
    let way = std::iter::successors(Some(&organs[index]), |own| Some(&organs[own.parent?]));
    way.map(|own| own.heading.unwrap() * own.length_m.unwrap()).sum()
}

#[test]
fn a_digitised_plant_ends_at_its_points_with_z_up_and_y_north() {
    let (organs, warnings) = shoot(DIGITISED, "unit: \"mm\"").unwrap();
    let graph = Vec::from_iter(organs.iter().map(|own| (own.parent, own.continues)));
    assert_eq!(
        graph[1..],
        [(Some(0), true), (Some(1), true), (Some(2), false), (Some(3), true), (Some(2), true)]
    );
    for (index, expected_m) in [(0, [0.01, 0.1, 0.0]), (4, [0.03, 0.3, -0.1]), (5, [0.03, 0.4, 0.0])] {
        assert!(tip_m(&organs, index).distance(expected_m.into()) < 1e-6, "{index}");
    }
    let radii_m = Vec::from_iter(organs.iter().map(|own| own.radius_m.unwrap()));
    assert_eq!(radii_m, [0.006, 0.006, 0.006, 0.002, 0.002, 0.006]);
    assert!(warnings[0].contains("1 entities of class F are left out"));
}

#[test]
fn units_columns_and_classes_can_be_stated() {
    let renamed = DIGITISED.replace("XX\tYY\tZZ\tTopDia", "x (cm)\ty_cm\theight\tgirth");
    let fields = "columns: [(name: \"Height\", holds: Z, unit: \"cm\"), (name: \"girth\", holds: Diameter)], \
                  diameter_unit: \"0.1 cm\", classes: [(\"F\", Blade)]";
    let (organs, warnings) = shoot(&renamed, fields).unwrap();
    assert!(tip_m(&organs, 4).distance(Vec3::new(0.3, 3.0, -1.0)) < 1e-5 && warnings.is_empty());
    assert_eq!(
        (organs[5].kind, organs[5].parent, organs[4].radius_m),
        (OrganKind::Blade, Some(4), Some(0.002))
    );
}

#[test]
fn what_is_ambiguous_or_wrong_is_named() {
    let mm = "unit: \"mm\"";
    for (code, fields, problem) in [
        (DIGITISED.to_owned(), "", "has no unit"),
        (DIGITISED.to_owned(), "unit: \"furlong\"", "`furlong` is not a unit"),
        (DIGITISED.replace("\t12\n", "\t1200\n"), mm, "diameter_unit"),
        (DIGITISED.replace("\t12\n", "\tthick\n"), mm, "line 13: TopDia is \"thick\""),
        (DIGITISED.replace("\t400\t", "\t1,400\t"), mm, "group thousands"),
        (DIGITISED.replace("+F1", "+F1<F2"), "unit: \"mm\", classes: [(\"F\", Blade)]", "stands on a blade"),
        (DIGITISED.replace("\t400\t", "\t4000\t"), "unit: \"m\", diameter_unit: \"mm\"", "limit of 150 m"),
        (DIGITISED.to_owned(), "unit: \"mm\", plant: 1", "no plant 1"),
        (DIGITISED.to_owned(), "unit: \"mm\", classes: [(\"L\", Blade)]", "unknown class `L`"),
        ("TOPO\n/P1/U1/E1<<E5\n".to_owned(), mm, "neither coordinates nor lengths"),
    ] {
        let error = shoot(&code, fields).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn roots_go_down_whichever_way_their_file_has_it_and_a_lateral_joins_its_nearest_place() {
    for (down, aside) in [("y='#' z='0'", "x"), ("y='-#'", "x"), ("y='0' z='-#'", "x"), ("x='0' z='#'", "y")]
    {
        let point = |along: u32, across: u32| {
            format!("<point {aside}='{across}' {}/>", down.replace('#', &along.to_string()))
        };
        let line = |points: &[(u32, u32)]| {
            let points = String::from_iter(points.iter().map(|own| point(own.0, own.1)));
            format!("<geometry><polyline>{points}</polyline></geometry>")
        };
        let text = format!(
            "<rsml><metadata><unit>cm</unit><resolution>10</resolution></metadata><scene><plant><root>{}<root>{}</root>\
             </root></plant></scene></rsml>",
            line(&[(0, 0), (1, 0), (100, 0), (300, 0)]),
            line(&[(150, 2), (150, 52)])
        );
        let (organs, _) = read("a.rsml", &text, "").unwrap();
        let [.., lateral] = &organs[..] else { panic!() };
        assert!(organs.len() == 3 && tip_m(&organs, 1).distance(Vec3::NEG_Y * 0.3) < 1e-6, "{down}");
        assert_eq!(
            (lateral.parent, lateral.attachment.unwrap().0, lateral.length_m),
            (Some(1), 0.25, Some(0.05))
        );
        let in_pixels = text.replace(">cm<", ">pixel<");
        assert!(read("a.rsml", &in_pixels, "").unwrap_err().contains("pixel_size"));
        assert_eq!(
            read("a.rsml", &in_pixels, "pixel_size: \"2 mm\"").unwrap().0.last().unwrap().length_m,
            Some(0.1)
        );
    }
}
