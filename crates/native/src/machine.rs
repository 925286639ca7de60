//! What a run needs to know of the machine: its memory, and the time.

use std::{
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use crownshy_base::Host;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::Disk;

static PROCESS_BYTES: LazyLock<u64> = LazyLock::new(|| {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    #[cfg(unix)]
    let address_space = rlimit::Resource::AS.get_soft().ok();
    #[cfg(not(unix))]
    let address_space = None;
    let system = system.ok();
    let group = system.as_ref().and_then(System::cgroup_limits);
    let limits =
        [system.map(|system| system.total_memory()), group.map(|group| group.total_memory), address_space];
    limits.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
});

/// The disk, and the least of the memory that the machine, a container and `ulimit -v` allow.
pub fn host() -> Host {
    Host { files: Arc::new(Disk), memory_bytes: *PROCESS_BYTES, held: None }
}

/// A `Stopwatch`.
pub fn uptime() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
