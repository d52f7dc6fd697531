//! Sends a program the files that are embedded in it, and each version that is saved.
//!
//! The source says which files those are. A program only picks among them, so it cannot have any other read.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tune_agent::lock;
use tune_agent::message::{Down, Supply};
use tune_source::manifest::Manifest;
use tune_source::rust::Tokens;
use tune_source::{Digest, Literal, data};

use crate::Workspace;
use crate::file_watch::FileWatch;
use crate::link::Link;

/// Paths by the names that `embed!` gives them.
type Named = BTreeMap<String, PathBuf>;

/// The supply ends when this is dropped.
pub struct Supplier {
    link: Arc<Link>,
    named: LazyCell<Named, Box<dyn FnOnce() -> Named>>,
    /// By their numbers in `watch`.
    followed: Arc<Mutex<Vec<Followed>>>,
    watch: FileWatch,
}

struct Followed {
    name: String,
    real: PathBuf,
    /// The digest of the text that the program has.
    sent: Option<String>,
}

impl Supplier {
    pub fn new(link: Arc<Link>, workspace: Workspace) -> Self {
        let followed: Arc<Mutex<Vec<Followed>>> = Arc::default();
        let (files, program) = (followed.clone(), link.clone());
        let watch = FileWatch::new(move |number| lock(&files)[number as usize].send_if_new(&program));
        Self { link, named: LazyCell::new(Box::new(move || embedded_files(&workspace))), followed, watch }
    }

    /// For a program that cannot wait to be sent a file when it loads it.
    pub fn follow_all(&mut self) {
        let names: Vec<String> = self.named.keys().cloned().collect();
        names.iter().for_each(|name| self.follow(name, None));
    }

    /// `held` is the digest of the text that the program has from a host.
    pub fn follow(&mut self, name: &str, held: Option<String>) {
        let mut followed = lock(&self.followed);
        if let Some(file) = followed.iter_mut().find(|file| file.name == name) {
            file.sent = held;
            return file.send_if_new(&self.link);
        }
        let Some((path, real)) = self.named.get(name).and_then(|path| Some((path, path.canonicalize().ok()?))) else {
            let path = name.split_once(':').map_or(name, |(_, path)| path);
            return self.link.say(&format!("{path} will not change: no `embed!` in the workspace names such a file"));
        };
        self.watch.watch(followed.len() as u32, path, &real);
        let mut file = Followed { name: name.to_owned(), real, sent: None };
        file.send_if_new(&self.link);
        followed.push(file);
    }

    /// Sends what was saved a moment ago, before any event has told of it.
    pub fn catch_up(&self) {
        lock(&self.followed).iter_mut().for_each(|file| file.send_if_new(&self.link));
    }

    pub fn supplies(&self, real: &Path) -> bool {
        lock(&self.followed).iter().any(|file| file.real == real)
    }
}

impl Followed {
    fn send_if_new(&mut self, link: &Link) {
        let length = self.real.metadata().map_or(0, |metadata| metadata.len());
        // An empty or absent file is in the middle of a save. The session tells of any other that cannot be read.
        if length == 0 || length > data::MAX_BYTES as u64 {
            return;
        }
        let Ok(text) = fs::read_to_string(&self.real) else { return };
        let digest = Some(Digest::of(&text).to_string());
        if self.sent != digest {
            self.sent = digest;
            let supply = Supply { name: self.name.clone(), real: self.real.display().to_string(), text };
            link.send(Down::Supply { supply });
        }
    }
}

/// The paths of the workspace's embedded files, by the names that `embed!` gives them.
pub fn embedded_files(workspace: &Workspace) -> Named {
    if let Some(pack) = workspace.pack() {
        return pack.embedded.iter().map(|(name, file)| (name.clone(), workspace.path_of(file))).collect();
    }
    embedded_by(workspace.walk().files)
}

/// Those that some Rust files embed.
pub fn embedded_by(files: impl IntoIterator<Item = PathBuf>) -> Named {
    let mut named = Named::new();
    for file in files {
        let Some(text) = fs::read_to_string(&file).ok().filter(|text| text.contains("embed!")) else { continue };
        let Some(Manifest { name: Some(package), folder, .. }) = file.ancestors().skip(1).find_map(Manifest::read)
        else {
            continue;
        };
        // Under `\\?\`, Windows takes neither `/` nor `..` for what it is.
        let folder = crate::paths::plain(&folder);
        for path in embedded_paths(&text) {
            named.insert(format!("{package}:{path}"), folder.join(path));
        }
    }
    named
}

fn embedded_paths(source: &str) -> Vec<String> {
    let Ok(tokens) = Tokens::new(source) else { return Vec::new() };
    let calls = tokens.all.windows(4).filter(|call| call[0].text == "embed" && call[1].text == "!");
    calls.filter_map(|call| Literal::parse(call[3].text).ok()).map(|literal| literal.value).collect()
}
