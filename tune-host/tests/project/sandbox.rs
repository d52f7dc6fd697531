//! A throwaway workspace.

use std::fs;
use std::path::PathBuf;

use tune_host::project::{Applied, Selection};
use tune_host::{Project, Workspace};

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
