//! A folder that a command fills. It replaces and removes only what its manifest shows to be its own.
//!
//! A command opens the folder, checks the names that it needs, and only then begins, so a refusal changes nothing.

mod lock;
mod manifest;
#[cfg(test)]
mod tests;
mod writing;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use crownshy_base::error::{Error, Result};
use lock::Lock;
use manifest::{Manifest, Stamp, Stamper};
pub use writing::Growing;
use writing::Pending;

use super::disk;

/// Within a folder, where its manifests, locks and drafts are.
pub const RECORDS: &str = ".crownshy";
/// A refusal names no more files than this.
const MOST_NAMED: usize = 12;

#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    /// What the command reads, by their real paths.
    inputs: BTreeSet<PathBuf>,
    manifest: Manifest,
    lock_path: PathBuf,
    lock: Option<Lock>,
    /// Drafts are kept apart from the results, so that one which a kill leaves is known for what it is.
    drafts_path: PathBuf,
    pending: Option<Pending>,
    /// During a rehearsal, the names that would have been written.
    rehearsed: Option<Vec<String>>,
}

/// What has a name in the folder.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Nothing,
    /// A file that is listed, and is as it was written.
    Ours(Stamp),
    /// Any other file, a folder or a link, or one of these where a folder should lead to it.
    Theirs,
}

impl Folder {
    /// Reads the manifest called `record`, and writes nothing. Commands whose results have the same names share one.
    /// It fails if such a command is at work here, or if one of its earlier results is among `inputs`.
    pub fn open(path: &Path, record: &str, inputs: &[PathBuf]) -> Result<Self> {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let [manifest_name, lock_name] = ["manifest", "lock"].map(|end| format!("{RECORDS}/{record}.{end}"));
        let mut folder = Self {
            path: path.to_owned(),
            inputs: inputs.iter().filter_map(|input| input.canonicalize().ok()).collect(),
            manifest: Manifest::default(),
            lock_path: path.join(&lock_name),
            lock: None,
            drafts_path: path.join(RECORDS).join(format!("{record}.drafts")),
            pending: None,
            rehearsed: None,
        };
        let is_astray = |name: &&String| !folder.is_reached_plainly(name) || path.join(name).is_symlink();
        if let Some(name) = [&manifest_name, &lock_name].into_iter().find(is_astray) {
            let problem = "a link or a file is in the way of this; remove it, or choose another folder";
            return Err(Error::input(path.join(name).display(), problem));
        }
        folder.lock = Lock::existing(&folder.lock_path, path)?;
        folder.manifest = Manifest::read(path.join(manifest_name))?;
        let real = disk::real_path(path);
        let mut inside = folder.inputs.iter().filter_map(|input| name_within(&real, input));
        match inside.find(|name| folder.has_written(name)) {
            Some(name) => Err(folder.refusal_of_input(&name)),
            None => Ok(folder),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A link could lead out of the folder.
    fn is_reached_plainly(&self, name: &str) -> bool {
        let mut steps = Path::new(name).ancestors().skip(1).filter(|step| !step.as_os_str().is_empty());
        steps.all(|step| !self.path.join(step).symlink_metadata().is_ok_and(|about| !about.is_dir()))
    }

    fn holder(&self, name: &str) -> Holder {
        if !self.is_reached_plainly(name) {
            return Holder::Theirs;
        }
        let path = self.path.join(name);
        let Ok(about) = path.symlink_metadata() else { return Holder::Nothing };
        let is_plain = about.is_file() && !about.permissions().readonly();
        let ours = self.manifest.files.get(name).filter(|_| is_plain).and_then(|stamps| match about.len() {
            // A power cut can leave a file empty, and there is nothing in it to lose.
            0 => Some(Stamp::default()),
            bytes if stamps.iter().all(|stamp| stamp.0 != bytes) => None,
            _ => Stamper::of_file(&path).ok().filter(|stamp| stamps.contains(stamp)),
        });
        ours.map_or(Holder::Theirs, Holder::Ours)
    }

    /// Whether a file is there just as it was written.
    pub fn has_written(&self, name: &str) -> bool {
        matches!(self.holder(name), Holder::Ours(stamp) if self.manifest.files[name].contains(&stamp))
    }

    fn is_input(&self, name: &str) -> bool {
        self.path.join(name).canonicalize().is_ok_and(|real| self.inputs.contains(&real))
    }

    fn refusal_of_input(&self, name: &str) -> Error {
        let problem =
            format!("the command reads {name}, which its results would replace; choose another folder");
        Error::input(self.path.display(), problem)
    }

    /// Fails if any of these names is taken by something that is not the command's own.
    pub fn check(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let taken = names.into_iter().filter(|name| self.holder(name.as_ref()) == Holder::Theirs);
        let taken = Vec::from_iter(taken.map(|name| name.as_ref().to_owned()));
        if let Some(name) = taken.iter().find(|name| self.is_input(name)) {
            return Err(self.refusal_of_input(name));
        }
        let mut named = taken[..taken.len().min(MOST_NAMED)].join(", ");
        let them = match taken.len() {
            0 => return Ok(()),
            1 => "it",
            _ => "them",
        };
        if taken.len() > MOST_NAMED {
            named += &format!(" and {} more", taken.len() - MOST_NAMED);
        }
        let problem = format!(
            "the results would replace {named}, which this command has no record of writing, or which changed since; move {them} away, or choose another folder"
        );
        Err(Error::input(self.path.display(), problem))
    }

    /// What the folder was last begun for. It is empty if it never was.
    pub fn purpose(&self) -> &str {
        &self.manifest.purpose
    }

    /// Whether any file that was written for it is still here.
    pub fn has_results(&self) -> bool {
        self.manifest.files.keys().any(|name| self.path.join(name).exists())
    }

    /// Makes the folder, and holds it until this is dropped. Only now can files be written.
    pub fn begin(&mut self, purpose: &str) -> Result<()> {
        disk::create_folder(&self.path)?;
        disk::create_folder(&self.path.join(RECORDS))?;
        if self.lock.is_none() {
            self.lock = Some(Lock::first(&self.lock_path, &self.path)?);
        }
        self.remove_drafts();
        purpose.clone_into(&mut self.manifest.purpose);
        self.manifest.begin()
    }

    /// Only for the command that holds the folder. Mostly there are none, and one that stays does no harm.
    fn remove_drafts(&self) {
        let _ = fs::remove_dir_all(&self.drafts_path);
    }

    /// Removes those of its own files that `is_stale` picks, and the folders that this leaves empty.
    /// One that has been changed stays, and is the user's from now on.
    pub fn remove(&mut self, is_stale: impl Fn(&str) -> bool) -> Result<()> {
        for name in Vec::from_iter(self.manifest.files.keys().filter(|name| is_stale(name)).cloned()) {
            if let Holder::Ours(_) = self.holder(&name) {
                let path = self.path.join(&name);
                fs::remove_file(&path).map_err(Error::writing(&path))?;
                let mut above =
                    Path::new(&name).ancestors().skip(1).filter(|step| !step.as_os_str().is_empty());
                // It stops at the first that still holds something.
                let _ = above.try_for_each(|step| fs::remove_dir(self.path.join(step)));
            }
            self.manifest.files.remove(&name);
        }
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.manifest.has_begun() {
            self.remove_drafts();
        }
        self.manifest.end();
    }
}

/// A path's name in a manifest, if it lies in `folder`.
fn name_within(folder: &Path, path: &Path) -> Option<String> {
    let steps = path.strip_prefix(folder).ok()?.iter().map(|step| step.to_string_lossy());
    Some(Vec::from_iter(steps).join("/"))
}
