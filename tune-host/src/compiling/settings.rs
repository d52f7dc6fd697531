//! Cargo's settings, as options of its command line. A string of JSON is one of TOML too.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use serde_json::json;

use super::call::LEAST_MARK;

/// Sets `key` to a path.
pub fn setting(key: &str, path: &Path) -> String {
    format!("--config={key}={}", json!(crate::paths::plain(path).display().to_string()))
}

/// Marks a package for a wrapper. Cargo keeps its files apart from the ordinary ones, and from those of another `owner`.
pub fn mark(profile: &str, package: &str, owner: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    owner.hash(&mut hasher);
    let units = LEAST_MARK + hasher.finish() % 1_000_000_000;
    format!("--config=profile.{profile}.package.{}.codegen-units={units}", json!(package))
}
