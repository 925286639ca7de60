//! `crownshy render`

use std::{num::NonZeroU32, path::PathBuf};

use crownshy_base::error::{Error, Result};
use crownshy_native::{disk, folder::Folder};
use crownshy_studies::imaging::{framing::Viewpoint, png};
use glam::UVec2;
use indicatif::ProgressBar;

use super::{Colour, Overrides, ending_in, parse_size, pictures, warn, within};
use crate::{
    storage::scenes,
    viewer::{Animation, Photographer, Shot},
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A scene or species file, or an example such as maize; without one, a soybean
    scene: Option<PathBuf>,
    /// The picture to write: a PNG, or a GIF for a time-lapse in one file
    #[arg(long, value_name = "FILE", value_parser = picture_path)]
    out: PathBuf,
    /// The day to draw [default: the last]
    #[arg(long, value_name = "N")]
    day: Option<NonZeroU32>,
    /// Draw every Nth day up to that one from one place: into the GIF, or as FILE_0001.png, FILE_0002.png and so on
    #[arg(long, value_name = "N")]
    every: Option<NonZeroU32>,
    /// Where to look from: oblique, front, back, left, right, top, bottom, or BEARING,ELEVATION in degrees [default: oblique, and higher with --field]
    #[arg(long, allow_hyphen_values = true)]
    view: Option<Viewpoint>,
    /// The width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x960", value_parser = parse_size)]
    size: UVec2,
    /// Move this many times closer
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = within(0.1, 100.0))]
    zoom: f64,
    /// Aim at this height in metres [default: the middle of the plants]
    #[arg(long, value_name = "M", value_parser = within(0.0, 200.0))]
    aim_height: Option<f64>,
    /// The solar time, which places the sun
    #[arg(long, value_name = "H", default_value = "10", value_parser = within(0.0, 24.0))]
    hour: f64,
    /// Also draw the tiles around a periodic one
    #[arg(long)]
    copies: bool,
    /// Fill the view with copies of a periodic tile
    #[arg(long)]
    field: bool,
    /// Draw the plants alone, on white
    #[arg(long)]
    white: bool,
    /// Leave the ground whole in a scene with a soil
    #[arg(long)]
    no_roots: bool,
    #[command(flatten)]
    colour: Colour,
    /// Leave out the scale bar
    #[arg(long)]
    no_scale_bar: bool,
    #[command(flatten)]
    overrides: Overrides,
}

fn picture_path(text: &str) -> Result<PathBuf, String> {
    ending_in("png")(text)
        .or(ending_in("gif")(text))
        .map_err(|_| "the name must end in .png or .gif".to_owned())
}

pub(super) fn run(options: &Options) -> Result<()> {
    let scene = scenes::load(options.scene.as_deref(), &options.overrides.edits()?)?;
    scene.warnings().for_each(warn);
    let last = options.day.map_or(scene.days(), NonZeroU32::get);
    if last > scene.days() {
        return Err(Error::input(
            "--day",
            format!("the scene lasts {} days; add --days {last}", scene.days()),
        ));
    }
    if options.field && scene.period_m.is_none() {
        return Err(Error::input("--field", "only a scene with `boundary: Periodic` has a tile to repeat"));
    }
    let is_animated = options.out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gif"));
    let every = options.every.map_or(last, NonZeroU32::get).min(last);
    let days: Vec<u32> = (every..last).step_by(every as usize).chain([last]).collect();
    let stem = options.out.file_stem().unwrap_or_default().to_string_lossy();
    let names = Vec::from_iter((1..=days.len()).map(|number| format!("{stem}_{number:04}.png")));
    let mut series = None;
    if options.every.is_some() && !is_animated {
        let path = options.out.parent().unwrap_or(&options.out);
        series.insert(Folder::open(path, &format!("{stem}.png"), &scene.protected_files())?).check(&names)?;
    } else {
        pictures::prepare(&options.out, &scene.protected_files())?;
    }
    let shot = Shot {
        size: options.size,
        viewpoint: options.view.unwrap_or(if options.field {
            Viewpoint::OVER_A_FIELD
        } else {
            Viewpoint::OBLIQUE
        }),
        fills_view: options.field,
        is_on_white: options.white,
        hides_roots: options.no_roots,
        is_dated: is_animated,
        colouring: options.colour.colour,
        zoom: options.zoom as f32,
        aim_height_m: options.aim_height.map(|height_m| height_m as f32),
        solar_hour: options.hour,
        copies: options.copies,
        scale_bar: !options.no_scale_bar,
    };
    let mut photographer = Photographer::new(scene, shot)?;
    let (progress, mut animation) = (ProgressBar::new(days.len() as u64), Animation::default());
    photographer.frame_days(&days)?;
    if let Some(folder) = &mut series {
        folder.begin("render")?;
        // The end of a longer series would pass for this one's.
        folder.remove(|_| true)?;
    }
    for (name, &day) in progress.wrap_iter(names.iter().zip(&days)) {
        let picture = photographer.take(day)?;
        if let Some(folder) = &mut series {
            folder.write(name, png(picture))?;
        } else if !is_animated {
            disk::replace(&options.out, &png(picture))?;
        } else if let Some(whole) = animation.add(&picture, day == last)? {
            disk::replace(&options.out, &whole)?;
        }
    }
    progress.finish_and_clear();
    photographer.warnings().iter().for_each(warn);
    Ok(())
}
