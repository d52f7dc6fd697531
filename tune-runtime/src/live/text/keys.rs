//! Rendering the strings of catalogs.

use tune_agent::{is_live, say};
use tune_source::printable;

use super::rendering::render_from;
use crate::Tokens;
use crate::live::files::File;
use crate::live::handle::Handle;
use crate::live::recent::{Source, recent};
use crate::text::Strings;
use crate::text::template::Mistake;

/// Renders a variant from the `strings` of the catalog at `depth`, for a key that those before it lack.
pub fn render_key(
    chain: &[Handle<Strings>],
    depth: usize,
    strings: &Strings,
    key: &str,
    variant: &str,
    tokens: &Tokens,
) -> String {
    let render = |fault: &mut dyn FnMut(Mistake<'_>)| strings.render(key, variant, tokens, fault);
    if let Some(first) = chain[0].file().filter(|_| depth > 0 && is_live()) {
        // A translator can fill it in, and find it by the words that stand in for it.
        want(first, key, tokens, &render(&mut |_| {}));
    }
    let Some(file) = chain[depth].file().filter(|_| is_live()) else { return render(&mut |_| {}) };
    let (source, place) = (Source::Key(file.number, key.into()), || format!("{}: `{key}`", file.id.name.display()));
    if variant.is_empty() && hides_fallback(&chain[depth..], key) && recent().is_unreported(&source, "\"\"") {
        say(&printable(&format!("{}: its empty text hides the fallback's; write `null` to use that", place())));
    }
    render_from(source, variant, tokens, render, place)
}

/// Whether all that the first catalog has for a key is blank, and a later one has more.
fn hides_fallback(chain: &[Handle<Strings>], key: &str) -> bool {
    let has_text = |catalog: &Handle<Strings>| {
        catalog.get().keys.get(key).is_some_and(|variants| variants.iter().any(|text| !text.is_empty()))
    };
    !has_text(&chain[0]) && chain[1..].iter().any(has_text)
}

pub fn miss_key<T>(catalog: &Handle<T>, key: &str, tokens: &Tokens, nearest: impl Fn() -> Option<String>) {
    let Some(file) = catalog.file().filter(|_| is_live()) else { return };
    if want(file, key, tokens, key) && recent().is_unreported(&Source::Key(file.number, key.into()), "") {
        let hint = nearest().map(|key| format!("; did you mean `{key}`?")).unwrap_or_default();
        say(&printable(&format!("{}: there is no key `{key}`{hint}", file.id.name.display())));
    }
}

/// Has a key listed that a catalog lacks. Says whether it is within the limit on those.
fn want(file: &File, key: &str, tokens: &Tokens, line: &str) -> bool {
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
