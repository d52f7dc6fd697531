//! Rendering the strings of catalogs.

use tune_agent::{is_live, say};
use tune_source::printable;

use super::rendering::render_from;
use crate::Tokens;
use crate::live::files::Watched;
use crate::live::handle::Handle;
use crate::live::recent::{Source, recent};

/// Renders the `template` that the last catalog of `chain` has for a key which the others lack.
pub fn render_key<T>(chain: &[Handle<T>], key: &str, template: &str, tokens: &Tokens) -> String {
    if let Some(first) = chain[0].file().filter(|_| chain.len() > 1 && is_live()) {
        // A translator can fill it in, and find it by the words that stand in for it.
        want(first, key, tokens, &tokens.render(template));
    }
    let Some(file) = chain.last().and_then(Handle::file).filter(|_| is_live()) else {
        return tokens.render(template);
    };
    let place = || format!("{}: `{key}`", file.id.name.display());
    render_from(Source::Key(file.number, key.into()), template, tokens, place)
}

pub fn miss_key<T>(catalog: &Handle<T>, key: &str, tokens: &Tokens, nearest: impl Fn() -> Option<String>) {
    let Some(file) = catalog.file().filter(|_| is_live()) else { return };
    if want(file, key, tokens, key) && recent().is_unreported(&Source::Key(file.number, key.into()), "") {
        let hint = nearest().map(|key| format!("; did you mean `{key}`?")).unwrap_or_default();
        say(&printable(&format!("{}: there is no key `{key}`{hint}", file.id.name.display())));
    }
}

/// Has a key listed that a catalog lacks. Says whether it is within the limit on those.
fn want(file: &Watched, key: &str, tokens: &Tokens, line: &str) -> bool {
    let source = Source::Key(file.number, key.into());
    let mut recent = recent();
    let Some(is_new) = recent.add_missing(&source) else { return false };
    recent.record(source, "", tokens, line);
    drop(recent);
    if is_new {
        file.want(key);
    }
    true
}
