//! The rules of `docs/architecture.md` on who may use what, checked on the sources.

use std::{fs, path::Path};

/// Each uses only those before it.
const FOLDERS: [&str; 21] = [
    "error",
    "interrupt",
    "maths",
    "geometry",
    "collision",
    "light",
    "soil",
    "formats",
    "config",
    "plant",
    "shapes",
    "physiology",
    "giving_way",
    "day",
    "run",
    "imaging",
    "native",
    "study",
    "viewer",
    "cli",
    "python",
];
const FIRST_EDGE: &str = "native";
/// What only the edges may name: the disk, clocks, threads, the process and the command line.
const EDGE_WORDS: &str = "std::fs std::env std::thread std::process std::net std::io::stdout std::io::stderr \
    Instant SystemTime ThreadPoolBuilder println eprintln tempfile clap indicatif sysinfo rlimit rustix \
    signal_hook mimalloc canonicalize read_dir metadata exists is_dir is_symlink image::open \
    Scene::load Scene::load_edited Scene::default Simulation::resume";

/// Every path that a source names, with the braces of `use` multiplied out. Comments and tests are left out.
fn paths(source: &str) -> Vec<Vec<String>> {
    // An XML tag is not the disk's `metadata`.
    let source = source.replace("\r\n", "\n").replace("metadata>", "");
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = Vec::from_iter(code.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n");
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut found, mut path, mut prefixes) = (Vec::new(), Vec::new(), vec![Vec::new()]);
    let mut is_open = false;
    for piece in code.split_inclusive(|c| !is_in_word(c)) {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        if !word.is_empty() {
            if !is_open {
                path.clone_from(prefixes.last().unwrap());
            }
            path.push(word.to_owned());
            found.push(path.clone());
        }
        let mark = &piece[word.len()..];
        match mark {
            "{" if is_open && word.is_empty() => prefixes.push(path.clone()),
            "}" if prefixes.len() > 1 => _ = prefixes.pop(),
            _ => {}
        }
        // A path goes on only after two colons.
        is_open = mark == ":" && word.is_empty();
    }
    found
}

/// The rules that a source breaks. `file` is its path within `src`.
fn faults(file: &str, source: &str) -> Vec<String> {
    let module = Vec::from_iter(file.trim_end_matches(".rs").trim_end_matches("/mod").split('/'));
    let place = |name: &str| FOLDERS.iter().position(|folder| *folder == name);
    let Some(own) = place(module[0]) else { return vec![format!("{file} is in no listed folder")] };
    let mut faults = Vec::new();
    for path in paths(source) {
        let ups = path.iter().take_while(|step| *step == "super").count();
        let from_root = match &path[..] {
            [first, name] if first == "crate" => Some(name),
            _ if ups == module.len() && path.len() == ups + 1 => path.last(),
            _ => None,
        };
        // The crate's own exports would hide where a name is from.
        if let Some(name) = from_root.filter(|name| place(name).is_none_or(|used| used > own)) {
            faults.push(format!("{file} uses {name}"));
        }
        let ends_in = |words: &&str| format!("::{}", path.join("::")).ends_with(&format!("::{words}"));
        if let Some(words) =
            EDGE_WORDS.split_whitespace().find(ends_in).filter(|_| Some(own) < place(FIRST_EDGE))
        {
            faults.push(format!("{file} names {words}"));
        }
    }
    faults
}

/// Each source below `folder` but the tests, as its path and its text.
fn sources(folder: &Path, prefix: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let of_entry = |entry: fs::DirEntry| {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if name.trim_end_matches(".rs").ends_with("tests") {
            Vec::new()
        } else if entry.path().is_dir() {
            sources(&entry.path(), &format!("{name}/"))
        } else {
            Vec::from_iter(name.ends_with(".rs").then(|| (name, fs::read_to_string(entry.path()).unwrap())))
        }
    };
    entries.flat_map(of_entry).collect()
}

#[test]
fn a_folder_uses_only_those_before_it_and_the_core_names_no_machine() {
    let mut sources = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "");
    sources.retain(|source| !["lib.rs", "main.rs"].contains(&source.0.as_str()));
    for folder in FOLDERS {
        assert!(sources.iter().any(|source| source.0.starts_with(folder)), "{folder} has no source");
    }
    assert_eq!(Vec::from_iter(sources.iter().flat_map(|(file, source)| faults(file, source))), [""; 0]);
}

#[test]
fn each_way_of_breaking_the_rules_is_seen() {
    for (file, source, fault) in [
        ("plant/form.rs", "use crate::day::Season;", "uses day"),
        ("plant/form.rs", "use crate::{\n    config::{a, b::{c}},\n    run::Frame,\n};", "uses run"),
        ("plant/form.rs", "fn f() { let x: u8 = crate::shapes::g(); }", "uses shapes"),
        ("plant/form.rs", "use super::super::day;", "uses day"),
        ("plant/mod.rs", "use super::{day, config};", "uses day"),
        ("plant/form.rs", "use crate::Frame;", "uses Frame"),
        ("run/saved.rs", "use std::{io::Read, fs::{self}};", "names std::fs"),
        ("run/saved.rs", "fn f() { std::thread::spawn(g); }", "names std::thread"),
        ("day/mod.rs", "use std::time::{Duration, Instant};", "names Instant"),
        ("run/mod.rs", "#[derive(clap::ValueEnum)]", "names clap"),
        ("config/mod.rs", "fn f() -> bool { path.exists() }", "names exists"),
        ("other/mod.rs", "", "is in no listed folder"),
    ] {
        assert_eq!(faults(file, source), [format!("{file} {fault}")]);
    }
    assert_eq!(faults("cli/mod.rs", "use {crate::run::Frame, std::fs, super::cli};"), [""; 0]);
    assert_eq!(faults("day/mod.rs", "// std::fs\nuse crate::{config::run, plant};"), [""; 0]);
}
