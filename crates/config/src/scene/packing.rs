//! A scene and every file that it needs, as one list of bytes.

use std::path::{Component, Path};

use crownshy_base::{
    HeldFiles, Host,
    error::{Error, Result, excerpt},
    files,
};
use crownshy_formats::{measurements, plain_name, weather::DayWeather};

use super::{Origin, Scene};
use crate::{Edit, document::Document, organs::address, syntax::Node, wording::first_of};

pub struct PackedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Where held files stand among the host's.
const FOLDER: &str = "saved run";

pub(super) fn holding(host: &Host, files: HeldFiles) -> Host {
    Host { memory_bytes: host.memory_bytes, ..Host::holding(files.mounted(FOLDER, host.files.clone())) }
}

/// Release 1 took a `Prune` at an address that no organ can have. Such a cut never acted, and a scene may not hold one.
fn without_void_cuts(mut document: Document) -> (Document, Option<String>) {
    let void = |(index, event): (usize, Node)| {
        let address: String = event.child("action")?.child("organ")?.value()?;
        address::check(&address).is_err().then_some((index, address))
    };
    let events = document.node("events").and_then(Node::items).unwrap_or_default();
    let cuts: Vec<_> = events.into_iter().enumerate().filter_map(void).collect();
    document = document.without("events", |index| cuts.binary_search_by_key(&index, |cut| cut.0).is_ok());
    let warning = |(_, address): &(usize, String)| {
        format!(
            "the saved run's cut at `{}` is left out, since no organ can have that address",
            excerpt(address)
        )
    };
    (document, first_of(cuts.iter().map(warning)))
}

impl Scene {
    /// In order of name. It holds all the weather that is known, so that a run can be made longer.
    pub fn pack(&self) -> Result<Vec<PackedFile>> {
        self.pack_with(&[], self.weather.len())
    }

    /// The same with the run's own weather, and as many days on either side as its file has, up to `margin_days`.
    pub fn pack_season(&self, margin_days: u32) -> Result<Vec<PackedFile>> {
        let days = self.weather.len().min((self.days() + margin_days) as usize);
        self.pack_with(&self.weather_before(margin_days), days)
    }

    fn pack_with(&self, before: &[DayWeather], days: usize) -> Result<Vec<PackedFile>> {
        let mut files = HeldFiles::default();
        // A table that has gone missing changes no run, and must not stop one from being saved.
        let observations = self.observations().and_then(|path| {
            let bytes = files::read_raw(&*self.host.files, &path, measurements::FILE_LIMIT_MIB).ok()??;
            let name = format!(
                "observations.{}",
                plain_name(&path.extension().unwrap_or("csv".as_ref()).to_string_lossy())
            );
            files.by_name.insert(name.clone(), bytes.into());
            Some(name)
        });
        self.write_with_weather(&mut files, "".as_ref(), (before, days), observations)?;
        Ok(files.into_contents().map(|(name, bytes)| PackedFile { name, bytes }).collect())
    }

    /// A later edit may name the host's files too, by their absolute paths.
    pub fn unpack(host: &Host, packed: Vec<PackedFile>, edits: &[Edit]) -> Result<Self> {
        let is_inside =
            |name: &str| Path::new(name).components().all(|step| matches!(step, Component::Normal(_)));
        if let Some(file) = packed.iter().find(|file| !is_inside(&file.name)) {
            return Err(Error::input(
                excerpt(&file.name),
                "a saved run may not hold a file outside its own folder",
            ));
        }
        let host = holding(host, HeldFiles::new(packed.into_iter().map(|file| (file.name, file.bytes))));
        let document = Document::read(&*host.files, &Path::new("/").join(FOLDER).join("scene.ron"))?;
        let (document, warning) = without_void_cuts(document);
        let mut scene = Self::resolve(&host, &document, Origin::Nameless, edits, None)?;
        scene.warnings.extend(warning);
        Ok(scene)
    }

    /// The same scene, once the files that it held have been copied into the host's `folder`.
    pub fn settled_in(&self, host: &Host, folder: &Path) -> Result<Self> {
        let root = self.host.held.as_ref().map(|held| held.root()).unwrap_or_default();
        let name = self.document.path.strip_prefix(root).unwrap_or(&self.document.path);
        let document = Document { path: folder.join(name), text: self.text().to_owned() };
        Self::resolve(host, &document, Origin::Nameless, &[], None)
    }
}

/// What Python needs to pass a scene to another process.
impl Scene {
    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn from_document(host: &Host, document: &Document, held: Option<HeldFiles>) -> Result<Self> {
        let host = held.map_or(host.clone(), |files| holding(host, files));
        Self::resolve(&host, document, Origin::Nameless, &[], None)
    }
}
