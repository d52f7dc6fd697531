//! Reports the keys that a type passes over, which are usually typos.

use std::collections::HashSet;
use std::path::Path;

use tune_source::json::{self, Node};

use crate::loading::Notes;

/// A file that is shared with another program can have any number.
const MAX_REPORTS: usize = 20;

/// Gives a message for each key that is not in `reported`, and adds it there.
pub fn report(name: &Path, text: &str, root: &Node<'_>, notes: &Notes, reported: &mut HashSet<String>) -> Vec<String> {
    let mut messages = Vec::new();
    for &(offset, fields) in &notes.ignored {
        if reported.len() == MAX_REPORTS {
            break;
        }
        let path = root.path_to(offset);
        let key = path.rsplit('.').next().unwrap_or_default();
        // `$schema` and `_comment` are meant to be passed over. One typo in every element is one typo.
        if key.starts_with(['$', '_', '/']) || !reported.insert(path.replace(|c: char| c.is_ascii_digit(), "")) {
            continue;
        }
        let (line, column) = json::position(text, offset);
        let hint = tune_source::nearest(key, fields.iter().copied()).map(|field| format!("; did you mean `{field}`?"));
        let hint = hint.unwrap_or_default();
        messages.push(format!("{}:{line}:{column}: the program ignores `{path}`{hint}", name.display()));
    }
    messages
}
