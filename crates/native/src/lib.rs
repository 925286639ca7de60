//! What needs an operating system: the disk, the clock, the terminal and the size of the memory.
//! In a browser, `browser` stands in for them.

#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg(not(target_family = "wasm"))]
pub mod disk;
#[cfg(not(target_family = "wasm"))]
pub mod folder;
pub mod inputs;
#[cfg(not(target_family = "wasm"))]
mod machine;
#[cfg(not(target_family = "wasm"))]
mod progress;

#[cfg(target_family = "wasm")]
pub use browser::{Disk, host, replace, uptime};
#[cfg(not(target_family = "wasm"))]
pub use {
    disk::{Disk, replace},
    machine::{host, uptime},
    progress::{progress_bar, warn},
};
