//! Adds the runtime to a manifest, and takes exactly those bytes out again.

use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::Package;
use tune_host::project::FileChange;
use tune_source::patch::Patch;

use crate::survey::{Survey, runtime_dependencies};

/// Ends each line that `wrap` adds, so that `strip` removes no dependency of the user's own.
const MARK: &str = " # added by `cargo tune wrap`";

pub fn add(survey: &Survey, package: &Package) -> Result<FileChange> {
    let mut change = unchanged(survey, package)?;
    let text = &change.before;
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let line = format!("tune-runtime = {}{MARK}", requirement(survey, package));
    let header = lines(text).find(|(_, line)| line.split('#').next().is_some_and(|it| it.trim() == "[dependencies]"));
    // Each new line brings the line end before it, which also suits a file that lacks the last one.
    let (offset, text) = match header {
        Some((start, header)) => (start + header.len(), format!("{end}{line}")),
        None => (text.trim_end_matches(['\r', '\n']).len(), format!("{end}{end}[dependencies]{MARK}{end}{line}")),
    };
    change.patches.push(Patch { span: offset..offset, text });
    Ok(change)
}

/// `None` unless `wrap` added the dependency.
pub fn remove(survey: &Survey, package: &Package) -> Result<Option<FileChange>> {
    let mut change = unchanged(survey, package)?;
    let text = &change.before;
    let line_end_before = |offset: usize| {
        text[..offset].strip_suffix('\n').map_or(offset, |rest| rest.strip_suffix('\r').unwrap_or(rest).len())
    };
    let marked: Vec<(usize, &str)> = lines(text).filter(|(_, line)| line.ends_with(MARK)).collect();
    let Some(&(start, line)) = marked.iter().find(|(_, line)| line.starts_with("tune-runtime")) else {
        return Ok(None);
    };
    let mut span = line_end_before(start)..start + line.len();
    if let Some(&(header, line)) = marked.iter().find(|(_, line)| line.starts_with('[')) {
        let rest = text[span.end..].trim_start();
        if header + line.len() == span.start && (rest.is_empty() || rest.starts_with('[')) {
            span.start = line_end_before(line_end_before(header));
        } else {
            // The table holds more by now, so only its mark goes.
            let end = header + line.len();
            change.patches.push(Patch { span: end - MARK.len()..end, text: String::new() });
        }
    }
    change.patches.push(Patch { span, text: String::new() });
    Ok(Some(change))
}

fn unchanged(survey: &Survey, package: &Package) -> Result<FileChange> {
    let path = package.manifest_path.as_std_path();
    let before = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(FileChange { name: survey.workspace.name_of(path).into(), before, patches: Vec::new() })
}

/// Each line's offset, and its text without the line end.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines().map(|line| (line.as_ptr().addr() - text.as_ptr().addr(), line))
}

/// The runtime that the workspace uses already, or else the one that belongs with this program.
fn requirement(survey: &Survey, package: &Package) -> String {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let (path, source, version) = match survey.metadata.packages.iter().flat_map(runtime_dependencies).next() {
        Some(used) => (
            used.path.clone().map(Into::into),
            used.source.as_ref().map(|source| source.repr.clone()),
            used.req.to_string(),
        ),
        None => {
            let beside = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("tune-runtime");
            (Some(beside).filter(|path| path.is_dir()), installed_source(), env!("CARGO_PKG_VERSION").to_owned())
        }
    };
    if let Some(url) = source.as_deref().and_then(|source| source.strip_prefix("git+")?.split('#').next()) {
        let (url, reference) = url.split_once('?').unwrap_or((url, ""));
        let reference = reference.split_once('=').map(|(key, value)| format!(", {key} = {}", quoted(value)));
        return format!("{{ git = {}{} }}", quoted(url), reference.unwrap_or_default());
    }
    let Some(path) = path else { return quoted(version.trim_start_matches('^')) };
    // A path inside the workspace stays right in other people's checkouts.
    let folder = package.manifest_path.parent().filter(|_| path.starts_with(survey.workspace.root()));
    let relative = folder.and_then(|folder| tune_host::Workspace::new(folder.as_std_path()).ok());
    let path = relative.map_or_else(|| path.display().to_string(), |folder| folder.name_of(&path));
    format!("{{ path = {} }}", quoted(&path))
}

/// Where `cargo install` took this program from, such as `git+https://…#commit`.
fn installed_source() -> Option<String> {
    let list = std::fs::read_to_string(std::env::current_exe().ok()?.parent()?.with_file_name(".crates.toml")).ok()?;
    let entry = list.lines().find_map(|line| line.strip_prefix("\"cargo-tune "))?;
    Some(entry.split_once('(')?.1.split_once(")\"")?.0.to_owned())
}
