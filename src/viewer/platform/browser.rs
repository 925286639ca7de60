//! The program in a page: how it starts, and how files come and go.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui::Context};
use crownshy_base::{
    HeldFiles,
    error::{Error, Result},
};
use crownshy_config::Scene;
use crownshy_formats::plain_name;
use crownshy_native::browser;
use wasm_bindgen::prelude::wasm_bindgen;

use super::{Answer, Wanted, page, storage};
use crate::{
    storage::scenes,
    viewer,
    viewer::{
        files::{Source, archive},
        session::{Intent, Notice, Preferences, Session, Tab, Work, keeping::WORK},
    },
};

/// What the page has told the program since the last frame.
struct Inbox {
    /// Those that `put_file` has had, until the page says what they are.
    files: Vec<(String, Vec<u8>)>,
    /// `Some` once a choice has ended, and empty if it was cancelled.
    chosen: Option<Vec<Source>>,
    dropped: Vec<Source>,
    work: Option<HeldFiles>,
    link: Option<String>,
    problem: Option<String>,
}

fn inbox() -> MutexGuard<'static, Inbox> {
    static INBOX: Mutex<Inbox> = Mutex::new(Inbox {
        files: Vec::new(),
        chosen: None,
        dropped: Vec::new(),
        work: None,
        link: None,
        problem: None,
    });
    INBOX.lock().unwrap_or_else(PoisonError::into_inner)
}

#[wasm_bindgen]
pub fn put_file(name: String, bytes: Vec<u8>) {
    inbox().files.push((name, bytes));
}

/// The user has chosen or dropped the files that were put.
#[wasm_bindgen]
pub fn open_files(were_asked_for: bool) {
    let mut inbox = inbox();
    let sources = Source::all_of(std::mem::take(&mut inbox.files)).unwrap_or_else(|error| {
        inbox.problem = Some(error.to_string());
        Vec::new()
    });
    if were_asked_for { inbox.chosen = Some(sources) } else { inbox.dropped = sources }
}

/// The browser had kept the files that were put.
#[wasm_bindgen]
pub fn open_kept(chief: &str) {
    let mut inbox = inbox();
    let files = HeldFiles::new(std::mem::take(&mut inbox.files));
    if chief == WORK { inbox.work = Some(files) } else { inbox.dropped = vec![Source::among(files, chief)] }
}

/// What follows `#scene=` in an address.
#[wasm_bindgen]
pub fn open_link(content: String) {
    inbox().link = Some(content);
}

/// Something that went wrong in the page.
#[wasm_bindgen]
pub fn tell(problem: String) {
    inbox().problem = Some(problem);
}

/// For the page and for each worker, before all else.
#[wasm_bindgen]
pub fn prepare(memory_mib: u32) {
    browser::set_memory(u64::from(memory_mib) << 20);
    std::panic::set_hook(Box::new(|panic| page::fail(&panic.to_string())));
}

/// `is_modest` says that the graphics are, until the user has said otherwise.
#[wasm_bindgen]
pub fn start(is_modest: bool) -> Result<(), String> {
    let mut session = Session::new(scenes::default(), None);
    session.preferences = Preferences::load_or(is_modest);
    let work = inbox().work.take();
    match work.as_ref().map(Work::kept_in) {
        Some(Ok(work)) => session.start(work),
        Some(Err(error)) => {
            page::leave_work();
            session.report(Err(error), None);
        }
        None => session.tab = Tab::Examples,
    }
    viewer::run(session).map_err(|error| error.to_string())
}

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, read_inbox).add_systems(Last, (storage::keep_work, name_page, follow_typing));
}

fn read_inbox(mut session: ResMut<Session>) {
    let (dropped, work, link, problem) = {
        let mut inbox = inbox();
        (std::mem::take(&mut inbox.dropped), inbox.work.take(), inbox.link.take(), inbox.problem.take())
    };
    session.receive(dropped);
    if let Some(files) = work {
        let opened = Work::kept_in(&files).map(|work| session.intend(Intent::Ready(Box::new(work))));
        session.report_failure(opened);
    }
    link.into_iter().for_each(|content| session.open_link(&content));
    session.notice = problem.map(Notice::Failed).or(session.notice.take());
}

/// bevy_egui brings up a phone's keyboard only if a tap lasts longer than a frame.
fn follow_typing(mut contexts: EguiContexts, mut was_typing: Local<bool>) {
    let is_typing = contexts.ctx_mut().is_ok_and(|context| context.text_edit_focused());
    if std::mem::replace(&mut *was_typing, is_typing) != is_typing {
        page::set_typing(is_typing);
    }
}

fn name_page(window: Single<&Window, Changed<Window>>) {
    page::set_title(&window.title);
}

/// A page has no threads, so the work is done at once.
pub(in crate::viewer) struct Task<T>(Result<T>);

impl<T> Task<T> {
    pub fn start(work: impl FnOnce() -> Result<T>) -> Self {
        Self(work())
    }

    pub fn is_finished(&self) -> bool {
        true
    }

    pub fn outcome(self) -> Result<T> {
        self.0
    }
}

pub(in crate::viewer) fn discard<T>(_: T) {}

pub(in crate::viewer) fn shown(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Downloads what has just been written for `path`: one file as it is, and several as a zip.
pub(in crate::viewer) fn hand_over(path: &Path) -> Result<()> {
    let (written, name) = (std::mem::take(&mut *browser::written()), shown(path));
    match Vec::from_iter(written.by_name.values())[..] {
        [] => {}
        [bytes] => page::download(&name, bytes),
        _ => {
            page::download(&format!("{name}.zip"), &archive::packed(&written).map_err(Error::writing(path))?)
        }
    }
    Ok(())
}

/// The browser draws it, which spares the download a renderer for SVG.
pub(in crate::viewer) fn write_as_png(path: &Path, svg: &str) -> Result<()> {
    page::download_as_png(&shown(path), svg, viewer::handout::printed_plot::PNG_SCALE);
    Ok(())
}

/// The browser asks for files itself, and names a download.
pub(in crate::viewer) struct Chooser(Option<PathBuf>);

impl Chooser {
    pub fn new(_: &str, wanted: Wanted, _: Option<PathBuf>) -> Self {
        if let Wanted::NewFile(stem, ending) = wanted {
            return Self(Some(format!("{}.{ending}", plain_name(&stem)).into()));
        }
        inbox().chosen = None;
        page::choose_files();
        Self(None)
    }

    pub fn show(&mut self, _: &Context) -> Answer {
        match self.0.take().map(|path| vec![path.into()]).or_else(|| inbox().chosen.take()) {
            Some(sources) if sources.is_empty() => Answer::Cancelled,
            Some(sources) => Answer::Chosen(sources),
            None => Answer::Awaited,
        }
    }
}

/// The page has made sure of WebGL2.
pub(in crate::viewer) fn start_drawing(add_plugins: impl FnOnce()) -> Result<()> {
    add_plugins();
    Ok(())
}
