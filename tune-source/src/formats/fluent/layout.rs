//! Between a Fluent text in plain form, and its lines as they stand in a file.

use super::entries::{entries, parse};
use crate::formats::Old;

pub(super) const INDENT: &str = "    ";
/// Any other space, such as one that does not break, is text.
pub(super) const BLANKS: [char; 3] = [' ', '\r', '\n'];

/// A pattern as it is written, less its indent.
pub(super) fn plain_form(spelling: &str) -> String {
    let indent = common_indent(spelling.lines().skip(1));
    let mut lines = spelling.lines();
    let first = lines.next();
    let later = lines.map(|line| line.get(indent..).unwrap_or_default());
    first.into_iter().chain(later).skip_while(|line| is_blank(line)).collect::<Vec<_>>().join("\n")
}

/// What Fluent keeps of a text: not the blanks around it, nor an indent that all its lines have.
pub(super) fn as_kept(value: &str) -> String {
    let kept = plain_form(&format!("\n{}", value.trim_end_matches(BLANKS)));
    if kept.is_empty() { r#"{ "" }"#.to_owned() } else { kept }
}

/// Lays a text out like the old one, or else in the first usual way that keeps all of it.
pub(super) fn pattern(old: Old<'_>, value: &str) -> Result<String, String> {
    let value = as_kept(value);
    let starts_below = old.spelling.starts_with(['\r', '\n']);
    let has_lines = old.spelling.contains('\n');
    let old_indent = if has_lines { common_indent(old.spelling.lines().skip(1)) } else { INDENT.len() };
    // A text that was shown with another indent than it has must not change for that.
    let was_exact = old.spelling.is_empty() || has_indents_of(old.spelling, &plain_form(old.spelling), old.line_end);
    let try_out = |starts_below: bool, indent: usize| {
        let spelled = lay_out(&value, starts_below, indent, old.line_end);
        if read_back(&spelled)? == value && (!was_exact || has_indents_of(&spelled, &value, old.line_end)) {
            return Ok(spelled);
        }
        Err("it would lose spaces or a line end; write them as `{ \" \" }`".to_owned())
    };
    try_out(starts_below, old_indent)
        .or_else(|_| try_out(starts_below, INDENT.len()))
        .or_else(|_| try_out(true, INDENT.len()))
        .or_else(|_| try_out(false, INDENT.len()))
}

fn lay_out(value: &str, starts_below: bool, indent: usize, line_end: &str) -> String {
    let mut spelled = String::new();
    for (index, line) in value.split('\n').enumerate() {
        if index > 0 || starts_below {
            spelled += line_end;
            spelled += &" ".repeat(if line.is_empty() { 0 } else { indent });
        }
        spelled += line;
    }
    spelled
}

/// The plain form of what was spelled, if that is one whole pattern.
fn read_back(spelled: &str) -> Result<String, String> {
    let trial = format!("key = {spelled}");
    let found = entries(&trial).map_err(|fault| fault.reason)?;
    match (found.root.as_object(), found.skipped.into_iter().next()) {
        (_, Some(broken)) if broken.field == "key" => Err(broken.fault.reason),
        (Some([only]), None) if only.key == "key" && only.node.span.end == trial.len() => {
            Ok(only.node.as_str().unwrap_or_default().to_owned())
        }
        _ => Err("a line cannot start with `.`, `[`, `*` or `}`; write it as `{ \".\" }`".to_owned()),
    }
}

/// Whether Fluent indents the lines of `spelled` as `value` does. It surely does where the text starts below its key.
fn has_indents_of(spelled: &str, value: &str, line_end: &str) -> bool {
    let below = lay_out(value, true, INDENT.len(), line_end);
    if read_back(&below).is_err() || read_back(spelled).is_err() {
        return true;
    }
    parse(&format!("key = {spelled}")) == parse(&format!("key = {below}"))
}

fn is_blank(line: &str) -> bool {
    line.trim_matches(BLANKS).is_empty()
}

/// How many spaces all these lines start with.
fn common_indent<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let indents = lines.filter(|line| !is_blank(line)).map(|line| line.len() - line.trim_start_matches(' ').len());
    indents.min().unwrap_or(0)
}
