//! A model that the app exports, with the files that come beside it.

use std::path::{Path, PathBuf};

use crownshy_base::error::Result;
use crownshy_sim::run::{ModelFormat, export::Subject};

/// Its files become a download, and so replace none of the user's.
#[cfg(target_family = "wasm")]
pub(crate) fn export(subject: &Subject, format: ModelFormat, path: &Path, _: &[PathBuf]) -> Result<()> {
    subject.write(&mut *crownshy_native::browser::written(), format, path)
}

#[cfg(not(target_family = "wasm"))]
/// The user has agreed to replace a file at `path`, but was not asked about an OBJ's materials and textures.
pub(crate) fn export(subject: &Subject, format: ModelFormat, path: &Path, inputs: &[PathBuf]) -> Result<()> {
    use crownshy_native::{Disk, folder::Folder};

    if format != ModelFormat::Obj {
        return subject.write(&mut Disk, format, path);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut folder = Folder::open(path.parent().unwrap_or(path), &name, inputs)?;
    let path = &folder.path().join(&*name);
    folder.adopt(&name);
    let names = folder.rehearse(|files| subject.write(files, format, path))?;
    folder.check(names)?;
    folder.begin("export")?;
    folder.remove(|own| own != name)?;
    subject.write(&mut folder, format, path)
}
