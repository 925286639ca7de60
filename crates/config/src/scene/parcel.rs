//! A scene as plain data, for a browser's worker and for its next visit.

use std::{path::PathBuf, sync::Arc};

use crownshy_base::{
    HeldFiles, Host,
    error::{Error, Result},
};
use serde::{Deserialize, Serialize};

use super::{Origin, Scene};
use crate::document::Document;

/// `Content` stands for a file's bytes, which need not travel again with every edit.
#[derive(Serialize, Deserialize)]
pub struct Parcel<Content> {
    pub path: PathBuf,
    pub text: String,
    /// The files that it holds itself. Without them it reads the host's.
    pub held: Option<Vec<(String, Content)>>,
}

impl Scene {
    pub fn parcel<Content>(
        &self,
        mut content: impl FnMut(&str, &Arc<Vec<u8>>) -> Content,
    ) -> Parcel<Content> {
        let listed = |held: HeldFiles| {
            held.by_name.iter().map(|(name, bytes)| (name.clone(), content(name, bytes))).collect()
        };
        // An absolute path would show in every message about the scene.
        let is_mounted = self.root().parent().is_some();
        let path =
            if is_mounted { self.root().join(&self.document.path) } else { self.document.path.clone() };
        Parcel { path, text: self.text().to_owned(), held: self.held_files().map(listed) }
    }

    /// What has not changed since `earlier` is not loaded again.
    pub fn from_parcel<Content>(
        host: &Host,
        Parcel { path, text, held }: Parcel<Content>,
        mut bytes: impl FnMut(&str, Content) -> Option<Arc<Vec<u8>>>,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let (holds_files, mut files) = (held.is_some(), HeldFiles::default());
        for (name, content) in held.into_iter().flatten() {
            let found = bytes(&name, content).ok_or_else(|| Error::input(&name, "the file has been lost"))?;
            files.by_name.insert(name, found);
        }
        let host = if holds_files {
            Host { memory_bytes: host.memory_bytes, ..Host::holding(files) }
        } else {
            host.clone()
        };
        let earlier = earlier.and_then(|earlier| earlier.lender_of_models(&host));
        Self::resolve(&host, &Document { path, text }, Origin::Nameless, &[], earlier)
    }
}
