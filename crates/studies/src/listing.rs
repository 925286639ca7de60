//! Reading a study's `results.csv` back, for the app.

use std::path::Path;

use crownshy_base::{
    Files,
    error::{Error, Result},
};
use crownshy_formats::decoding;
use crownshy_native::Disk;

use super::results::FILE_NAME;

const FILE_LIMIT_MIB: u64 = 256;

/// The runs of a study, for choosing one to look at.
pub struct Listing {
    pub header: Vec<String>,
    /// Each run's key, and its labels and main figures.
    pub rows: Vec<(String, Vec<String>)>,
}

/// The study's folder, if `path` is one or is its table.
pub fn study_folder(path: &Path) -> Option<&Path> {
    let folder = if path.ends_with(FILE_NAME) { path.parent()? } else { path };
    Disk.is_file(&folder.join(FILE_NAME)).then_some(folder)
}

impl Listing {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let refuse = || {
            Error::input(
                path.display(),
                "the table is not as the study wrote it; run the study's command again, which repeats no finished run",
            )
        };
        let text = decoding::read_text(&Disk, &path, FILE_LIMIT_MIB)?;
        let records: Vec<_> = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(text.as_bytes())
            .records()
            .collect::<Result<_, _>>()
            .map_err(|_| refuse())?;
        let index_of = |name| {
            records.first().and_then(|header| header.iter().position(|cell| cell == name)).ok_or_else(refuse)
        };
        let (key, shown) = (
            index_of("run")?,
            (0..=index_of("random_seed")?).chain([
                index_of("seed_g_m2")?,
                index_of("shoot_g_m2")?,
                index_of("peak_lai")?,
                index_of("error")?,
            ]),
        );
        let mut rows = records.iter().map(|record| {
            (
                record[key].trim_start_matches('r').to_owned(),
                shown.clone().map(|place| super::report::short_path(&record[place]).to_owned()).collect(),
            )
        });
        Ok(Self { header: rows.next().ok_or_else(refuse)?.1, rows: rows.collect() })
    }
}
