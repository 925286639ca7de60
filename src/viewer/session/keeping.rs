//! What is open, as files that a browser keeps for a reload or the next visit.

use std::sync::Arc;

use crownshy_base::{
    HeldFiles,
    error::{Error, Result},
};
use crownshy_config::{Parcel, Scene};
use crownshy_native::host;
use crownshy_sim::run::Checkpoint;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_bytes::ByteBuf;

use super::{Session, Work};
use crate::viewer::files::Source;

/// The file that holds `Kept`. The others have numbers for names, and each content is there once.
pub(in crate::viewer) const WORK: &str = "work";
const STORED_RUN: &str = "stored run";
/// What release 2 kept, beside all the files that it had been given.
const RELEASE_2_WORK: &str = "last scene";

/// Browsers keep it, so it may only gain fields with defaults.
#[derive(Serialize, Deserialize)]
struct Kept<Content> {
    saved: Parcel<Content>,
    edited: Parcel<Content>,
    /// The scene of the saved run that was opened.
    origin: Option<Parcel<Content>>,
    name: String,
    day: u32,
}

/// Gives a session's files, and packs a saved run only once.
#[derive(Default)]
pub(in crate::viewer) struct Keeper(Option<(Arc<Checkpoint>, Arc<Vec<u8>>)>);

impl Keeper {
    pub fn files(&mut self, session: &Session) -> Result<HeldFiles> {
        let (mut files, mut contents, stored) =
            (HeldFiles::default(), Vec::new(), session.run.stored.as_ref());
        if let Some((scene, checkpoint)) = stored {
            let known = self.0.take().filter(|known| Arc::ptr_eq(&known.0, checkpoint));
            let bytes =
                known.map_or_else(|| checkpoint.to_bytes(scene).map(Arc::new), |known| Ok(known.1))?;
            files.by_name.insert(STORED_RUN.to_owned(), self.0.insert((checkpoint.clone(), bytes)).1.clone());
        }
        let mut parcel = |scene: &Scene| {
            scene.parcel(|_, bytes| {
                contents.iter().position(|known| Arc::ptr_eq(known, bytes)).unwrap_or_else(|| {
                    contents.push(bytes.clone());
                    contents.len() - 1
                })
            })
        };
        let kept = Kept {
            saved: parcel(&session.edits.saved),
            edited: parcel(session.scene()),
            origin: stored.map(|stored| parcel(&stored.0)),
            name: session.name.clone(),
            day: session.day,
        };
        let mut bytes = Vec::new();
        ciborium::into_writer(&kept, &mut bytes).map_err(refuse)?;
        files
            .by_name
            .extend(contents.into_iter().enumerate().map(|(number, bytes)| (number.to_string(), bytes)));
        files.by_name.insert(WORK.to_owned(), Arc::new(bytes));
        Ok(files)
    }
}

fn refuse(problem: impl std::fmt::Display) -> Error {
    Error::input("Your last scene cannot be opened again", problem)
}

fn decoded<Content: DeserializeOwned>(files: &HeldFiles, name: &str) -> Result<Kept<Content>> {
    ciborium::from_reader(files.by_name.get(name).map_or(&[][..], |bytes| bytes)).map_err(refuse)
}

impl Work {
    pub fn kept_in(files: &HeldFiles) -> Result<Self> {
        if files.by_name.contains_key(RELEASE_2_WORK) {
            return Self::kept_by_release_2(files);
        }
        let Kept::<usize> { saved, edited, origin, name, day } = decoded(files, WORK)?;
        let scene = |parcel, earlier: Option<&Scene>| {
            let bytes = |_: &str, number: usize| files.by_name.get(&number.to_string()).cloned();
            Scene::from_parcel(&host(), parcel, bytes, earlier).map_err(refuse)
        };
        let origin = origin.zip(files.by_name.get(STORED_RUN)).map(|(parcel, bytes)| {
            let checkpoint =
                Checkpoint::from_bytes(&host(), name.as_ref(), bytes, None, &[]).map_err(refuse)?.1;
            Result::<_>::Ok((Arc::new(scene(parcel, None)?), Arc::new(checkpoint)))
        });
        let origin = origin.transpose()?;
        let saved = Arc::new(scene(saved, origin.as_ref().map(|origin| &*origin.0))?);
        Ok(Self {
            edited: Some(scene(edited, Some(&saved))?),
            saved,
            origin,
            name,
            day: Some(day),
            remark: None,
        })
    }

    /// Its scenes named files in one store, but for those of a saved run or a link.
    fn kept_by_release_2(files: &HeldFiles) -> Result<Self> {
        let Kept::<ByteBuf> { saved, edited, name, day, .. } = decoded(files, RELEASE_2_WORK)?;
        let scene = |Parcel { path, text, held }: Parcel<ByteBuf>| {
            let own =
                held.into_iter().flatten().map(|(name, bytes)| (path.with_file_name(name), bytes.into_vec()));
            let mut all = files.clone();
            all.by_name.extend(HeldFiles::new(own.chain([(path.clone(), text.into_bytes())])).by_name);
            Source::among(all, HeldFiles::plain_path(&path)).read().map(|read| read.0).map_err(refuse)
        };
        let edited = scene(edited)?;
        let saved = scene(saved).unwrap_or(edited.clone());
        Ok(Self { edited: Some(edited), day: Some(day), ..Self::new(&name, saved, None) })
    }
}
