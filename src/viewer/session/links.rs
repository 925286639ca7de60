//! A scene and a day as the text of a link: CBOR, deflated, in the base64 that addresses allow.

use std::io::{Read, Write};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use crownshy_base::{
    HeldFiles,
    error::{Error, Result, excerpt},
};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Intent, Session, Work};
use crate::{
    FINGERPRINT,
    viewer::files::{Bundle, Source, free_stem},
};

/// Browsers take longer addresses, but mail and chat programs do not.
const LETTER_LIMIT: usize = 60_000;
const UNPACKED_LIMIT_MIB: u64 = 2;
/// Where the files are too large as they are, so many days of weather are tried on either side of the season.
const MARGINS_DAYS: [u32; 4] = [1100, 370, 60, 0];
const SCENE: &str = "scene.ron";

/// Links are kept in mail and on slides, so this may only gain fields with defaults.
#[derive(Serialize, Deserialize)]
struct Link {
    name: String,
    day: u32,
    /// The scene, and the files that it names.
    files: Vec<(String, ByteBuf)>,
    /// The scene's name among them, if it is not `SCENE`.
    #[serde(default)]
    chief: Option<String>,
    /// The fingerprint of the program that made it.
    #[serde(default)]
    build: String,
}

fn refuse(problem: impl std::fmt::Display) -> Error {
    Error::input("the link", problem)
}

fn encoded(link: &Link) -> Result<String> {
    let (mut bytes, mut packer) = (Vec::new(), ZlibEncoder::new(Vec::new(), Compression::best()));
    ciborium::into_writer(link, &mut bytes).map_err(refuse)?;
    let fits = bytes.len() as u64 <= UNPACKED_LIMIT_MIB << 20;
    let text =
        fits.then(|| packer.write_all(&bytes).and_then(|()| packer.finish())).transpose().map_err(refuse)?;
    text.map(|packed| URL_SAFE_NO_PAD.encode(packed)).filter(|text| text.len() <= LETTER_LIMIT).ok_or_else(|| {
        refuse(format!("the scene and its files pass the limit of {LETTER_LIMIT} letters; save the run, and send that file"))
    })
}

fn decoded(text: &str) -> Result<Link> {
    if text.len() > LETTER_LIMIT {
        return Err(refuse(format!("it is longer than the limit of {LETTER_LIMIT} letters")));
    }
    let damaged = || refuse("it is damaged or cut off; copy the whole address");
    let (packed, mut bytes) = (URL_SAFE_NO_PAD.decode(text.trim()).map_err(|_| damaged())?, Vec::new());
    ZlibDecoder::new(&packed[..])
        .take((UNPACKED_LIMIT_MIB << 20) + 1)
        .read_to_end(&mut bytes)
        .map_err(|_| damaged())?;
    if bytes.len() as u64 > UNPACKED_LIMIT_MIB << 20 {
        return Err(refuse(format!("it unpacks to more than the limit of {UNPACKED_LIMIT_MIB} MiB")));
    }
    ciborium::from_reader(&bytes[..]).map_err(|_| damaged())
}

impl Session {
    pub fn link(&self) -> Result<String> {
        let scene = self.scene();
        let link = |files: Vec<(String, Vec<u8>)>, chief| {
            let files = files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
            encoded(&Link {
                name: self.name.clone(),
                day: self.day,
                files,
                chief,
                build: FINGERPRINT.to_owned(),
            })
        };
        let name = free_stem(scene, "scene".to_owned(), "_scene") + ".ron";
        let whole = Bundle::of_scene(scene, &name)
            .and_then(|Bundle { files, chief }| link(files.into_contents().collect(), Some(chief)));
        MARGINS_DAYS.into_iter().fold(whole, |outcome, margin_days| {
            outcome.or_else(|_| {
                link(
                    scene.pack_season(margin_days)?.into_iter().map(|file| (file.name, file.bytes)).collect(),
                    None,
                )
            })
        })
    }

    pub fn open_link(&mut self, text: &str) {
        let opened = decoded(text).and_then(|Link { name, day, files, chief, build }| {
            let files = HeldFiles::new(files.into_iter().map(|(name, bytes)| (name, bytes.into_vec())));
            let scene = Source::among(files, chief.as_deref().unwrap_or(SCENE)).read().map_err(refuse)?.0;
            let remark = (build != FINGERPRINT).then(|| {
                "The link was made by another version of crownshy, so its sender may have seen other plants.".to_owned()
            });
            Ok(Intent::Ready(Box::new(Work { day: Some(day), remark, ..Work::new(&excerpt(&name), scene, None) })))
        });
        match opened {
            Ok(intent) => self.intend(intent),
            Err(error) => _ = self.report(Err(error), None),
        }
    }
}

#[cfg(test)]
mod tests {
    use crownshy_config::Edit;
    use crownshy_sim::run::Simulation;

    use super::{super::Notice, *};
    use crate::storage::scenes;

    fn opened(link: &str) -> Session {
        let mut session = Session::new(scenes::default(), None);
        session.open_link(link);
        session
    }

    #[test]
    fn a_link_brings_the_scene_its_files_and_the_day() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("site.csv");
        std::fs::write(&path, "date,tmin_c,tmax_c,srad_mj_m2\n2025-05-10,9,21,18\n2025-05-11,11,23,7")
            .unwrap();
        let from_file = [Edit::new("days", "2"), Edit::new("weather", &format!("File({path:?})"))];
        let senders = [&from_file[..1], &from_file].map(|edits| {
            Session::new(
                scenes::load(Some("tomato-cage".as_ref()), &[]).unwrap().edited(edits).unwrap(),
                Some(2),
            )
        });
        let links = senders.each_ref().map(|sender| sender.link().unwrap());
        drop(folder);
        for (sender, link) in senders.iter().zip(links) {
            let receiver = opened(&link);
            let [sent, got] =
                [sender, &receiver].map(|session| Simulation::new(session.scene()).step().unwrap().cloned());
            assert!(
                receiver.day == 2 && receiver.scene().days() == 2 && sent == got,
                "{:?}",
                receiver.notice
            );
        }
    }

    #[test]
    fn a_link_is_only_data_within_limits() {
        let with = |scene: String| {
            encoded(&Link {
                name: String::new(),
                day: 1,
                files: vec![("scene.ron".to_owned(), scene.into_bytes().into())],
                chief: None,
                build: String::new(),
            })
            .unwrap()
        };
        let naming = |file: &str| with(scenes::default().text().replace("\"soybean\"", &format!("{file:?}")));
        let mut bomb = ZlibEncoder::new(Vec::new(), Compression::best());
        bomb.write_all(&vec![0; 9 << 20]).unwrap();
        let whole = with(scenes::default().text().to_owned());
        for (link, words) in [
            (naming(concat!(env!("CARGO_MANIFEST_DIR"), "/plant_configs/maize.ron")), "cannot read"),
            (naming("https://example.org/plant.ron"), "cannot read"),
            (whole[..whole.len() / 2].to_owned(), "cut off"),
            ("A".repeat(LETTER_LIMIT + 1), "longer than the limit"),
            (URL_SAFE_NO_PAD.encode(bomb.finish().unwrap()), "unpacks to more"),
        ] {
            let notice = opened(&link).notice;
            assert!(matches!(&notice, Some(Notice::Failed(text)) if text.contains(words)), "{notice:?}");
        }
    }
}
