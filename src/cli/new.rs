//! `crownshy new`

use std::{fs::File, io::Write, path::PathBuf};

use crownshy_base::error::{Error, Result};
use crownshy_config::{scene_starter, species_starter};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Scene,
    Species,
}

#[derive(clap::Args)]
pub(super) struct Options {
    /// What to write
    #[arg(ignore_case = true)]
    kind: Kind,
    /// The file to write, which must not exist yet; .ron is added if it is missing
    file: PathBuf,
    /// Copy this example scene or built-in species, with its comments
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let text = match options.kind {
        Kind::Scene => scene_starter(options.from.as_deref()),
        Kind::Species => species_starter(options.from.as_deref()),
    };
    let text = text.map_err(|problem| Error::input("--from", problem))?;
    let mut path = options.file.clone();
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
        path.add_extension("ron");
    }
    File::create_new(&path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(Error::writing(&path))?;
    eprintln!("Wrote {}. Give it to crownshy to see it grow.", path.display());
    Ok(())
}
