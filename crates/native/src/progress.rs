//! Progress and warnings, on standard error.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn warn(warning: impl std::fmt::Display) {
    eprintln!("warning: {warning}");
}

pub fn tell(news: &str) {
    eprintln!("{news}");
}

/// It is cleared when it is dropped.
pub fn progress_bar(template: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the program's own templates are valid");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}
