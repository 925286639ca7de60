//! What a browser keeps for later: each tab's work, the recent files and the preferences. `web/site/storage.js` does the keeping.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::Path,
    sync::{Arc, Weak},
};

use bevy::prelude::*;
use crownshy_base::HeldFiles;
use crownshy_config::Scene;
use sha2::{Digest, Sha256};

use super::{page, shown};
use crate::viewer::session::{
    Session,
    keeping::{Keeper, WORK},
};

/// By the address of a file's bytes, which the `Weak` keeps from being used again.
type Digests = HashMap<*const Vec<u8>, (Weak<Vec<u8>>, String)>;
/// The scene as saved and as edited, its name and the day.
type Kept = ([Arc<Scene>; 2], String, u32);

thread_local! {
    static DIGESTS: RefCell<Digests> = RefCell::default();
}

/// A content is stored under its digest, so no file can take another's place, and none is stored twice.
fn add_files(files: &HeldFiles) {
    DIGESTS.with_borrow_mut(|digests| {
        digests.retain(|_, known| known.0.strong_count() > 0);
        for (name, bytes) in &files.by_name {
            let digest =
                || String::from_iter(Sha256::digest(&**bytes).iter().map(|byte| format!("{byte:02x}")));
            let known =
                digests.entry(Arc::as_ptr(bytes)).or_insert_with(|| (Arc::downgrade(bytes), digest()));
            page::add_file(name, &known.1, bytes);
        }
    });
}

pub(super) fn keep_work(
    mut session: ResMut<Session>,
    mut keeper: Local<Keeper>,
    mut kept: Local<Option<Kept>>,
) {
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

pub(in crate::viewer) fn keep_recent(files: &HeldFiles, chief: &Path) {
    add_files(files);
    page::keep_recent(&chief.to_string_lossy(), &shown(chief));
}

pub(in crate::viewer) fn recent(_: &Session) -> Vec<String> {
    page::recent()
}

pub(in crate::viewer) fn open_recent(_: &mut Session, index: usize) {
    page::open_recent(index);
}

pub(in crate::viewer) use page::{store_preferences, stored_preferences};
