//! Rendering in a live program, which remembers each line and reports what is wrong with it.

#[cfg(feature = "data")]
mod keys;
mod recent;

#[cfg(feature = "data")]
pub use keys::{miss_key, render_key};
pub use recent::{Source, recent};
use tune_source::Compiled;

use super::slot::{Slot, use_tunable_for_constants};
use super::{liveness, messages, startup};
use crate::text::template;
use crate::{Origin, Tokens};

/// What `text!` calls. A literal has no slot where it keeps its compiled value.
pub fn render((slot, compiled): (Option<&'static Slot>, &'static str), tokens: &Tokens) -> String {
    let template = slot.map_or(compiled, |slot| use_tunable_for_constants(slot, compiled));
    let Some((slot, engine)) = slot.zip(startup::engine()) else {
        return tokens.render(template);
    };
    let place = || {
        let site = Compiled::parse(slot.description());
        site.map(|site| format!("{}:{}", engine.workspace.name_of(site.file), site.line)).unwrap_or_default()
    };
    render_from(Source::of_slot(slot), 0, template, tokens, place)
}

/// `version` is that of the catalog, and `place` starts each report.
fn render_from(source: Source, version: u64, template: &str, tokens: &Tokens, place: impl Fn() -> String) -> String {
    let mut faults = Vec::new();
    let line = template::render(template, tokens, |fault| faults.push(fault));
    let mut recent = recent();
    faults.retain(|fault| recent.is_unreported(&source, fault));
    recent.record(source, version, template, tokens, &line);
    drop(recent);
    for fault in faults {
        messages::say(&format!("{}: {}", place(), describe(fault, tokens)));
    }
    line
}

fn describe(fault: &str, tokens: &Tokens) -> String {
    let Some(name) = fault.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else {
        return format!("a stray `{fault}` shows as written; for a brace, write `{fault}{fault}`");
    };
    let hint = tune_source::nearest(name, tokens.iter().map(|(name, _)| name));
    let hint = hint.map(|name| format!("; did you mean `{{{name}}}`?")).unwrap_or_default();
    format!("there is no token `{{{name:.80}}}`{hint}")
}

pub fn origin_of(line: &str) -> Option<Origin> {
    liveness::is_live().then(|| recent().origin_of(line).map(|(_, origin)| origin.clone()))?
}

pub fn edit_text(line: &str) -> bool {
    let Some(engine) = startup::engine() else { return false };
    let mut recent = recent();
    let Some((source, _)) = recent.origin_of(line) else { return false };
    recent.to_edit = Some(source.clone());
    engine.wake();
    true
}
