//! `crownshy light`

use std::path::PathBuf;

use crownshy_base::{
    error::{Error, Result},
    maths::sin_cos,
};
use crownshy_formats::obj::Model;
use crownshy_native::host;
use crownshy_sim::run::lighting::{Budget, Conditions};
use crownshy_space::light::tracer::{Optics, Source};
use glam::Vec3A;
use serde_json::json;

use super::{Tile, Upright, print, warn, within};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sky {
    /// The same radiance from every direction
    Uniform,
}

#[derive(clap::Args)]
pub(super) struct Options {
    /// An OBJ file
    model: PathBuf,
    #[command(flatten)]
    upright: Upright,
    #[command(flatten)]
    lighting: Lighting,
    /// Print the result as JSON, with what each part absorbs
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(crate) struct Lighting {
    /// Light the model with one beam from this high above the horizon
    #[arg(long, value_name = "DEG", value_parser = within(0.5, 90.0), conflicts_with = "sky")]
    sun_elevation: Option<f64>,
    /// The beam's compass bearing: 0 is north (-z) and 90 is east (+x)
    #[arg(long, value_name = "DEG", value_parser = within(0.0, 360.0), default_value = "180", requires = "sun_elevation")]
    sun_azimuth: f64,
    /// Light the model with a whole sky, which is the default
    #[arg(long)]
    sky: Option<Sky>,
    #[command(flatten)]
    tile: Tile,
    /// The share of light that the model's faces reflect
    #[arg(long, value_name = "R", value_parser = within(0.0, 1.0), default_value = "0.1")]
    reflectance: f64,
    /// The share of light that they let through
    #[arg(long, value_name = "T", value_parser = within(0.0, 1.0), default_value = "0.05")]
    transmittance: f64,
    /// The share of light that the soil reflects
    #[arg(long, value_name = "S", value_parser = within(0.0, 1.0), default_value = "0.1")]
    soil_reflectance: f64,
    /// How many rays to trace
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000), default_value = "1000000")]
    rays: u32,
}

impl Lighting {
    pub fn conditions(&self) -> Result<Conditions> {
        if self.reflectance + self.transmittance > 1.0 + 1e-9 {
            return Err(Error::input("--reflectance and --transmittance", "together they must not pass 1"));
        }
        let beam = |elevation_deg: f64| {
            let [(up, level), (east, north)] =
                [elevation_deg, self.sun_azimuth].map(|angle| sin_cos((angle as f32).to_radians()));
            Source::Beam(Vec3A::new(level * east, up, -level * north))
        };
        Ok(Conditions {
            source: self.sun_elevation.map_or(Source::UniformSky, beam),
            optics: Optics { reflectance: self.reflectance as f32, transmittance: self.transmittance as f32 },
            soil_reflectance: self.soil_reflectance as f32,
            period: self.tile.period(),
            rays: self.rays,
        })
    }
}

pub(super) fn run(options: &Options) -> Result<()> {
    let conditions = options.lighting.conditions()?;
    let model = options.upright.stand(Model::read_surface(&host(), &options.model)?);
    model.warnings.iter().for_each(warn);
    let budget = Budget::of(&model, &conditions)?;
    print(&if options.json {
        format!("{}\n", json!(budget))
    } else {
        let Budget { absorbed, soil, escaped, absorbed_area, .. } = budget;
        format!(
            "Absorbed  {absorbed:.4}\nSoil      {soil:.4}\nEscaped   {escaped:.4}\nThe model absorbs the light of {} square units of open ground.\n",
            absorbed_area as f32
        )
    })
}
