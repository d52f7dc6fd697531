//! Passes shaders between a host and the plugin of a game engine.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::calls;
use super::message::{ShaderReport, Up};
use crate::{forks, lock};

/// The fields of a [`ShaderReport`].
pub type Report = (String, String, Option<String>, bool);
/// The path of a shader, and its new text. With none, it is to be loaded again.
pub type Wanted = (String, Option<String>);

/// The latest of each shader, with whether the host has heard of it.
static REPORTS: Mutex<BTreeMap<String, (ShaderReport, bool)>> = Mutex::new(BTreeMap::new());
static WANTED: Mutex<BTreeMap<String, Option<String>>> = Mutex::new(BTreeMap::new());

/// Tells the host which text the engine has for a shader.
pub fn report((path, text, refusal, is_compiled): Report) {
    if !forks::is_child() {
        lock(&REPORTS).insert(path.clone(), (ShaderReport { path, text, refusal, is_compiled }, false));
        calls::wake();
    }
}

pub(super) fn want(path: String, text: Option<String>) {
    lock(&WANTED).insert(path, text);
}

/// One shader at a time, so that a fault is known to be in that.
pub fn take_wanted() -> Option<Wanted> {
    WANTED.try_lock().ok()?.pop_first()
}

/// What the host has yet to hear. A new host has heard nothing.
pub(super) fn news(is_new_host: bool) -> Vec<Up> {
    let untold = |(report, was_told): &mut (ShaderReport, bool)| {
        (!std::mem::replace(was_told, true) || is_new_host).then(|| Up::Shader { report: report.clone() })
    };
    lock(&REPORTS).values_mut().filter_map(untold).collect()
}
