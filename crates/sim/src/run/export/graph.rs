//! Plants as an MTG, with the columns of `organs.csv` as its features.

use std::path::Path;

use crownshy_base::{Files, error::Result, files};
use crownshy_formats::{
    mtg,
    mtg::{Plant, Vertex},
};

use super::Subject;
use crate::{
    plant::OrganKind,
    run::{Organ, tables},
};

const CLASSES: [(char, OrganKind); 9] = [
    ('T', OrganKind::Tendril),
    ('R', OrganKind::Root),
    ('I', OrganKind::Internode),
    ('H', OrganKind::Sheath),
    ('S', OrganKind::Petiole),
    ('D', OrganKind::Peduncle),
    ('B', OrganKind::Blade),
    ('W', OrganKind::Flower),
    ('F', OrganKind::Fruit),
];
const WHOLE_FEATURES: [&str; 3] = ["born_day", "axis_order", "rank"];
/// The graph itself says these, or they are not numbers.
const IMPLIED_COLUMNS: [&str; 8] = ["id", "plant", "parent", "kind", "drawn", "dead", "address", "ripeness"];

pub(super) fn write(files: &mut dyn Files, path: &Path, subject: &Subject) -> Result<()> {
    let columns = || tables::ORGANS.iter().filter(|column| !IMPLIED_COLUMNS.contains(&column.0));
    let features: Vec<_> = columns()
        .map(|&(name, _)| (name, if WHOLE_FEATURES.contains(&name) { "INT" } else { "REAL" }))
        .collect();
    let vertex = |organs: &[Organ], organ: &Organ| {
        let parent = organ.parent.and_then(|id| organs.binary_search_by_key(&id, |other| other.id).ok());
        let placed = subject.placed(organ);
        Vertex {
            label: (
                CLASSES.iter().find(|class| class.1 == organ.kind).map_or('X', |class| class.0),
                organ.id,
            ),
            parent,
            continues: parent.is_some_and(|parent| organ.continues(&organs[parent])),
            values: columns().map(|column| column.1(&placed)).collect(),
        }
    };
    let plants = subject.plants.iter().map(|&(plant, organs)| Plant {
        index: plant.plant,
        organs: organs.iter().map(|organ| vertex(organs, organ)).collect(),
    });
    let classes = CLASSES.map(|(letter, kind)| (letter, kind.name()));
    files::write_with(files, path, |out| mtg::write(out, &classes, &features, &plants.collect::<Vec<_>>()))
}
