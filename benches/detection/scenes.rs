//! The two scenes, each at a fixed density whatever its size.

use std::sync::Arc;

use crownshy_config::{Edit, Scene};
use crownshy_sim::{
    plant::OrganKind,
    run::{Frame, Simulation},
};
use crownshy_space::{
    collision::{Body, Joints, joint_reach_m},
    geometry::{Pose, Shape, Sphere},
};
use crownshy_testing::Dice;
use glam::{Quat, Vec3, Vec3A};

pub struct Organ {
    pub shape: Arc<Shape>,
    pub pose: Pose,
    pub plant: u32,
    parent: Option<usize>,
    is_blade: bool,
    reach_m: f32,
}

pub struct Organs(pub Vec<Organ>);

impl Organ {
    pub fn body(&self) -> Body {
        Body::new(self.shape.clone(), self.pose)
    }
}

impl Organs {
    pub fn joints(&self, ids: [u32; 2]) -> Joints {
        let organs = ids.map(|id| &self.0[id as usize]);
        if organs[0].plant != organs[1].plant || organs.iter().all(|organ| organ.is_blade) {
            return Joints::default();
        }
        let spheres = organs.map(|organ| Sphere { centre: organ.pose.position, radius: organ.reach_m });
        Joints::between(spheres, |side| organs[side].parent == Some(ids[1 - side] as usize))
    }
}

pub fn stand(rows: usize, per_row: usize, days: u32, more: &[Edit]) -> Scene {
    let layout =
        format!("Rows(rows: {rows}, per_row: {per_row}, row_spacing_m: 0.38, plant_spacing_m: 0.075)");
    let plot =
        [Edit::new("plantings.0.layout", &layout), Edit::new("boundary", "Open"), Edit::to("days", &days)];
    let edits = [&plot, more].concat();
    Scene::read(&crownshy_native::host(), None, &edits).expect("the scene is valid")
}

/// Grown with collisions off, so that there are crossings to find.
fn grown(rows: usize, per_row: usize) -> Frame {
    let mut simulation = Simulation::new(&stand(
        rows,
        per_row,
        70,
        &[Edit::new("collisions", "Off"), Edit::new("boundary", "Periodic")],
    ));
    while simulation.step().expect("the run is within limits").is_some() {}
    simulation.frame()
}

/// Soybeans of 70 days at 35 plants per square metre.
pub fn canopy(count: usize) -> Organs {
    let plants = count.div_ceil(grown(1, 4).organs.len() / 5);
    let rows = (plants as f32 / 5.0).sqrt().ceil() as usize;
    let frame = grown(rows, plants.div_ceil(rows));
    let drawn: Vec<_> =
        frame.organs.iter().filter_map(|organ| Some((organ, organ.drawn.clone()?))).take(count).collect();
    assert_eq!(drawn.len(), count);
    let radius_m = |index: usize| if drawn[index].0.kind.is_stalk() { drawn[index].0.radius_m } else { 0.0 };
    let organ = |index: usize| {
        let (organ, (shape, pose)) = drawn[index].clone();
        let parent = organ.parent.and_then(|id| drawn[..index].iter().rposition(|other| other.0.id == id));
        let reach_m = joint_reach_m(radius_m(index), parent.map_or(0.0, radius_m));
        Organ { shape, pose, plant: organ.plant, parent, is_blade: organ.kind == OrganKind::Blade, reach_m }
    };
    Organs((0..count).map(organ).collect())
}

/// Bare shrubs 0.5 m apart, each of 500 twigs that are 12 cm long and 2 mm thick, and point every way.
pub fn twigs(count: usize) -> Organs {
    const LENGTH_M: f32 = 0.12;
    const RADIUS_M: f32 = 1e-3;
    let frame = grown(1, 1);
    let (stem, mut dice) = (&frame.organs[0], Dice::new(1));
    let mould = &stem.drawn.as_ref().expect("the first internode is drawn").0;
    let stretch = Vec3A::new(RADIUS_M / stem.radius_m, LENGTH_M / stem.length_m, RADIUS_M / stem.radius_m);
    let shape = Arc::new(Shape::new(
        mould.points.iter().map(|&point| point * stretch).collect(),
        mould.topology.clone(),
    ));
    let (side, mut twigs) = ((count as f32 / 500.0).sqrt().ceil() as usize, Vec::<Organ>::new());
    for index in 0..count {
        let (plant, number) = (index / 500, index % 500);
        let parent = (number > 0).then(|| index - number + (number - 1) / 2);
        let root = Pose::at(Vec3A::new((plant % side) as f32, 0.0, (plant / side) as f32) * 0.5);
        let turn = Quat::from_rotation_y(dice.between(0.0, 6.3))
            * Quat::from_axis_angle(Vec3::X, dice.between(0.5, 1.1));
        let pose = parent.map_or(root, |parent| {
            twigs[parent].pose.then(Pose { rotation: turn, position: Vec3A::Y * LENGTH_M })
        });
        twigs.push(Organ {
            shape: shape.clone(),
            pose,
            plant: plant as u32,
            parent,
            is_blade: false,
            reach_m: joint_reach_m(RADIUS_M, RADIUS_M),
        });
    }
    Organs(twigs)
}
