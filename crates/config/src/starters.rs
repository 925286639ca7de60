//! The commented files that `crownshy new` writes.

use super::{library, schema::Mistake};

const SCENE: &str = include_str!("../../../assets/starters/scene.ron");
const SPECIES: &str = include_str!("../../../assets/starters/species.ron");

/// A copy of an example, or else a scene that explains every common field.
pub fn scene_starter(example: Option<&str>) -> Result<String, String> {
    let Some(name) = example else { return Ok(SCENE.to_owned()) };
    let unknown =
        || Mistake::unknown("example", name, library::built_in_scenes().map(|scene| scene.0)).problem;
    library::scene(name).map(|document| document.text).ok_or_else(unknown)
}

/// A copy of a built-in species, or else a plain herb.
pub fn species_starter(species: Option<&str>) -> Result<String, String> {
    let Some(name) = species else { return Ok(SPECIES.to_owned()) };
    library::built_in_species_document(name).map(|document| document.text).map_err(|mistake| mistake.problem)
}
