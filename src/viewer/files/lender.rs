//! Finding the files that a scene names among those that came with it. A browser does not tell their folders.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use crownshy_base::{Files, HeldFiles, Host, error::Result};
use crownshy_config::{Scene, wording::file_name};
use crownshy_native::host;

pub(super) const ADVICE: &str = "open the zip that they came in, or drop their folder";

#[derive(Debug)]
struct Lender {
    given: HeldFiles,
    /// For each path that was read, the name of the file that served it.
    lent: Mutex<BTreeMap<String, String>>,
}

/// Reads a scene or a species, and gives it with the files that it took, at the paths by which it names them.
pub(super) fn read(given: &HeldFiles, path: &Path) -> Result<(Scene, HeldFiles)> {
    let lender = Arc::new(Lender { given: given.clone(), lent: Mutex::default() });
    let held = Some(Arc::default());
    let scene = Scene::read(&Host { files: lender.clone(), held, ..host() }, Some(path), &[])?;
    // Growing does not read them, and the plots say if they are missing.
    scene.observations().into_iter().for_each(|path| _ = lender.open(&path));
    let mut taken = HeldFiles::default();
    taken
        .by_name
        .extend(lender.lent().iter().map(|(path, name)| (path.clone(), given.by_name[name].clone())));
    Ok((scene, taken))
}

impl Lender {
    fn lent(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        self.lent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The file at the path, or else the only one of its name.
    fn find(&self, path: &str) -> io::Result<&String> {
        if let Some((name, _)) = self.given.by_name.get_key_value(path) {
            return Ok(name);
        }
        let is_alike = |name: &&String| file_name(name).eq_ignore_ascii_case(&file_name(path));
        match Vec::from_iter(self.given.by_name.keys().filter(is_alike).take(2))[..] {
            [name] => Ok(name),
            [] => Err(io::Error::new(
                io::ErrorKind::NotFound,
                "it is not among the files that were given; give it together with the file that names it",
            )),
            _ => Err(io::Error::other("several of the files have that name, and none is in that folder")),
        }
    }
}

impl Files for Lender {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        let (path, mut lent) = (HeldFiles::plain_path(path), self.lent());
        let name = self.find(&path)?;
        if let Some((other, _)) =
            lent.iter().find(|loan| loan.1 == name && !loan.0.eq_ignore_ascii_case(&path))
        {
            return Err(io::Error::other(format!(
                "it has the name of {other}, and only one was given; {ADVICE}"
            )));
        }
        lent.insert(path, name.clone());
        self.given.open(name.as_ref())
    }

    fn create(&mut self, _: &Path) -> io::Result<Box<dyn Write + '_>> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn is_file(&self, path: &Path) -> bool {
        self.find(&HeldFiles::plain_path(path)).is_ok()
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        self.given.names_in(folder)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.given.canonical(path)
    }

    fn modified(&self, _: &Path) -> Option<Duration> {
        None
    }
}
