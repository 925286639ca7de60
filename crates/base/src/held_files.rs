//! Files that are held in memory.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fmt,
    io::{self, Read, Write},
    path::{Component, Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::files::Files;

/// A folder of files. Relative paths start in it.
#[derive(Clone, Default)]
pub struct HeldFiles {
    /// By their paths within the folder, with `/` between the steps.
    pub by_name: BTreeMap<String, Arc<Vec<u8>>>,
    /// The folder's name at the top of other files, which serve all other paths. Without them it is the top.
    mount: Option<(&'static str, Arc<dyn Files>)>,
}

/// A path's steps, with `.` and `..` followed.
fn steps(path: &Path) -> Vec<String> {
    let mut steps = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => steps.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => _ = steps.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    steps
}

impl HeldFiles {
    pub fn new(files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>) -> Self {
        let named =
            files.into_iter().map(|(path, bytes)| (Self::plain_path(path.as_ref()), Arc::new(bytes.into())));
        Self { by_name: named.collect(), mount: None }
    }

    pub fn into_contents(self) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.by_name.into_iter().map(|(name, bytes)| (name, Arc::unwrap_or_clone(bytes)))
    }

    /// Whether the files that both have are the same.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.by_name.iter().all(|(name, bytes)| other.by_name.get(name).is_none_or(|theirs| theirs == bytes))
    }

    /// A path from the top, with `.` and `..` followed and `/` between its steps.
    pub fn plain_path(path: &Path) -> String {
        steps(path).join("/")
    }

    /// Makes these the folder `/name` among `others`.
    pub fn mounted(self, name: &'static str, others: Arc<dyn Files>) -> Self {
        Self { mount: Some((name, others)), ..self }
    }

    pub fn root(&self) -> PathBuf {
        Path::new("/").join(self.mount.as_ref().map_or("", |mount| mount.0))
    }

    /// A path's name within the folder, or else the files that serve it.
    fn name(&self, path: &Path) -> Result<String, &dyn Files> {
        let steps = steps(&self.root().join(path));
        match (&self.mount, steps.split_first()) {
            (None, _) => Ok(steps.join("/")),
            (Some((name, _)), Some((first, rest))) if first == name => Ok(rest.join("/")),
            (Some((_, others)), _) => Err(&**others),
        }
    }

    /// What follows a folder's name in the name of each file below it.
    fn below(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.by_name.range(prefix.clone()..).map_while(move |(name, _)| name.strip_prefix(&prefix))
    }
}

impl Files for HeldFiles {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        self.name(path).map_or_else(
            |others| others.open(path),
            |name| {
                let bytes = self.by_name.get(&name).ok_or(io::ErrorKind::NotFound)?;
                Ok((Box::new(bytes.as_slice()), bytes.len() as u64))
            },
        )
    }

    fn create(&mut self, path: &Path) -> io::Result<Box<dyn Write + '_>> {
        let name = self.name(path).map_err(|_| io::ErrorKind::ReadOnlyFilesystem)?;
        Ok(Box::new(Arc::make_mut(self.by_name.entry(name).insert_entry(Arc::default()).into_mut())))
    }

    fn is_file(&self, path: &Path) -> bool {
        self.name(path).map_or_else(|others| others.is_file(path), |name| self.by_name.contains_key(&name))
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let first_step = |rest: &str| rest.split_once('/').map_or(rest, |steps| steps.0).into();
        let mut names = self.name(folder).map_or_else(
            |others| others.names_in(folder),
            |name| self.below(&name).map(first_step).collect(),
        );
        names.dedup();
        names
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        match self.name(path) {
            Err(others) => others.canonical(path),
            Ok(name)
                if name.is_empty()
                    || self.by_name.contains_key(&name)
                    || self.below(&name).next().is_some() =>
            {
                Ok(self.root().join(name))
            }
            Ok(_) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn modified(&self, path: &Path) -> Option<Duration> {
        self.name(path).err()?.modified(path)
    }
}

impl fmt::Debug for HeldFiles {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self.by_name.keys()).finish()
    }
}
