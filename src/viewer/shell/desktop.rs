use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::viewer::{
    platform::{fonts, shown},
    session::Session,
};

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, open_dropped_files)
        .add_systems(EguiPrimaryContextPass, fonts::add_for_chinese);
}

fn open_dropped_files(mut session: ResMut<Session>, mut drops: MessageReader<FileDragAndDrop>) {
    let paths = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.into()),
        _ => None,
    });
    session.receive(paths.collect());
}

/// Two of one name are told apart by their folders.
pub(in crate::viewer) fn recent(session: &Session) -> Vec<String> {
    let paths = &session.preferences.recent;
    let label =
        |path: &PathBuf| match paths.iter().filter(|other| other.file_name() == path.file_name()).count() {
            1 => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            _ => shown(path),
        };
    paths.iter().map(label).collect()
}

pub(in crate::viewer) fn open_recent(session: &mut Session, index: usize) {
    session.open(&session.preferences.recent[index].clone());
}
