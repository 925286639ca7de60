use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use crownshy_base::HeldFiles;
use crownshy_config::Scene;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{
    storage::scenes,
    viewer::{
        self,
        files::Source,
        platform::{add_files, inbox, page},
        session::{
            Intent, Notice, Preferences, Session, Tab, Work,
            keeping::{Keeper, WORK},
        },
    },
};

/// The browser had kept the files that were put.
#[wasm_bindgen]
pub fn open_kept(chief: &str) {
    let mut inbox = inbox();
    let files = HeldFiles::new(std::mem::take(&mut inbox.files));
    if chief == WORK { inbox.work = Some(files) } else { inbox.dropped = vec![Source::among(files, chief)] }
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
    app.add_systems(PreUpdate, read_inbox).add_systems(Last, (keep_work, name_page, follow_typing));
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

/// The scene as saved and as edited, its name and the day.
type Kept = ([Arc<Scene>; 2], String, u32);

fn keep_work(mut session: ResMut<Session>, mut keeper: Local<Keeper>, mut kept: Local<Option<Kept>>) {
    let scenes = [&session.edits.saved, session.scene()];
    let is_kept = kept.as_ref().is_some_and(|(old, name, day)| {
        old.iter().zip(scenes).all(|(old, new)| Arc::ptr_eq(old, new))
            && *name == session.name
            && (*day == session.day || session.playing)
    });
    if !is_kept {
        *kept = Some((scenes.map(Arc::clone), session.name.clone(), session.day));
        let outcome = keeper.files(&session).map(|files| {
            add_files(&files);
            page::keep_work(WORK, &session.name, session.is_unsaved());
        });
        session.report_failure(outcome);
    }
}

pub(in crate::viewer) fn recent(_: &Session) -> Vec<String> {
    page::recent()
}

pub(in crate::viewer) fn open_recent(_: &mut Session, index: usize) {
    page::open_recent(index);
}
