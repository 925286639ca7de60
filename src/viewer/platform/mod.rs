//! All that differs between a desktop and a browser, behind the same names.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
pub(super) mod fonts;
#[cfg(target_family = "wasm")]
pub(super) mod page;
#[cfg(not(target_family = "wasm"))]
mod raster;
#[cfg(target_family = "wasm")]
mod storage;

#[cfg(not(target_family = "wasm"))]
pub(super) use desktop::*;
#[cfg(target_family = "wasm")]
pub(super) use {browser::*, storage::*};

use super::files::Source;

pub(super) const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// A plot's PNG has so many pixels for each unit, which prints 16 cm wide at 300 dpi.
const PNG_SCALE: f32 = 3.0;

/// What a user is asked for.
pub(super) enum Wanted {
    File,
    Folder,
    /// A place to write, with a name to suggest and its ending.
    NewFile(String, &'static str),
}

pub(super) enum Answer {
    Awaited,
    Cancelled,
    Chosen(Vec<Source>),
}
