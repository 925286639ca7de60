//! What a browser keeps for later: each tab's work, the recent files and the preferences. `web/site/storage.js` does the keeping.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::Path,
    sync::{Arc, Weak},
};

use crownshy_base::HeldFiles;
use sha2::{Digest, Sha256};

use super::{page, shown};

/// By the address of a file's bytes, which the `Weak` keeps from being used again.
type Digests = HashMap<*const Vec<u8>, (Weak<Vec<u8>>, String)>;

thread_local! {
    static DIGESTS: RefCell<Digests> = RefCell::default();
}

/// A content is stored under its digest, so no file can take another's place, and none is stored twice.
pub(in crate::viewer) fn add_files(files: &HeldFiles) {
    DIGESTS.with_borrow_mut(|digests| {
        digests.retain(|_, known| known.0.strong_count() > 0);
        for (name, bytes) in &files.by_name {
            let digest = || hex::encode(Sha256::digest(&**bytes));
            let known =
                digests.entry(Arc::as_ptr(bytes)).or_insert_with(|| (Arc::downgrade(bytes), digest()));
            page::add_file(name, &known.1, bytes);
        }
    });
}

pub(in crate::viewer) fn keep_recent(files: &HeldFiles, chief: &Path) {
    add_files(files);
    page::keep_recent(&chief.to_string_lossy(), &shown(chief));
}

pub(in crate::viewer) use page::{store_preferences, stored_preferences};
