//! A system font for the scripts that egui's own lack, so that Chinese file names can be read.

use std::thread;

use bevy::prelude::{Local, Result};
use bevy_egui::{
    EguiContexts,
    egui::{
        FontData, FontFamily,
        epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    },
};
use fontdb::{Database, Family, Query};

/// Those of Windows, macOS and the usual Linux packages.
const FAMILIES: [&str; 10] = [
    "Microsoft YaHei",
    "SimSun",
    "PingFang SC",
    "Hiragino Sans GB",
    "Heiti SC",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
];

fn find() -> Option<FontData> {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let face = fonts.query(&Query { families: &FAMILIES.map(Family::Name), ..Query::default() })?;
    fonts.with_face_data(face, |bytes, index| FontData { index, ..FontData::from_owned(bytes.to_vec()) })
}

pub(in crate::viewer) fn add_for_chinese(mut contexts: EguiContexts, mut has_looked: Local<bool>) -> Result {
    if !*has_looked {
        let context = contexts.ctx_mut()?.clone();
        let families = [FontFamily::Proportional, FontFamily::Monospace]
            .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        thread::spawn(move || {
            find().map(|font| context.add_font(FontInsert::new("system", font, families.into())))
        });
        *has_looked = true;
    }
    Ok(())
}
