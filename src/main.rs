//! The `crownshy` program.

/// A run makes and drops millions of small meshes, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    crownshy::run_command_line()
}
