//! A data set's COCO files, which are whole at every moment.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    time::{Duration, Instant},
};

use crownshy_base::{
    error::{Error, Result},
    files,
};
use crownshy_native::folder::{Folder, RECORDS};
use crownshy_studies::imaging::{
    Masks,
    coco::{Annotations, Objects},
};

use super::parts::Part;

pub(super) const FILES: [(&str, Objects); 2] =
    [("coco_organs.json", Objects::Organs), ("coco_plants.json", Objects::Plants)];

/// Beyond `GRACE`, writing the files anew takes at most this share of the time, which so stays linear in the pictures.
const WRITING_SHARE: f64 = 0.1;
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct CocoFiles {
    /// For each of `FILES`, in a file that has no name.
    unfinished: Vec<Annotations<BufWriter<File>>>,
    started: Instant,
    spent_writing: Duration,
}

impl CocoFiles {
    pub fn start(folder: &Folder) -> Result<Self> {
        let place = folder.path().join(RECORDS);
        let start =
            |&(_, objects)| Annotations::start(BufWriter::new(tempfile::tempfile_in(&place)?), objects);
        let unfinished =
            FILES.iter().map(start).collect::<io::Result<_>>().map_err(Error::writing(&place))?;
        Ok(Self { unfinished, started: Instant::now(), spent_writing: Duration::ZERO })
    }

    /// A picture is annotated from its masks in the folder, so one from an earlier start need not be made again.
    pub fn add(&mut self, folder: &Folder, part: Part) -> Result<()> {
        let Some(about) = part.about() else { return Ok(()) };
        let names = part.names();
        let [kinds, plants, organs] = [0, 1, 2].map(|index| {
            let path = folder.path().join(&names[index]);
            let picture =
                fs::read(&path).and_then(|bytes| image::load_from_memory(&bytes).map_err(io::Error::other));
            picture.map_err(Error::reading(&path))
        });
        let masks = Masks::new(kinds?, plants?, organs?);
        let added = self.unfinished.iter_mut().try_for_each(|draft| draft.add(&masks, about.clone()));
        added.map_err(Error::writing(folder.path()))
    }

    pub fn is_due(&self) -> bool {
        self.spent_writing <= GRACE + self.started.elapsed().mul_f64(WRITING_SHARE)
    }

    /// Replaces the files with ones that tell of all the pictures so far.
    pub fn write(&mut self, folder: &mut Folder) -> Result<()> {
        let started = Instant::now();
        for ((name, _), draft) in FILES.iter().zip(&mut self.unfinished) {
            let path = folder.path().join(name);
            files::write_with(folder, &path, |out| {
                draft.out.flush()?;
                let mut file = draft.out.get_ref();
                // The copy leaves the draft at its end again.
                file.rewind()?;
                io::copy(&mut file, out).inspect_err(|_| _ = file.seek(io::SeekFrom::End(0)))?;
                draft.write_ending(out)
            })?;
        }
        self.spent_writing += started.elapsed();
        Ok(())
    }
}
