//! Rendering the strings of catalogs.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use super::{Source, recent};
use crate::Tokens;
use crate::live::files::{self, Handle, Watched};
use crate::live::{liveness, messages};

/// Renders the `template` that the last catalog of `chain` has for a key which the others lack.
pub fn render_key<T>(chain: &[Handle<T>], key: &str, template: &str, tokens: &Tokens) -> String {
    if let Some(first) = chain[0].file().filter(|_| chain.len() > 1 && liveness::is_live()) {
        // A translator can fill it in, and find it by the words that stand in for it.
        want(first, key, tokens, &tokens.render(template));
    }
    let Some(file) = chain.last().and_then(Handle::file).filter(|_| liveness::is_live()) else {
        return tokens.render(template);
    };
    let place = || format!("{}: `{key}`", file.name.display());
    super::render_from(Source::of_key(file, key), file.last_read.load(SeqCst), template, tokens, place)
}

pub fn miss_key<T>(catalog: &Handle<T>, key: &str, tokens: &Tokens, nearest: impl Fn() -> Option<String>) {
    let Some(file) = catalog.file().filter(|_| liveness::is_live()) else { return };
    if want(file, key, tokens, key) && recent().is_unreported(&Source::of_key(file, key), "") {
        let hint = nearest().map(|key| format!("; did you mean `{key}`?")).unwrap_or_default();
        messages::say(&format!("{}: there is no key `{key}`{hint}", file.name.display()));
    }
}

/// Has a key listed that a catalog lacks. Says whether it is within the limit on those.
fn want(file: &Arc<Watched>, key: &str, tokens: &Tokens, line: &str) -> bool {
    let source = Source::of_key(file, key);
    let mut recent = recent();
    let Some(is_new) = recent.add_missing(&source) else { return false };
    recent.record(source, file.last_read.load(SeqCst), "", tokens, line);
    drop(recent);
    if is_new {
        files::announce(file);
    }
    true
}
