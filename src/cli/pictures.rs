//! Where `compare`, `leaf` and `render` may put a picture that the user has named.

use std::path::{Path, PathBuf};

use crownshy_base::error::{Error, Result};
use crownshy_native::{disk, inputs};

/// Enough to get past the declaration and the comments of an SVG.
const START_BYTES: u64 = 4096;

/// A picture may replace an earlier one of its format, but never an input or another kind of file. It makes the folder.
pub(super) fn prepare(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    inputs::spare(inputs, path)?;
    let start = disk::read_start(path, START_BYTES).unwrap_or_default();
    let is_same_kind = match image::ImageFormat::from_path(path) {
        Ok(format) => image::guess_format(&start).is_ok_and(|found| found == format),
        Err(_) => String::from_utf8_lossy(&start).contains("<svg"),
    };
    if !(is_same_kind || start.is_empty()) {
        let problem = "this is not a picture of that format, and would be lost; choose another name";
        return Err(Error::input(path.display(), problem));
    }
    path.parent().map_or(Ok(()), disk::create_folder)?;
    disk::check_replaceable(path)
}
