//! Takes seeded random steps through a host. After each, the list must show what the program reads,
//! no row may have lost its untick, Apply must write the ticked diff, and undo must give back all that was.
//!
//! `TUNE_MODEL_SEEDS=0..50` runs other seeds.

mod listing;
mod source;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use fastrand::Rng;
use listing::{Listing, VALUES};
use serde_json::{Value, json};
use source::{DATA, FILES};
use tune_tests::{Api, GAME, Game, Outcome, Project, eventually};

const STEPS: usize = 120;

struct World {
    project: Project,
    executable: PathBuf,
    game: Game,
    api: Api,
    random: Rng,
    /// The file that is broken, with the text that mends it.
    broken: Option<(&'static str, String)>,
    /// The rows that the user holds back.
    unticked: BTreeSet<usize>,
    branch: usize,
}

#[test]
fn the_list_shows_what_the_program_has_and_apply_writes_what_it_shows() {
    let seeds = std::env::var("TUNE_MODEL_SEEDS").unwrap_or("4..7".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        let mut world = World::new(seed);
        for _ in 0..STEPS {
            world.step();
        }
    }
}

impl World {
    fn new(seed: u64) -> Self {
        let project = source::project();
        let executable = project.build();
        git(&project, &["init", "--quiet", "--initial-branch=side0"]);
        git(&project, &["add", GAME, DATA]);
        git(&project, &["commit", "--quiet", "--message=first"]);
        git(&project, &["branch", "side1"]);
        let mut game = project.launch(&executable);
        let (api, random) = (game.api(), Rng::with_seed(seed));
        Self { project, executable, game, api, random, broken: None, unticked: BTreeSet::new(), branch: 0 }
    }

    fn step(&mut self) {
        let before = self.list();
        let is_whole = self.broken.is_none();
        let value = self.random.choice(&before.0).unwrap().clone();
        match self.random.usize(..26) {
            0..=6 => self.set(&before, &value),
            7..=9 => self.tick(&before, &value),
            10..=11 => self.bypass(&value),
            12 => self.compare(),
            13 => {
                let direction = if self.random.bool() { "undo" } else { "redo" };
                self.call(direction, json!({}));
                self.unticked = self.list().unticked_rows();
            }
            14 => self.undoable(&before, "reset", json!({"ids": [value["id"]]})),
            15 => self.preset(&before),
            16 => {
                let is_out = |value: &&Value| value["conflict"]["forceable"] == true || value["aside"].is_object();
                for value in before.0.iter().filter(is_out) {
                    self.call("accept", json!({"ids": [value["id"]]}));
                }
            }
            17 if is_whole => self.change_source(source::paste),
            18 if is_whole => self.change_source(source::rename),
            19 if is_whole => self.change_source(source::retype),
            20 if is_whole => self.switch_branch(),
            21 if is_whole => self.break_a_file(),
            22 if is_whole => self.restart(),
            23..=24 => self.apply(&before),
            _ => self.mend(),
        }
        self.check();
    }

    fn list(&self) -> Listing {
        self.api.post("/api/sync", json!({})).expect(200);
        Listing(self.api.values())
    }

    /// Says whether the host took it. It may refuse a value of a broken file, or of a literal that is gone.
    fn call(&self, path: &str, body: Value) -> bool {
        let reply = self.api.post(&format!("/api/{path}"), body.clone());
        println!("{path} {body}: {}", if reply.status == 200 { "done" } else { &reply.text });
        assert!([200, 400].contains(&reply.status) || path == "presets/load", "{}", reply.text);
        reply.status == 200
    }

    fn check(&mut self) {
        eventually(|| self.differences(false), Vec::<String>::new());
        let now = self.list();
        // An untick lasts exactly as long as its row has an edit.
        self.unticked.retain(|&row| now.has_edit_on(row));
        for row in now.doubled_rows() {
            self.unticked.remove(&row);
            self.unticked.extend(now.unticked_rows().take(&row));
        }
        assert_eq!(now.unticked_rows(), self.unticked, "{now}");
        now.assert_rows_are_whole();
    }

    fn differences(&mut self, is_comparing: bool) -> Vec<String> {
        if is_comparing {
            self.api.post("/api/compare", json!({"on": true})).expect(200);
        }
        let printed: Vec<f32> = self.game.show().split(' ').map(|number| number.parse().unwrap()).collect();
        assert_eq!(printed.len(), VALUES);
        self.list().differences_from(&printed, is_comparing)
    }

    /// Makes a call, and sometimes takes it back and repeats it.
    fn undoable(&mut self, before: &Listing, path: &str, body: Value) {
        self.call(path, body);
        let after = self.list();
        if before.state() != after.state() && self.random.bool() {
            self.call("undo", json!({}));
            assert_eq!(self.list().state(), before.state());
            self.call("redo", json!({}));
            assert_eq!(self.list().state(), after.state());
        }
    }

    fn set(&mut self, before: &Listing, value: &Value) {
        let number = listing::number_for(value, &mut self.random);
        if self.random.usize(..4) > 0 || value["state"] == "conflict" || value["aside"].is_object() {
            return self.undoable(before, "values", json!({"set": {value["id"].as_str().unwrap(): number}}));
        }
        // A drag through the source's value.
        let gesture = self.random.u64(..).to_string();
        for step in [value["source"].clone(), json!(number)] {
            self.call("values", json!({"set": {value["id"].as_str().unwrap(): step}, "gesture": gesture}));
        }
    }

    fn tick(&mut self, before: &Listing, value: &Value) {
        if value["state"] != "edited" {
            return;
        }
        let on = value["unticked"] == true;
        if self.random.usize(..4) > 0 {
            self.undoable(before, "tick", json!({"ids": [value["id"]], "on": on}));
        } else {
            println!("tick {} from the command line: {on}", value["id"]);
            self.project.tune(&[if on { "tick" } else { "untick" }, value["id"].as_str().unwrap()]).exits(0);
        }
        if on {
            self.unticked.remove(&listing::row_of(value));
        } else {
            self.unticked.insert(listing::row_of(value));
        }
    }

    fn bypass(&mut self, value: &Value) {
        let on = value["bypassed"] != true;
        self.call("bypass", json!({"ids": [value["id"]], "on": on}));
        if value["state"] == "edited" {
            assert_eq!(self.api.value(value["id"].as_str().unwrap())["bypassed"] == true, on);
        }
    }

    fn compare(&mut self) {
        println!("compare");
        eventually(|| self.differences(true), Vec::<String>::new());
        self.call("compare", json!({"on": false}));
    }

    fn preset(&mut self, before: &Listing) {
        let name = json!({"name": format!("set{}", self.random.usize(..2))});
        if self.random.bool() {
            self.call("presets/save", name);
        } else {
            self.undoable(before, "presets/load", name);
        }
    }

    fn change_source(&mut self, change: fn(&str, &mut Rng) -> String) {
        let text = change(&self.project.source(), &mut self.random);
        println!("save:\n{}", &text[text.find("pub fn show").unwrap()..]);
        self.project.write_by_rename(GAME, text);
    }

    fn switch_branch(&mut self) {
        self.branch = 1 - self.branch;
        println!("switch to side{}", self.branch);
        git(&self.project, &["commit", "--quiet", "--all", "--allow-empty", "--message=more"]);
        git(&self.project, &["switch", "--quiet", &format!("side{}", self.branch)]);
    }

    fn break_a_file(&mut self) {
        let file = self.random.choice(FILES).unwrap();
        let text = self.project.read(file);
        println!("break {file}");
        self.project.write_by_rename(file, source::broken(file, &text));
        self.broken = Some((file, text));
    }

    fn mend(&mut self) {
        if let Some((file, text)) = self.broken.take() {
            println!("mend {file}");
            self.project.write_by_rename(file, text);
        }
    }

    fn restart(&mut self) {
        println!("restart");
        let before = self.list().edits();
        self.project.build();
        self.game.tell("quit");
        self.game.comes_to_an_end();
        self.game = self.project.launch(&self.executable);
        self.api = self.game.api();
        assert_eq!(self.list().edits(), before);
    }

    fn apply(&mut self, before: &Listing) {
        let mut expected = FILES.map(|file| self.project.read(file));
        let diff = self.api.get("/api/diff").expect(200);
        let mut ids = BTreeSet::new();
        for hunk in diff["hunks"].as_array().unwrap() {
            ids.extend(hunk["ids"].as_array().unwrap().iter().map(Value::to_string));
            // A broken data file is listed as it last loaded, and takes no edit until it is mended.
            if self.broken.as_ref().is_none_or(|(file, _)| hunk["file"] != *file) {
                let text = &mut expected[FILES.iter().position(|file| hunk["file"] == *file).unwrap()];
                *text = source::patched(text, hunk);
            }
        }
        let is_ticked = |value: &&Value| value["state"] == "edited" && value["unticked"] != true;
        assert_eq!(ids, before.0.iter().filter(is_ticked).map(|value| value["id"].to_string()).collect(), "{before}");
        if self.broken.is_some() || self.random.bool() {
            println!("apply: {}", self.api.post("/api/apply", json!({})).text);
        } else {
            println!("apply from the command line");
            let has_conflict = before.0.iter().any(|value| value["state"] == "conflict" && value["unticked"] != true);
            self.project.tune(&["apply"]).exits(if has_conflict { 3 } else { 0 });
        }
        assert_eq!(FILES.map(|file| self.project.read(file)), expected);
        assert_eq!(self.list().values_in_force(), before.values_in_force());
    }
}

fn git(project: &Project, words: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "core.autocrlf=false"]);
    Outcome::of(git.args(words).current_dir(project.root())).exits(0);
}
