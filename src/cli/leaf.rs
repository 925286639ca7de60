//! `crownshy leaf`

use std::path::{Path, PathBuf};

use crownshy_base::error::Result;
use crownshy_config::{Edit, Scene, built_in_species};
use crownshy_native::disk;
use crownshy_sim::physiology::leaf::{Cuvette, Exchange};
use crownshy_studies::leaf_curves::Curves;

use super::{ending_in, parse_edit, pictures, print};
use crate::storage::scenes;

const USUAL: Cuvette = Cuvette::USUAL;

#[derive(clap::Args)]
pub(crate) struct Conditions {
    /// The PPFD that falls on the leaf, in µmol/m²/s
    #[arg(long, value_name = "UMOL", default_value_t = USUAL.par_umol_m2_s)]
    par: f64,
    /// The CO2 in the air
    #[arg(long, value_name = "PPM", default_value_t = USUAL.co2_ppm)]
    co2: f64,
    /// The air's temperature
    #[arg(long, value_name = "C", default_value_t = USUAL.air_c)]
    air_c: f64,
    /// The air's relative humidity
    #[arg(long, value_name = "PERCENT", default_value_t = USUAL.rh_percent)]
    rh: f64,
    /// The wind at the leaf, in m/s
    #[arg(long, value_name = "SPEED", default_value_t = USUAL.wind_m_s)]
    wind: f64,
    /// Hold the leaf at this temperature, as a cuvette does [default: by its energy balance]
    #[arg(long, value_name = "C")]
    leaf_c: Option<f64>,
}

impl Conditions {
    pub fn cuvette(&self) -> Cuvette {
        let &Self { par, co2, air_c, rh, wind, leaf_c } = self;
        Cuvette { par_umol_m2_s: par, co2_ppm: co2, air_c, rh_percent: rh, wind_m_s: wind, leaf_c }
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Options {
    /// A built-in species such as maize, a species file, or a scene, whose first planting is taken
    species: PathBuf,
    #[command(flatten)]
    conditions: Conditions,
    /// Replace a parameter of the species, such as stomata.slope_root_kpa=3
    #[arg(long, value_name = "PATH=VALUE", value_parser = parse_edit)]
    set: Vec<Edit>,
    /// Also draw its response to light, CO2 and temperature, each with the other conditions as given
    #[arg(long, value_name = "FILE.svg", value_parser = ending_in("svg"))]
    plot: Option<PathBuf>,
    /// Print the points of those curves as CSV
    #[arg(long, conflicts_with = "json")]
    curves: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn in_words(leaf: &Exchange) -> String {
    let rows = [
        ("Net assimilation", leaf.assimilation_umol_m2_s, 2, "µmol/m²/s"),
        ("Gross assimilation", leaf.gross_assimilation_umol_m2_s, 2, "µmol/m²/s"),
        ("Stomatal conductance", leaf.conductance_mol_m2_s, 3, "mol/m²/s"),
        ("Transpiration", leaf.transpiration_mmol_m2_s, 2, "mmol/m²/s"),
        ("Internal CO2", leaf.internal_co2_ppm, 0, "ppm"),
        ("Leaf temperature", leaf.leaf_c, 1, "°C"),
    ];
    rows.map(|(name, value, decimals, unit)| format!("{name:<21}{value:>8.decimals$} {unit}\n")).concat()
}

/// A scene whose first planting is of this species.
pub(crate) fn scene_of(species: &Path, parameters: &[Edit]) -> Result<Scene> {
    let edits = Vec::from_iter(parameters.iter().map(of_species));
    // An example of the same name may grow another cultivar.
    match built_in_species().find(|name| species.as_os_str() == *name) {
        Some(name) => {
            scenes::load(None, &[&[Edit::to("plantings.0.species", &name.to_owned())], &edits[..]].concat())
        }
        None => scenes::load(Some(species), &edits),
    }
}

/// An edit of a species, as one of the scene that sows it first.
pub(crate) fn of_species(edit: &Edit) -> Edit {
    Edit::new(&format!("plantings.0.parameters.{}", edit.path), &edit.value)
}

pub(super) fn run(options: &Options) -> Result<()> {
    let scene = scene_of(&options.species, &options.set)?;
    let (species, cuvette) = (&scene.crops[0].species, options.conditions.cuvette());
    let leaf = cuvette.exchange(species)?;
    if let Some(path) = &options.plot {
        pictures::prepare(path, &scene.protected_files())?;
        disk::replace(path, Curves::of(species, cuvette)?.figure(&scene.species_name(0)).as_bytes())?;
        eprintln!("The plots are in {}.", path.display());
    }
    print(&match options {
        Options { curves: true, .. } => Curves::of(species, cuvette)?.table(),
        Options { json: true, .. } => format!("{}\n", serde_json::json!(leaf)),
        _ => in_words(&leaf),
    })
}
