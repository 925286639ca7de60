//! `crownshy compare`

use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use crownshy_base::error::Result;
use crownshy_formats::{dates::Readings, measurements::Pick};
use crownshy_native::{Disk, disk, folder::Folder};
use crownshy_studies::comparison::{self, Question};

use super::{pictures, print};
use crate::storage::{output, scenes};

const FIGURE: &str = "comparison.svg";

#[derive(clap::Args)]
pub(super) struct Options {
    /// The folder that `grow` wrote, or one of its daily tables
    run: PathBuf,
    /// A table or workbook: lai, shoot_g_m2 and others by date, dates of stages, a final yield, soil water and nitrogen by depth, or organ sizes by rank
    observations: PathBuf,
    /// Where to draw the plots [default: comparison.svg beside the daily table]
    #[arg(long, value_name = "FILE.svg", value_parser = super::ending_in("svg"))]
    out: Option<PathBuf>,
    /// Leave out observations after this date, such as those after maturity
    #[arg(long, value_name = "DATE", value_parser = |text: &str| Readings::of(text).certain())]
    until: Option<NaiveDate>,
    /// Use only the rows with this value, such as treatment=irrigated, or one sheet, as sheet=NAME; may repeat
    #[arg(long, value_name = "COLUMN=VALUE")]
    only: Vec<Pick>,
    /// Print the errors as JSON
    #[arg(long)]
    json: bool,
}

fn planting_of(daily: &Path) -> Option<usize> {
    daily.file_stem()?.to_str()?.strip_prefix("daily_planting_")?.parse().ok()
}

pub(super) fn run(options: &Options) -> Result<()> {
    let daily = if options.run.is_dir() { options.run.join("daily.csv") } else { options.run.clone() };
    let scene = scenes::load(Some(daily.with_file_name("resolved").join("scene.ron").as_ref()), &[]).ok();
    let question = Question {
        scene: scene.as_ref(),
        planting: planting_of(&daily),
        until: options.until,
        only: &options.only,
    };
    let (fits, account) = comparison::of_tables(&Disk, [&daily, &options.observations], &question)?;
    eprintln!("{account}.");
    let out = options.out.clone().unwrap_or_else(|| daily.with_file_name(FIGURE));
    if options.out.is_some() {
        pictures::prepare(&out, &[daily, options.observations.clone()])?;
        disk::replace(&out, comparison::figure(&fits).as_bytes())?;
    } else {
        // It is listed with the run's own files, so that the next run clears it away.
        let mut folder = Folder::open(daily.parent().unwrap_or(&daily), output::RECORD, &[])?;
        folder.check([FIGURE])?;
        folder.begin(output::RECORD)?;
        folder.write(FIGURE, comparison::figure(&fits))?;
    }
    eprintln!("The plots are in {}.", out.display());
    print(&if options.json { format!("{:#}\n", serde_json::json!(fits)) } else { comparison::table(&fits) })
}
