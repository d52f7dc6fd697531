//! Rendering in a live program, which remembers each line and reports what is wrong with it.

use tune_agent::message::Up;
use tune_agent::read::{Description, Slot};
use tune_agent::{calls, is_live, say};
use tune_source::printable;

use crate::live::recent::{Source, recent};
use crate::live::slot::use_tunable_for_constants;
use crate::text::template::{self, Mistake};
use crate::{Origin, Tokens};

/// What `text!` calls. A literal has no slot where it keeps its compiled value.
pub fn render((slot, compiled): (Option<&'static Slot>, &'static str), tokens: &Tokens) -> String {
    let template = slot.map_or(compiled, |slot| use_tunable_for_constants(slot, compiled));
    let Some(site) = slot.filter(|_| is_live()).and_then(|slot| Description::parse(slot.description)) else {
        return tokens.render(template);
    };
    let render = |fault: &mut dyn FnMut(Mistake<'_>)| {
        template::render(template, tokens, |written| fault(Mistake::Written(written)))
    };
    let file = std::path::Path::new(site.file);
    let place = || format!("{}:{}", file.strip_prefix(site.root).unwrap_or(file).display(), site.line);
    render_from(Source::Site(site.key), template, tokens, render, place)
}

/// `place` starts each report.
pub fn render_from(
    source: Source,
    template: &str,
    tokens: &Tokens,
    render: impl FnOnce(&mut dyn FnMut(Mistake<'_>)) -> String,
    place: impl Fn() -> String,
) -> String {
    let mut messages = Vec::new();
    let line = render(&mut |mistake| {
        let (Mistake::Written(text) | Mistake::Described(text)) = mistake;
        if recent().is_unreported(&source, text) {
            messages.push(if let Mistake::Written(_) = mistake { describe(text, tokens) } else { text.to_owned() });
        }
    });
    recent().record(source, template, tokens, &line);
    for message in messages {
        say(&printable(&format!("{}: {message}", place())));
    }
    line
}

fn describe(fault: &str, tokens: &Tokens) -> String {
    if fault.starts_with("{{") {
        return format!("`{fault}` shows as `{0}`; for the token's value, write `{0}`", &fault[1..fault.len() - 1]);
    }
    let Some(name) = fault.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else {
        return format!("a stray `{fault}` shows as written; for a brace, write `{fault}{fault}`");
    };
    let hint = tune_source::nearest(name, tokens.iter().map(|(name, _)| name));
    let hint = hint.map(|name| format!("; did you mean `{{{name}}}`?")).unwrap_or_default();
    format!("there is no token `{{{name:.80}}}`{hint}")
}

pub fn origin_of(line: &str) -> Option<Origin> {
    is_live().then(|| recent().origin_of(line).map(|(_, origin)| origin.clone()))?
}

pub fn edit_text(line: &str) -> bool {
    let source = recent().origin_of(line).map(|(source, _)| source.to_message());
    source.is_some_and(|source| calls::send(Up::EditText { source }))
}
