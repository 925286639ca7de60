//! All that differs between a desktop and a browser, behind the same names.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
mod fonts;
#[cfg(target_family = "wasm")]
pub(super) mod page;
#[cfg(target_family = "wasm")]
mod storage;

#[cfg(not(target_family = "wasm"))]
pub(super) use desktop::*;
#[cfg(target_family = "wasm")]
pub(super) use {browser::*, storage::*};

use super::files::Source;

pub(super) const IS_BROWSER: bool = cfg!(target_family = "wasm");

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
