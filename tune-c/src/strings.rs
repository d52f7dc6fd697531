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
    static KEPT: Mutex<BTreeSet<&'static [&'static str]>> = Mutex::new(BTreeSet::new());
    let names: Vec<&'static str> = names.iter().filter_map(|name| kept(name).ok()?.to_str().ok()).collect();
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = kept.get(names.as_slice()) {
        return known;
    }
    let leaked = &*names.leak();
    kept.insert(leaked);
    leaked
}
