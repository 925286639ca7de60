//! The `crownshy` program.

fn main() -> std::process::ExitCode {
    crownshy::run_command_line()
}
