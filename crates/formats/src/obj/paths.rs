//! Finding the files that a model names, which often has the paths of another machine.

use std::path::{Path, PathBuf};

use crownshy_base::Files;

use super::lines::before_comment;

/// How many of a path's last steps are tried.
const MOST_STEPS: usize = 8;

#[cfg(unix)]
fn to_path(name: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into()
}

#[cfg(not(unix))]
fn to_path(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}

/// Follows `steps` from `folder` in any letter case, as Windows would.
fn follow(files: &dyn Files, folder: &Path, steps: &[&[u8]]) -> Option<PathBuf> {
    let step = |folder: PathBuf, name: &&[u8]| {
        let exact = folder.join(to_path(name));
        if files.canonical(&exact).is_ok() {
            return Some(exact);
        }
        let alike = files
            .names_in(&folder)
            .into_iter()
            .filter(|own| own.as_encoded_bytes().eq_ignore_ascii_case(name));
        alike.min().map(|own| folder.join(own))
    };
    steps.iter().try_fold(folder.to_owned(), step).filter(|path| files.is_file(path))
}

/// Tries the path as written, then ever less of its start, and last a `textures` folder.
pub(super) fn find(files: &dyn Files, folder: &Path, name: &[u8]) -> Option<PathBuf> {
    let look = |name: &[u8]| {
        let name = name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name);
        // A backslash before a blank escapes it; any other separates folders.
        let escapes = |at: usize| name[at] == b'\\' && name.get(at + 1) == Some(&b' ');
        let name: Vec<u8> = (0..name.len()).filter(|&at| !escapes(at)).map(|at| name[at]).collect();
        let steps: Vec<&[u8]> =
            name.split(|byte| b"/\\".contains(byte)).filter(|step| !step.is_empty()).collect();
        let mut tails = (steps.len().saturating_sub(MOST_STEPS)..steps.len()).map(|start| &steps[start..]);
        // Merely looking at a network path would contact its host.
        let is_remote = name.iter().take_while(|byte| b"/\\".contains(byte)).count() > 1;
        (Some(folder.join(to_path(&name))).filter(|path| !is_remote && files.is_file(path)))
            .or_else(|| tails.find_map(|tail| follow(files, folder, tail)))
            .or_else(|| follow(files, folder, &[b"textures", steps.last()?]))
    };
    look(name).or_else(|| look(before_comment(name)))
}

/// The names on a `mtllib` line, which may be one with blanks in it, or several, or several such.
pub(super) fn library_names<'a>(files: &dyn Files, folder: &Path, line: &'a [u8]) -> Vec<&'a [u8]> {
    let extension_ends = |end: &usize| {
        let name = line[..*end].strip_suffix(b"\"").unwrap_or(&line[..*end]);
        line.get(*end).is_none_or(u8::is_ascii_whitespace)
            && name.len() >= 4
            && name[name.len() - 4..].eq_ignore_ascii_case(b".mtl")
    };
    let (mut names, mut start) = (Vec::new(), 0);
    for end in (1..=line.len()).filter(extension_ends) {
        names.push(line[start..end].trim_ascii());
        start = end;
    }
    if find(files, folder, line).is_some() && names.len() < 2 {
        return vec![line];
    }
    names.extend(
        line[start..]
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .take_while(|word| word[0] != b'#'),
    );
    names
}
