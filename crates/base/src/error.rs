use std::{fmt::Display, path::Path};

/// Why a scene could not be loaded, grown or written. It prints as a message for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or an option holds a mistake.
    #[error("{place}: {problem}")]
    #[non_exhaustive]
    Input {
        /// The file and line, or the option.
        place: String,
        /// What is wrong, and what would be valid.
        problem: String,
    },
    /// The system refused to read or write a file.
    #[error("{action}: {cause}")]
    #[non_exhaustive]
    Io {
        /// What was tried, with the file's path.
        action: String,
        /// The system's reason.
        cause: std::io::Error,
    },
    /// A run cannot go on, as when it has grown past a documented limit.
    #[error("{0}")]
    Limit(String),
    /// A user's own function failed, or gave what a run cannot use. The run stands at the end of the day before.
    #[error("`{name}`, on day {day}: {cause}")]
    #[non_exhaustive]
    Function {
        /// That of its process.
        name: String,
        /// The day that was taken back.
        day: u32,
        /// Its own error, as it gave it, or what was wrong with its result.
        cause: Cause,
    },
    /// The machine cannot show a window.
    #[error("{0}. To grow plants without a window, run `crownshy grow SCENE --out DIR`")]
    NoWindow(String),
}

/// Any error that a user's function may give.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    #[doc(hidden)]
    pub fn input(place: impl Display, problem: impl Display) -> Self {
        Self::Input { place: place.to_string(), problem: problem.to_string() }
    }

    #[doc(hidden)]
    pub fn function(name: &str, day: u32, cause: Cause) -> Self {
        Self::Function { name: name.to_owned(), day, cause }
    }

    #[doc(hidden)]
    pub fn io(action: impl Display, cause: std::io::Error) -> Self {
        Self::Io { action: action.to_string(), cause }
    }

    #[doc(hidden)]
    pub fn at_line(path: &Path, line: usize, problem: impl Display) -> Self {
        Self::input(format!("{}, line {line}", path.display()), problem)
    }

    #[doc(hidden)]
    pub fn reading(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { action: format!("cannot read {}", path.display()), cause }
    }

    #[doc(hidden)]
    pub fn writing(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { action: format!("cannot write {}", path.display()), cause }
    }
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}
