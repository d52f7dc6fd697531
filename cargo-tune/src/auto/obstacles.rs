//! Says why a value outside any constant cannot be live.

use std::collections::HashSet;

use tune_source::names::Refusal;
use tune_source::{Kind, Position, Site};

use super::scenes::{Part, Scenes};
use crate::survey::{BEHIND_REFERENCE, File, MAX_ELEMENTS, Outline};

/// Whether a site is a number, a bool, a string or a name that is neither wrapped by hand, nor part of a constant or a
/// test. The message of a log, a panic or an `expect` is no setting, and nor is a string with nothing to read in it.
pub fn is_bare_value(file: &File, site: &Site) -> bool {
    let Ok(literal) = &site.literal else { return false };
    let is_value = match literal.kind {
        Kind::Char => false,
        Kind::String if site.position == Position::Template => has_words(&literal.value),
        Kind::String => !literal.value.is_empty() && !file.outline.is_message(site.span.start),
        _ => true,
    };
    is_value
        && site.wrapper.is_none()
        && !matches!(site.position, Position::Constant | Position::Test | Position::Shader)
}

/// Whether a format string has a letter outside its braces.
fn has_words(template: &str) -> bool {
    let mut outside = template.split('}').map(|part| part.split('{').next().unwrap_or_default());
    outside.any(|text| text.contains(char::is_alphabetic))
}

/// `macros` are those in whose arguments literals can be live.
pub fn of_site(outline: &Outline, site: &Site, macros: &HashSet<String>, scenes: &Scenes) -> Option<String> {
    if is_in_long_array(outline, site) {
        return Some(format!("it is in an array of over {MAX_ELEMENTS} values"));
    }
    if let Some(place) = own_obstacle(outline, site) {
        return Some(format!("it is {place}"));
    }
    match scenes.part_at(site.span.start) {
        Some(Part::Entry) => Some("it stands directly in a scene; put it in a field, or in `template_value(…)`".into()),
        Some(Part::Value) => None,
        None if site.position == Position::Macro => macro_obstacle(outline, site, macros),
        None => None,
    }
}

/// `None` for a name that nobody would expect a control for.
pub fn of_name(refusal: Refusal) -> Option<&'static str> {
    match refusal {
        Refusal::NoSetting => None,
        Refusal::Unknown => Some("its declaration was not found, as when a macro makes it; write its value out"),
        Refusal::ForeignConstant => Some("it is a dependency's constant; write its value out in its place"),
        Refusal::ImportedAlone => Some("it is imported by its own name; write its enum's name before it"),
        Refusal::Alone => Some("its enum has no other variant without fields"),
    }
}

/// Unsafe code may rely on its numbers. Those of an assertion, or of a macro's own grammar, are no settings.
pub fn is_worth_a_rebuild(file: &File, site: &Site) -> bool {
    let is_argument = || {
        let around = file.outline.macro_values.get(&site.span.end);
        around.is_some_and(|names| !names.iter().any(|name| name.contains("assert") || name == "dbg"))
    };
    let can_be_compiled_in = match site.position {
        // The mirror keeps every line where it is.
        Position::Template => !file.document.spelling(site).contains('\n'),
        _ if !is_scalar(site) => false,
        Position::Macro => is_argument(),
        _ => true,
    };
    can_be_compiled_in && !site.is_unsafe && !is_in_long_array(&file.outline, site)
}

pub fn is_scalar(site: &Site) -> bool {
    site.literal.as_ref().is_ok_and(|literal| literal.kind.is_number() || literal.kind == Kind::Bool)
}

fn is_in_long_array(outline: &Outline, site: &Site) -> bool {
    outline.long_arrays.iter().any(|array| array.contains(&site.span.start))
}

fn own_obstacle(outline: &Outline, site: &Site) -> Option<&'static str> {
    match site.position {
        Position::CompileTime => Some("in a `static mut`, a `const fn` or a `const` block"),
        Position::Pattern | Position::Length => Some("in a pattern or a length"),
        Position::Template if !site.is_unsafe => Some("a format string of several lines; write its line ends as `\\n`"),
        Position::Promoted => Some(BEHIND_REFERENCE),
        _ if outline.promoted.contains(&site.span.end) => Some(BEHIND_REFERENCE),
        _ if site.literal.as_ref().is_ok_and(|literal| literal.value.contains('\0')) => {
            Some("a string with a NUL in it, which other code may rely on")
        }
        _ => site.is_unsafe.then_some("in unsafe code"),
    }
}

fn macro_obstacle(outline: &Outline, site: &Site, macros: &HashSet<String>) -> Option<String> {
    let is_in_constant = outline.constant_at(site.span.start).is_some_and(|index| !outline.constants[index].is_static);
    let Some(around) = outline.macro_values.get(&site.span.end).filter(|_| !is_in_constant) else {
        return Some("it is in a macro, at a place that may need a true literal".to_owned());
    };
    let name = around.iter().find(|&name| !macros.contains(name))?;
    Some(format!("it is in `{name}!`, which may tell a literal from other values; give it a `let` before the call"))
}
