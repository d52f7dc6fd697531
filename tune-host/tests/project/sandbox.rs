//! A throwaway workspace.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tune_host::project::{Applied, Selection};
use tune_host::store::{List, Listed};
use tune_host::{Project, Workspace};
use tune_source::{Position, Site};

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("Cargo.toml", "[workspace]\n");
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Says whether git succeeded.
    #[must_use]
    pub fn git(&self, words: &[&str]) -> bool {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "core.autocrlf=false"]);
        git.args(words).current_dir(self.path("")).output().unwrap().status.success()
    }

    /// Lists the numbers of these files as an `--auto` build does.
    pub fn list_as_auto(&self, names: &[&str]) {
        let mut project = self.open();
        let mut listed = Listed::default();
        for &name in names {
            let file = project.adopt(&project.workspace().path_of(name)).unwrap();
            let ids = file.places().filter(|place| is_tunable(place.site())).map(|place| place.id());
            listed.0.insert(name.to_owned(), ids.collect());
        }
        let lock = project.lock().unwrap();
        listed.save(&lock, &project.workspace().store_folder(), List::Live).unwrap();
    }

    /// The project as a new process would see it.
    pub fn open(&self) -> Project {
        Project::open(Workspace::new(self.0.path()).unwrap())
    }

    pub fn set(&self, name: &str, value: &str) {
        let mut project = self.open();
        let entry = Project::find(name, project.entries()).unwrap();
        project.set(&[(entry.id, value.to_owned())], None).unwrap();
    }

    pub fn apply(&self) -> Applied {
        let applied = self.open().apply(&Selection::default()).unwrap();
        assert_eq!(applied.failures, []);
        applied
    }

    /// `name=value` for each pending edit.
    pub fn pending(&self) -> Vec<String> {
        self.open().pending().iter().map(|entry| format!("{}={}", entry.target.name, entry.value)).collect()
    }
}

/// Whether a site is a number that `--auto` would take.
pub fn is_tunable(site: &Site) -> bool {
    site.literal.as_ref().is_ok_and(|literal| literal.kind.is_number())
        && matches!(site.position, Position::Free | Position::Constant)
        && !site.is_unsafe
}
