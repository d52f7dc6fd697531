//! Adds the runtime to a manifest, and takes exactly those bytes out again.
//!
//! The parser's spans become patches. Printing its document would change line ends and the order of dotted keys.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};
use cargo_metadata::Package;
use toml_edit::{Document, Item, Table, Value};
use tune_host::project::FileChange;
use tune_source::patch::Patch;

use crate::survey::{Survey, runtime_dependencies};

const RUNTIME: &str = "tune-runtime";
/// Ends each line that `wrap` adds, so that `strip` removes no dependency of the user's own.
const MARK: &str = " # added by `cargo tune wrap`";

pub fn add(survey: &Survey, package: &Package, has_host: bool) -> Result<FileChange> {
    let mut change = unchanged(survey, package)?;
    let text = change.before.as_str();
    let manifest = Document::parse(text).with_context(|| format!("cannot read {}", change.name))?;
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let source = source_of(survey, package);
    let requirement = match source.strip_prefix("version = ") {
        Some(version) if has_host => version.to_owned(),
        _ if has_host => format!("{{ {source} }}"),
        _ => format!(r#"{{ {source}, default-features = false, features = ["agent", "tunable"] }}"#),
    };
    let line = format!("{RUNTIME} = {requirement}{MARK}");
    // Each new line brings the line end before it, which also suits a file that lacks the last one.
    let (offset, text) = match (manifest.get("dependencies"), header(&manifest)) {
        (_, Some(header)) => (header.end, format!("{end}{line}")),
        (Some(item), None) if item.as_table().is_none_or(Table::is_dotted) => {
            bail!("{} has no `[dependencies]` header to add `{RUNTIME}` under; add it yourself", change.name)
        }
        _ => (text.trim_end_matches(['\r', '\n']).len(), format!("{end}{end}[dependencies]{MARK}{end}{line}")),
    };
    change.patches.push(Patch { span: offset..offset, text });
    Ok(change)
}

/// `None` unless `wrap` added the dependency.
pub fn remove(survey: &Survey, package: &Package) -> Result<Option<FileChange>> {
    let mut change = unchanged(survey, package)?;
    let text = change.before.as_str();
    let manifest = Document::parse(text).with_context(|| format!("cannot read {}", change.name))?;
    let Some(table) = manifest.get("dependencies").and_then(Item::as_table) else { return Ok(None) };
    let entry = table.get_key_value(RUNTIME).and_then(|(key, value)| key.span().zip(value.span()));
    let Some((key, value)) = entry.filter(|(_, value)| text[value.end..].starts_with(MARK)) else { return Ok(None) };
    let line_end_before = |offset: usize| {
        let above = text[..offset].trim_end_matches([' ', '\t']);
        above.strip_suffix('\n').map_or(offset, |rest| rest.strip_suffix('\r').unwrap_or(rest).len())
    };
    let mut span = line_end_before(key.start)..value.end + MARK.len();
    if let Some(header) = header(&manifest).filter(|header| text[header.clone()].ends_with(MARK)) {
        if header.end == span.start && table.iter().filter(|(_, item)| item.is_value()).count() == 1 {
            span.start = line_end_before(line_end_before(header.start));
        } else {
            // The table holds more by now, so only its mark goes.
            change.patches.push(Patch { span: header.end - MARK.len()..header.end, text: String::new() });
        }
    }
    change.patches.push(Patch { span, text: String::new() });
    Ok(Some(change))
}

/// From the `[` of `[dependencies]` to the end of its line.
fn header(manifest: &Document<&str>) -> Option<Range<usize>> {
    let table = manifest.get("dependencies")?.as_table().filter(|table| !table.is_implicit() && !table.is_dotted())?;
    let start = table.span()?.start;
    Some(start..start + manifest.raw()[start..].lines().next()?.len())
}

fn unchanged(survey: &Survey, package: &Package) -> Result<FileChange> {
    let path = package.manifest_path.as_std_path();
    let before = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(FileChange { name: survey.workspace.name_of(path).into(), before, patches: Vec::new() })
}

/// The keys for the runtime that the workspace uses already, or else the one that belongs with this program.
fn source_of(survey: &Survey, package: &Package) -> String {
    let quoted = |text: &str| Value::from(text).to_string();
    let (path, source, version) = match survey.metadata.packages.iter().flat_map(runtime_dependencies).next() {
        Some(used) => (
            used.path.clone().map(Into::into),
            used.source.as_ref().map(|source| source.repr.clone()),
            used.req.to_string(),
        ),
        None => {
            let beside = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("tune-runtime");
            (tune_host::paths::resolved(&beside).ok(), installed_source(), env!("CARGO_PKG_VERSION").to_owned())
        }
    };
    if let Some(url) = source.as_deref().and_then(|source| source.strip_prefix("git+")?.split('#').next()) {
        let (url, reference) = url.split_once('?').unwrap_or((url, ""));
        let reference = reference.split_once('=').map(|(key, value)| format!(", {key} = {}", quoted(value)));
        return format!("git = {}{}", quoted(url), reference.unwrap_or_default());
    }
    let Some(path) = path else { return format!("version = {}", quoted(version.trim_start_matches('^'))) };
    // A path inside the workspace stays right in other people's checkouts.
    let folder = package.manifest_path.parent().filter(|_| path.starts_with(&survey.metadata.workspace_root));
    let relative = folder.and_then(|folder| tune_host::Workspace::new(folder.as_std_path()).ok());
    let path = relative.map_or_else(|| path.display().to_string(), |folder| folder.name_of(&path));
    format!("path = {}", quoted(&path))
}

/// Where `cargo install` took this program from, such as `git+https://…#commit`.
fn installed_source() -> Option<String> {
    let list = std::fs::read_to_string(std::env::current_exe().ok()?.parent()?.with_file_name(".crates.toml")).ok()?;
    let list = Document::parse(list).ok()?;
    let (entry, _) = list.get("v1")?.as_table()?.iter().find(|(entry, _)| entry.starts_with("cargo-tune "))?;
    Some(entry.split_once('(')?.1.strip_suffix(')')?.to_owned())
}
