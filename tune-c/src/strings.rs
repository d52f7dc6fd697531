//! Strings that C may keep for ever. Each distinct one is leaked once.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString};
use std::sync::{Mutex, PoisonError};

pub const HAS_NUL: &str = "a C string cannot hold the character NUL";

pub fn kept(text: &str) -> Result<&'static CStr, &'static str> {
    static KEPT: Mutex<BTreeSet<&'static CStr>> = Mutex::new(BTreeSet::new());
    let text = CString::new(text).map_err(|_| HAS_NUL)?;
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = kept.get(text.as_c_str()) {
        return Ok(known);
    }
    let leaked = &*Box::leak(text.into_boxed_c_str());
    kept.insert(leaked);
    Ok(leaked)
}

/// serde wants a struct's names for ever, and suggests the nearest of them for a typo.
pub fn kept_names(names: &[&str]) -> &'static [&'static str] {
    /// Sorted. Each object's load comes here, and all but the first find their list.
    static KEPT: Mutex<Vec<&'static [&'static str]>> = Mutex::new(Vec::new());
    let mut lists = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let index = lists.binary_search_by(|&list| list.cmp(names)).unwrap_or_else(|index| {
        lists.insert(index, names.iter().map(|&name| &*name.to_owned().leak()).collect::<Vec<_>>().leak());
        index
    });
    lists[index]
}
