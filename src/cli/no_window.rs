//! What stands in for the app and `render` in a build without them.

use std::ffi::OsString;

use crownshy_base::error::Error;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(super) struct AnyArguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    _arguments: Vec<OsString>,
}

pub(super) fn refusal(what: &str) -> Error {
    Error::NoWindow(format!(
        "this crownshy was built without its `viewer` feature, which {what} needs. The default build has it: \
         run `cargo build --release` without `--no-default-features`. `crownshy dataset` draws pictures in any build"
    ))
}
