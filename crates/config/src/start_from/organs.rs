//! Which of an MTG's entities are organs, of what kind, and on which other each stands.

use std::path::Path;

use crownshy_base::error::{Error, Result, excerpt};
use crownshy_formats::{
    mtg::{Edge, Graph},
    table::plain,
};

use super::{MeasuredOrgan, StartFrom};
use crate::{
    organs::OrganKind,
    schema::{Mistake, choices},
};

choices! {
    #[derive(Copy)]
    enum ClassRole {
        /// A stretch of stem.
        Internode,
        /// A leaf's stalk, or a stretch of its rachis.
        Petiole,
        /// A blade, a leaflet or a whole leaf.
        Blade,
        /// The stalk of a cluster.
        Peduncle,
        /// A flower.
        Flower,
        /// A fruit, ear or head.
        Fruit,
        /// No organ. What it bears stands on the organ before it.
        Nothing,
    }
}

/// What people call each kind, besides its own name.
const OTHER_NAMES: [(OrganKind, &str); 4] = [
    (OrganKind::Internode, "metamer phytomer segment stem node"),
    (OrganKind::Petiole, "rachis"),
    (OrganKind::Blade, "leaf leaflet lamina"),
    (OrganKind::Fruit, "pod ear"),
];
const PLANT_NAMES: [&str; 3] = ["plant", "individual", "tree"];

impl ClassRole {
    fn kind(self) -> Option<OrganKind> {
        use OrganKind::*;
        [Internode, Petiole, Blade, Peduncle, Flower, Fruit].get(self as usize).copied()
    }
}

fn kind_called(name: &str) -> Option<OrganKind> {
    let name = plain(name);
    let other = OTHER_NAMES.iter().find(|own| own.1.split(' ').any(|other| other == name));
    other.map(|own| own.0).or_else(|| OrganKind::named(&name))
}

/// A plant's organs, still without sizes.
#[derive(Default)]
pub(super) struct Skeleton {
    pub organs: Vec<MeasuredOrgan>,
    /// Each one's entity.
    pub entities: Vec<usize>,
}

/// By class. An entity that has components is no organ itself, unless they are none either.
fn kinds(
    graph: &Graph,
    stated: &StartFrom,
    path: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<Option<OrganKind>>> {
    let symbols = || graph.classes.iter().map(|class| class.symbol.as_str());
    if let Some((symbol, _)) = stated.classes.iter().find(|own| symbols().all(|symbol| symbol != own.0)) {
        return Err(Error::input(path.display(), Mistake::unknown("class", symbol, symbols()).problem));
    }
    let (mut carries, mut counts) = (vec![false; graph.classes.len()], vec![0; graph.classes.len()]);
    for entity in &graph.entities {
        counts[entity.class] += 1;
        carries[entity.class] |= entity.edge != Edge::Branch;
        entity.before.into_iter().for_each(|before| carries[graph.entities[before].class] = true);
    }
    let kind = |(index, symbol): (usize, &str)| {
        let meaning = graph.classes[index].meaning.as_deref().and_then(kind_called);
        let known =
            meaning.or_else(|| kind_called(symbol)).or(carries[index].then_some(OrganKind::Internode));
        let left_out = match (stated.classes.iter().rfind(|own| own.0 == symbol), known) {
            (Some((_, role)), _) => return role.kind(),
            (None, Some(kind)) if kind.takes_up_water() && stated.roots.is_some() => return None,
            (None, Some(kind)) if kind.lives_below_ground() => {
                "they lie below the ground, and only RSML gives a plant its roots".to_owned()
            }
            (None, Some(kind)) => return Some(kind),
            (None, None) => {
                format!("say what they are, as with `classes: [(\"{}\", Blade)]`", excerpt(symbol))
            }
        };
        if counts[index] > 0 {
            let (file, count) = (path.display(), counts[index]);
            warnings.push(format!(
                "{file}: {count} entities of class {} are left out; {left_out}",
                excerpt(symbol)
            ));
        }
        None
    };
    Ok(symbols().enumerate().map(kind).collect())
}

pub(super) fn skeletons(
    graph: &Graph,
    stated: &StartFrom,
    path: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<Skeleton>> {
    let (kinds, entities) = (kinds(graph, stated, path, warnings)?, &graph.entities);
    let scale = |entity: usize| graph.classes[entities[entity].class].scale;
    let plant_class = graph.classes.iter().find(|class| PLANT_NAMES.contains(&plain(&class.symbol).as_str()));
    let plant_scale = plant_class.map_or(1, |class| class.scale);
    let has_finer = (0..entities.len()).any(|entity| scale(entity) > plant_scale);
    let mut is_organ = Vec::from_iter((0..entities.len()).map(|entity| {
        kinds[entities[entity].class].is_some() && (scale(entity) > plant_scale || !has_finer)
    }));
    let mut holds_organs = vec![false; entities.len()];
    for entity in (0..entities.len()).rev() {
        if let Some(complex) = entities[entity].complex.filter(|_| is_organ[entity] || holds_organs[entity]) {
            (is_organ[complex], holds_organs[complex]) = (false, true);
        }
    }

    // For each entity: its plant, the organ that the next one on its way would stand on, and whether that would go on from it.
    let mut ends: Vec<(usize, Option<usize>, bool)> = Vec::with_capacity(entities.len());
    let mut plants: Vec<Skeleton> = Vec::new();
    for (index, entity) in entities.iter().enumerate() {
        let starts_plant = scale(index) <= plant_scale && entity.edge == Edge::Component;
        let (plant, below, continues) = match entity.before.filter(|_| !starts_plant) {
            Some(before) => ends[before],
            None => {
                plants.push(Skeleton::default());
                (plants.len() - 1, None, true)
            }
        };
        let continues = match entity.edge {
            Edge::Component => continues,
            Edge::Successor => continues || entity.before.is_some_and(|before| holds_organs[before]),
            Edge::Branch => false,
        };
        ends.push((plant, below, continues));
        let Some(kind) = kinds[entity.class].filter(|_| is_organ[index]) else { continue };
        let Skeleton { organs, entities: listed } = &mut plants[plant];
        // A second shoot from the ground is a tiller of the first.
        let parent = below.or((!organs.is_empty()).then_some(0));
        if parent.is_none() && !kind.is_stem() {
            return Err(Error::at_line(
                path,
                entity.line,
                format!("a plant must start with a stem, and not with a {}", kind.name()),
            ));
        }
        let bearer = parent.map(|parent| &organs[parent]);
        if let Some(own) = bearer.filter(|own| !own.kind.is_stalk()) {
            let problem =
                format!("an organ stands on a {}, which can bear none; see `classes`", own.kind.name());
            return Err(Error::at_line(path, entity.line, problem));
        }
        let continues =
            continues && below.is_some() && bearer.is_some_and(|own| own.kind.is_stem() == kind.is_stem());
        let axis_order = bearer.map_or(0, |own| own.axis_order + u32::from(kind.is_stem() && !continues));
        ends[index] = (plant, Some(organs.len()), true);
        // What follows a unit follows the last organ of its axis, also when those were listed aside.
        for complex in std::iter::successors(entity.complex, |&own| entities[own].complex) {
            let is_its_first = ends[complex].1 == below && entity.edge == Edge::Component;
            if kind.is_stem()
                && scale(complex) > plant_scale
                && (is_its_first || continues && ends[complex].1 == below)
            {
                ends[complex] = ends[index];
            }
        }
        organs.push(MeasuredOrgan::new(kind, parent, continues, axis_order));
        listed.push(index);
    }
    plants.retain(|plant| !plant.organs.is_empty());
    Ok(plants)
}
