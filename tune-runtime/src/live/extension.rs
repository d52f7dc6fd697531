//! What the runtime adds to the agent: a host of its own, data files and text.

use tune_agent::board::Look;
use tune_agent::message::{Clues, Overlay, Reads, Supply, Up};
use tune_agent::{Extension, Hosting, Reload, lock};

use super::files;
use super::recent::recent;

/// The locations of the files that were saved while they were being compiled, and how many the host has heard of.
pub static OUTDATED: std::sync::Mutex<(Vec<&str>, usize)> = std::sync::Mutex::new((Vec::new(), 0));

pub struct Runtime;

#[cfg(target_family = "wasm")]
tune_agent::export_to_script!("__tune_runtime_", &Runtime);

impl Extension for Runtime {
    #[cfg(all(feature = "live", not(target_family = "wasm")))]
    fn find_host(&self, clues: &Clues, _: bool) -> Hosting {
        static WORKSPACE: std::sync::OnceLock<Option<tune_host::Workspace>> = std::sync::OnceLock::new();
        let Some(workspace) = WORKSPACE.get_or_init(|| tune_host::workspace_of(clues)) else {
            return Hosting::Unknown;
        };
        match tune_host::Host::embed(workspace.clone()) {
            Ok(Some(stream)) => Hosting::Here(stream),
            Ok(None) => Hosting::Claimed(workspace.root().to_owned()),
            Err(_) => Hosting::In(workspace.root().to_owned()),
        }
    }

    #[cfg(any(not(feature = "live"), target_family = "wasm"))]
    fn find_host(&self, clues: &Clues, is_starting: bool) -> Hosting {
        tune_agent::auto::CommandLine.find_host(clues, is_starting)
    }

    fn overlay(&self, overlays: Vec<Overlay>, is_whole: bool) -> Vec<Reload> {
        files::overlay(overlays, is_whole)
    }

    fn supply(&self, supply: Supply) {
        files::supply(supply);
    }

    fn look(&self, file: u32) {
        files::look_soon(file);
    }

    fn reload_saved(&self) {
        files::reload_saved();
    }

    fn vet(&self, file: u32, text: &str) -> Option<String> {
        let error = files::numbered(file)?.vet(text).err()?;
        let ((line, column), field) = (error.position().unwrap_or((1, 1)), error.field().unwrap_or("value"));
        Some(format!(
            "`{field}` at {}:{line}:{column}: the program refuses it: {}",
            error.file().display(),
            error.reason
        ))
    }

    fn look_at_files(&self, look: &mut Look) -> Reads {
        Reads { sites: Vec::new(), files: files::take_look(look), texts: recent().take_rendered_keys() }
    }

    fn news(&self, is_new_host: bool) -> Vec<Up> {
        let mut news = files::news(is_new_host);
        let uses = recent().take_uses(is_new_host);
        if !uses.is_empty() {
            news.push(Up::Rendered { uses });
        }
        let (locations, told) = &mut *lock(&OUTDATED);
        let untold = &locations[if is_new_host { 0 } else { *told }..];
        news.extend(untold.iter().map(|&location| Up::Outdated { location: location.to_owned() }));
        *told = locations.len();
        news
    }
}
