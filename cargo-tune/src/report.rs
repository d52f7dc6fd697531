//! How values, edits and conflicts are shown.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::Style;
use tune_host::api::{self, Value};
use tune_host::project::{Conflict, Entry, Plan, REJECTED, State};
use tune_source::data::catalog::{NO_TEXT, SEPARATOR};
use tune_source::{Format, Kind, printable};
use unicode_width::UnicodeWidthStr;

use crate::live_values::Mark;
use crate::shell::{BAD, GOOD, NOTABLE, QUIET, STRONG};

const MISSING: &str = "(missing)";

/// A value as it would be written in the source, on one line of reasonable length.
pub fn spelled(entry: &Entry, value: &str) -> String {
    if entry.target.format == Format::Catalog && value == NO_TEXT {
        return MISSING.to_owned();
    }
    if entry.target.format == Format::Catalog {
        let variants: Vec<String> = value.split(SEPARATOR).map(|variant| format!("\"{variant}\"")).collect();
        return short(&variants.join(" | "));
    }
    let like = if entry.target.kind == Kind::String { "\"\"" } else { &entry.target.literal };
    short(&entry.target.show(like, value))
}

pub fn short(literal: &str) -> String {
    let shown = printable(literal);
    shown.char_indices().nth(60).map_or_else(|| shown.clone(), |(cut, _)| format!("{}…", &shown[..cut]))
}

/// What a write did to a literal. A catalog's key may have had none, or have none now.
pub fn change(before: &str, after: &str) -> String {
    let [before, after] =
        [before, after].map(|text| if text.is_empty() { MISSING.to_owned() } else { short(text.trim()) });
    format!("{before} -> {after}")
}

/// One line a value: its name, its literal and any edit, its type, its place, and what keeps an edit from showing.
///
/// `marks` are those that a running host gives, by id.
pub fn table(entries: impl Iterator<Item = Entry> + Clone, marks: &HashMap<String, Mark>) -> io::Result<()> {
    // Making each row twice takes less than keeping them all.
    let mut widths = [0; 3];
    for entry in entries.clone() {
        for (width, (text, _)) in widths.iter_mut().zip(cells(&entry)) {
            *width = text.width().max(*width);
        }
    }
    let mut out = io::BufWriter::new(anstream::stdout().lock());
    for entry in entries {
        for ((text, style), width) in cells(&entry).into_iter().zip(widths) {
            // Padding by `{:width$}` would count a Chinese letter as one column.
            write!(out, "{style}{text}{style:#}{}  ", " ".repeat(width - text.width()))?;
        }
        write!(out, "{QUIET}{}{QUIET:#}", printable(&entry.location()))?;
        match remark(&entry, marks.get(&entry.id.to_string())) {
            Some(remark) => writeln!(out, "  {NOTABLE}{remark}{NOTABLE:#}")?,
            None => writeln!(out)?,
        }
    }
    out.flush()
}

fn remark(entry: &Entry, mark: Option<&Mark>) -> Option<&'static str> {
    let Some(mark) = mark else { return entry.is_fixed.then_some("needs a rebuild") };
    match mark.effect.as_str() {
        _ if mark.bypassed => Some("bypassed"),
        "rebuild" => Some("needs a rebuild"),
        "restart" => Some("needs a restart"),
        "live" => mark.waiting.then_some("waits in some uses"),
        _ => mark.waiting.then_some("waits until its code next runs"),
    }
}

/// The name, the value and the type.
fn cells(entry: &Entry) -> [(String, Style); 3] {
    let literal = match entry.target.format {
        Format::Catalog if entry.target.literal.is_empty() => MISSING.to_owned(),
        Format::Catalog => spelled(entry, &entry.target.source),
        _ => short(&entry.target.literal),
    };
    let value = match &entry.state {
        State::Source => (literal, Style::new()),
        State::Edited if entry.is_unticked => {
            (format!("{literal} -> {} (unticked)", spelled(entry, &entry.value)), NOTABLE)
        }
        State::Edited => (format!("{literal} -> {}", spelled(entry, &entry.value)), GOOD),
        State::Conflict(conflict) => {
            (format!("{} -> {} (conflict)", short(&conflict.was), short(&conflict.tuned)), BAD)
        }
        State::Aside(aside) => (format!("{literal} ({} set aside)", short(&aside.tuned)), QUIET),
    };
    let ty = entry.target.types.first().map_or(entry.target.kind.name(), |ty| ty.name());
    [(printable(&entry.full_name()), STRONG), value, (ty.to_owned(), QUIET)]
}

/// Prints the document of `GET /api/values`, as it is when no program runs.
pub fn json(entries: impl Iterator<Item = Entry>) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    write!(out, r#"{{"values":["#)?;
    for (index, entry) in entries.enumerate() {
        write!(out, "{}{}", if index == 0 { "" } else { "," }, api::to_json(&Value::new(&entry)))?;
    }
    writeln!(out, "]}}")?;
    out.flush()
}

/// A pending edit in its source context, in the style of the compiler's messages.
pub fn in_context(entry: &Entry, context_lines: u32) -> String {
    let name = printable(&entry.full_name());
    let (level, title, label) = match &entry.state {
        State::Conflict(conflict) => (
            Level::WARNING.with_name("conflict"),
            format!("`{name}`: {}", printable(&conflict.reason)),
            short(&conflict.tuned),
        ),
        State::Aside(aside) => {
            (Level::INFO.with_name("set aside"), format!("`{name}`: {}", aside.reason), short(&aside.tuned))
        }
        _ => (Level::INFO.with_name("edit"), format!("`{name}`"), spelled(entry, &entry.value)),
    };
    let mut group = Group::with_title(level.primary_title(title));
    let path = printable(&entry.target.file);
    group = match &entry.place {
        Some(place) => {
            let (document, span) = (&place.file.document, &place.site().span);
            let first = entry.target.line.saturating_sub(context_lines).max(1);
            let (start, end) =
                (document.line_span(first).start, document.line_span(document.line_of(span.end) + context_lines).end);
            let annotation =
                AnnotationKind::Primary.span(span.start - start..span.end - start).label(format!("tuned to {label}"));
            group.element(
                Snippet::source(&document.text[start..end])
                    .line_start(first as usize)
                    .path(path)
                    .fold(false)
                    .annotation(annotation),
            )
        }
        None => {
            group.element(Origin::path(path).line(entry.target.line as usize).char_column(entry.target.column as usize))
        }
    };
    if let Some(conflict) = entry.state.conflict() {
        group = group
            .element(Level::NOTE.message(literals(conflict)))
            .element(Level::HELP.message(advice(entry, conflict)));
    }
    Renderer::styled().render(&[group])
}

fn literals(conflict: &Conflict) -> String {
    let now = conflict.now.as_deref().map_or_else(|| "not found".to_owned(), short);
    format!("was {}, now {now}, tuned to {}", short(&conflict.was), short(&conflict.tuned))
}

fn advice(entry: &Entry, conflict: &Conflict) -> String {
    if conflict.is_source_broken {
        return format!("{} is broken; fix it, and the edit is back in force", printable(&entry.target.file));
    }
    let id = entry.id;
    let reset = format!("`cargo tune reset {id}` drops it");
    match entry.state {
        _ if !conflict.forceable => format!("it is kept until {reset}"),
        _ if conflict.reason.starts_with(REJECTED) => {
            format!("set another value, or change the code and run `cargo tune apply --force`; {reset}")
        }
        State::Aside(_) => format!("`cargo tune accept {id}` brings it back, and {reset}"),
        _ => format!("`cargo tune accept {id}` goes on tuning here, `cargo tune apply --force` writes it, and {reset}"),
    }
}

/// The patch that `apply` would make.
pub fn diff(plan: &Plan) -> io::Result<()> {
    plan.texts().try_for_each(|(file, after)| file_diff(&file.name, &file.document.text, &after))
}

/// A unified diff that `git apply` accepts. On a terminal it is coloured and made safe to show.
pub fn file_diff(name: &str, before: &str, after: &str) -> io::Result<()> {
    let is_styled = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let diff = similar::TextDiff::from_lines(before, after);
    let text = diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string();
    if !is_styled && !io::stdout().is_terminal() {
        return io::stdout().write_all(text.as_bytes());
    }
    for (number, line) in text.lines().enumerate() {
        let style = match line.as_bytes().first() {
            _ if number < 2 => STRONG,
            Some(b'+') => GOOD,
            Some(b'-') => BAD,
            Some(b'@') => QUIET,
            _ => Style::new(),
        };
        writeln!(anstream::stdout(), "{style}{}{style:#}", printable(line))?;
    }
    Ok(())
}
