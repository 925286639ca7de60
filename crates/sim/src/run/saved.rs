//! A saved run: a line that names the format, and then CBOR in gzip, whose CRC-32 is the checksum.

mod format_1;
mod format_2;
mod mirror;

use std::{
    io::{self, BufReader, BufWriter, Read, Write},
    path::Path,
    sync::Arc,
};

use crownshy_base::{
    HeldFiles, Host,
    error::{Error, Result, excerpt},
    interrupt::Interruptible,
};
use crownshy_config::{Edit, PackedFile, Scene};
use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};
use format_2::{Content, State};
use mirror::Mirror;
use serde::de::DeserializeOwned;

use super::{Checkpoint, DayRows, Simulation};
use crate::{
    day::{BUILT_IN, Snapshot, Soil},
    process::{ADDED_MARK, Copied, DayFigures, Process, Processes},
};

const SIGNATURE: &str = "crownshy saved run, format ";
pub const FIRST_LINE_BYTES: usize = 64;
/// What messages call a saved run that is no file.
const NAMELESS: &str = "saved run";
const FORMAT_VERSION: u32 = 2;
const UNPACKED_LIMIT_GIB: u64 = 8;

/// Reads a format whose state is `Stored`, and migrates it.
fn decode<Stored: DeserializeOwned + Into<State>>(stream: impl Read) -> Option<Content<State>> {
    let Content::<Stored> { crownshy_version, files, state, days, soil_bottoms_m, processes } =
        ciborium::from_reader(stream).ok()?;
    Some(Content { crownshy_version, files, state: state.into(), days, soil_bottoms_m, processes })
}

/// The format version that a file's first line states, and the rest of the file.
fn split(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let line = bytes[..bytes.len().min(FIRST_LINE_BYTES)].split_inclusive(|&byte| byte == b'\n').next()?;
    let version = str::from_utf8(line).ok()?.strip_prefix(SIGNATURE)?.trim().parse().ok()?;
    Some((version, &bytes[line.len()..]))
}

/// `None` unless these are the first bytes of a saved run.
pub fn format_version(start: &[u8]) -> Option<u32> {
    split(start).map(|(version, _)| version)
}

/// Why a file with a saved run's first line cannot be opened. It unpacks the file again to see.
fn fault_in(first_line: &[u8], packed: &[u8]) -> String {
    let limit = UNPACKED_LIMIT_GIB << 30;
    let unpacked = io::copy(&mut Interruptible(GzDecoder::new(packed)).take(limit), &mut io::sink());
    let was_sent_as_text = first_line.ends_with(b"\r\n");
    let problem = match unpacked {
        Err(_) if was_sent_as_text => {
            "is damaged: its line ends were changed, as by a copy in text mode".to_owned()
        }
        Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => "is damaged: it is cut off".to_owned(),
        Err(_) => "is damaged: some of its bytes were changed, so that it fails its checksum".to_owned(),
        Ok(bytes) if bytes == limit => format!("unpacks to more than the limit of {UNPACKED_LIMIT_GIB} GiB"),
        Ok(_) => "is whole, but what it holds is not a run that this crownshy can read".to_owned(),
    };
    format!("the saved run {problem}")
}

/// Release 2 kept a soil in layers that followed the scene's, and named them only in its daily figures.
fn on_its_grid(
    mut state: Snapshot,
    bottoms_m: Option<Vec<f64>>,
    past: &[Vec<DayFigures>],
    scene: &Scene,
) -> Option<Snapshot> {
    let Some(ground) = &scene.ground else { return Some(state) };
    let bottoms_m = match (bottoms_m, past.last()) {
        (Some(bottoms_m), _) => bottoms_m,
        (None, Some(rows)) => rows[0].soil.as_ref()?.layers.iter().map(|layer| layer.bottom_m).collect(),
        (None, None) => return Some(Simulation::of_processes(scene, &state.processes).checkpoint().state),
    };
    let soil = state.soil()?.clone().regridded(&bottoms_m, &ground.profile)?;
    state.stored.insert(Soil::KEY.to_owned(), Arc::new(Soil(Some(soil))));
    Some(state)
}

impl State {
    fn of(own: &Snapshot) -> Result<Self> {
        let encode = |(key, copy): (&String, &Arc<dyn Copied>)| {
            let refuse = |cause| {
                Error::input(NAMELESS, format!("the state `{}` cannot be stored: {cause}", excerpt(key)))
            };
            Ok((key.clone(), copy.encode().map_err(refuse)?))
        };
        let stored = own.stored.iter().map(encode).collect::<Result<_>>()?;
        Ok(Self {
            day: own.day,
            next_id: own.next_id,
            plants: Mirror::of(&own.plants),
            warnings: own.warnings.clone(),
            stored,
        })
    }

    /// `None` if it holds plants that this program does not know.
    fn restore(self, processes: Processes) -> Result<Option<Snapshot>, String> {
        let Self { day, next_id, plants, warnings, stored } = self;
        let Some(plants) = plants.restore() else { return Ok(None) };
        let mut own = Snapshot {
            day,
            next_id,
            plants,
            warnings,
            processes: processes.clone(),
            stored: Default::default(),
        };
        if let Some(key) = stored
            .keys()
            .find(|key| key.starts_with(ADDED_MARK) && processes.stores().all(|store| store.key != **key))
        {
            return Err(format!("no process keeps the saved state `{}`, which would be lost", excerpt(key)));
        }
        for store in processes.stores() {
            let Some(value) = stored.get(&store.key) else { continue };
            let unfit = || {
                format!("the saved state `{}` is not of the type that its process keeps", excerpt(&store.key))
            };
            own.stored.insert(store.key.clone(), (store.decode)(value, own.counts()).ok_or_else(unfit)?);
        }
        Ok(Some(own))
    }
}

impl Checkpoint {
    pub fn to_bytes(&self, scene: &Scene) -> Result<Vec<u8>> {
        let content = Content {
            crownshy_version: env!("CARGO_PKG_VERSION").to_owned(),
            files: scene.pack()?.into_iter().map(Into::into).collect(),
            state: State::of(&self.state)?,
            processes: self.state.processes.added_names(),
            days: self.past.iter().map(|rows| rows.all().map(|row| Mirror::of(&*row)).collect()).collect(),
            soil_bottoms_m: scene.ground.as_ref().map(|ground| ground.profile.bottoms_m()),
        };
        let encode = || {
            let mut out = BufWriter::new(Interruptible(GzEncoder::new(
                format!("{SIGNATURE}{FORMAT_VERSION}\n").into_bytes(),
                Compression::fast(),
            )));
            ciborium::into_writer(&content, &mut out).map_err(io::Error::other)?;
            out.flush()?;
            out.get_mut().0.try_finish()?;
            Ok(std::mem::take(out.get_mut().0.get_mut()))
        };
        encode().map_err(Error::writing(NAMELESS.as_ref()))
    }

    /// `path` is for messages, and `days` replaces the length of the run.
    pub fn from_bytes(
        host: &Host,
        path: &Path,
        bytes: &[u8],
        days: Option<u32>,
        added: &[Process],
    ) -> Result<(Scene, Self)> {
        let processes = BUILT_IN.with(added)?;
        let refuse = |problem: String| Error::input(path.display(), problem);
        let (version, packed) = match split(bytes) {
            Some(known @ (1..=FORMAT_VERSION, _)) => known,
            Some((version @ 1.., _)) => {
                return Err(refuse(format!(
                    "this saved run has format version {version}, and this crownshy reads up to version {FORMAT_VERSION}; update crownshy"
                )));
            }
            _ => {
                let problem = match bytes {
                    [] => "the file is empty, and so not a saved run",
                    _ if SIGNATURE.as_bytes().starts_with(bytes) => "the saved run is damaged: it is cut off",
                    _ => "this is not a saved run of crownshy",
                };
                return Err(refuse(problem.to_owned()));
            }
        };
        let mut stream = BufReader::new(Interruptible(GzDecoder::new(packed)).take(UNPACKED_LIMIT_GIB << 30));
        let content =
            if version == 1 { decode::<format_1::State>(&mut stream) } else { decode::<State>(&mut stream) };
        // The checksum is tested on reaching the end.
        let content = content
            .filter(|_| matches!(stream.read(&mut [0]), Ok(0)))
            .ok_or_else(|| refuse(fault_in(&bytes[..bytes.len() - packed.len()], packed)))?;
        if let Some(problem) = processes.lacks(&content.processes) {
            return Err(refuse(problem));
        }
        let day = content.state.day;
        if let Some(days) = days.filter(|&days| days < day) {
            return Err(refuse(format!("the run was saved on day {day}, so it cannot end on day {days}")));
        }
        let scene = Scene::unpack(
            host,
            content.files.into_iter().map(PackedFile::from).collect(),
            days.map(|days| Edit::to("days", &days)).as_slice(),
        )
        .map_err(|error| match error {
            Error::Input { problem, .. } => refuse(problem),
            other => other,
        })?;
        let past = content.days.restore().filter(|days: &Vec<Vec<DayFigures>>| {
            days.len() == day as usize && !days.iter().any(Vec::is_empty)
        });
        let state = content.state.restore(processes).map_err(refuse)?.filter(|state| state.fits(&scene));
        let (state, past) = state
            .zip(past)
            .and_then(|(state, past)| {
                Some((on_its_grid(state, content.soil_bottoms_m, &past, &scene)?, past))
            })
            .ok_or_else(|| refuse("the saved run is damaged: its plants do not fit its scene".to_owned()))?;
        let mut days = Vec::new();
        past.into_iter().for_each(|rows| DayRows::push(&mut days, &rows));
        Ok((scene, Self { state, past: days }))
    }
}

impl Simulation {
    /// The run as it stands, with its scene, weather and models: the content of a saved run's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.checkpoint().to_bytes(self.plan())
    }

    /// Goes on from the content of a saved run's file, and reads no file. With `days`, it lasts until that day.
    pub fn from_bytes(bytes: &[u8], days: Option<u32>, added: &[Process]) -> Result<Self> {
        Checkpoint::from_bytes(&Host::holding(HeldFiles::default()), NAMELESS.as_ref(), bytes, days, added)
            .map(|(scene, checkpoint)| Self::at(&scene, &checkpoint))
    }
}
