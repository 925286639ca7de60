//! What needs an operating system: the disk, the clock, the terminal and the size of the memory.
//! In a browser, `browser` stands in for them.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_macros,
    reason = "this is the edge that the others use"
)]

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
pub use browser::Disk;
#[cfg(target_family = "wasm")]
pub use browser::host;
#[cfg(target_family = "wasm")]
pub use browser::replace;
#[cfg(target_family = "wasm")]
pub use browser::uptime;
#[cfg(not(target_family = "wasm"))]
pub use disk::Disk;
#[cfg(not(target_family = "wasm"))]
pub use disk::replace;
#[cfg(not(target_family = "wasm"))]
pub use machine::host;
#[cfg(not(target_family = "wasm"))]
pub use machine::uptime;
#[cfg(not(target_family = "wasm"))]
pub use progress::progress_bar;
#[cfg(not(target_family = "wasm"))]
pub use progress::{tell, warn};
