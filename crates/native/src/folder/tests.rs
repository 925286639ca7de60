use super::*;

fn begun(path: &Path) -> Folder {
    let mut folder = Folder::open(path, "run", &[]).unwrap();
    folder.begin("test").unwrap();
    folder
}

#[test]
fn a_manifest_is_true_on_either_side_of_a_change_that_a_kill_cuts_short() {
    for is_made in [false, true] {
        let place = tempfile::tempdir().unwrap();
        let (mut folder, file) = (begun(place.path()), place.path().join("daily.csv"));
        folder.write("daily.csv", "day\n").unwrap();
        let mut longer = Stamper::default();
        longer.add(b"day\n1\n");
        let stamps = [Stamper::of_file(&file).ok(), Some(longer.stamp())];
        let make = || if is_made { fs::write(&file, "day\n1\n") } else { Ok(()) };
        folder.manifest.change("daily.csv", stamps, make).unwrap();
        // A kill frees the lock, and tidies nothing.
        folder.lock = None;
        std::mem::forget(folder);
        assert!(begun(place.path()).has_written("daily.csv"));
        fs::write(&file, "day\n2\n").unwrap();
        assert!(!begun(place.path()).has_written("daily.csv"));
    }
}

#[test]
fn a_draft_that_a_kill_leaves_is_removed_by_the_next_command_of_its_kind_alone() {
    let place = tempfile::tempdir().unwrap();
    let mut folder = begun(place.path());
    folder.write("summary.json", "{}").unwrap();
    let draft = folder.drafts_path.join("draft");
    fs::write(&draft, "{").unwrap();
    assert!(Folder::open(place.path(), "run", &[]).is_err());
    Folder::open(place.path(), "study", &[]).unwrap().begin("test").unwrap();
    assert!(draft.exists());
    folder.lock = None;
    std::mem::forget(folder);
    let next = begun(place.path());
    assert!(next.has_written("summary.json") && !draft.exists());
}

#[cfg(unix)]
#[test]
fn drafts_are_neither_removed_nor_made_through_a_link() {
    let place = tempfile::tempdir().unwrap();
    let (out, notes) = (place.path().join("out"), place.path().join("notes.txt"));
    fs::write(&notes, "mine").unwrap();
    let drafts_path = begun(&out).drafts_path.clone();
    std::os::unix::fs::symlink(place.path(), &drafts_path).unwrap();
    let mut folder = begun(&out);
    folder.write("summary.json", "{}").unwrap();
    assert!(notes.exists() && !drafts_path.is_symlink());
}

#[test]
fn a_manifest_removes_nothing_outside_its_folder() {
    let place = tempfile::tempdir().unwrap();
    let (out, outside) = (place.path().join("out"), place.path().join("notes.txt"));
    fs::write(&outside, "mine").unwrap();
    drop(begun(&out));
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", out.join("link")).unwrap();
    let stamps = [Stamper::of_file(&outside).unwrap()];
    let lines = ["../notes.txt", outside.to_str().unwrap(), "link/notes.txt", "", "."]
        .map(|name| format!("{}\n", serde_json::json!([name, stamps])));
    fs::write(out.join(RECORDS).join("run.manifest"), lines.concat() + "[\"cut of").unwrap();
    begun(&out).remove(|_| true).unwrap();
    assert_eq!(fs::read(&outside).unwrap(), b"mine");
}

#[test]
fn of_two_commands_that_find_a_new_folder_only_the_first_begins() {
    let place = tempfile::tempdir().unwrap();
    let mut late = Folder::open(place.path(), "run", &[]).unwrap();
    let first = begun(place.path());
    assert!(Folder::open(place.path(), "run", &[]).unwrap_err().to_string().contains("another command"));
    drop(first);
    assert!(late.begin("test").unwrap_err().to_string().contains("another command"));
    begun(place.path()).write("summary.json", "{}").unwrap();
}
