//! Builds a game, and plays it one frame at a time.

use std::collections::BTreeMap;
use std::env;

use serde_json::{Value, json};
use tune_tests::{Game, Project, checkout, eventually};

/// Bevy 0.20 asks for a newer Rust than it needs.
pub const ANY_RUST: &str = "--ignore-rust-version";

/// With the plugin, the game is live only if `rest` gives the runtime its agent. That is the end of its manifest.
pub fn project(game: &str, has_plugin: bool, rest: &str) -> Project {
    let version = env::var("TUNE_TESTED_BEVY").unwrap_or("0.19".to_owned());
    let features = r#"["std", "bevy_asset", "bevy_scene", "bevy_state", "keyboard", "multi_threaded"]"#;
    let mut dependencies =
        format!("bevy = {{ version = {version:?}, default-features = false, features = {features} }}\n");
    if has_plugin {
        let (path, feature) = (checkout().join("tune-bevy"), format!("bevy-{}", version.replace('.', "-")));
        dependencies +=
            &format!("tune-bevy = {{ path = {path:?}, default-features = false, features = [{feature:?}] }}\n");
    }
    let mut game = game.to_owned();
    if version != "0.19" {
        for ty in ["Brick", "Hen", "Hero"] {
            game = ["Add", "Remove"]
                .iter()
                .fold(game, |all, it| all.replace(&format!("{it}, {ty}>"), &format!("{it}<{ty}>>")));
        }
    }
    let project = Project::new(&game);
    project.write("src/game/console.rs", include_str!("../games/console.rs"));
    project.write("Cargo.lock", include_str!("../../Cargo.lock"));
    project.depend_on(&(dependencies + rest));
    project
}

/// By its tag, each thing's entity and what it is like.
type World = BTreeMap<String, (String, String)>;

pub struct Play {
    pub game: Game,
    world: World,
}

impl Play {
    pub fn start(project: &Project, arguments: &[&str]) -> Self {
        let game = Game::start(project.tune_command(arguments).arg(ANY_RUST));
        Self { world: read(&game.first), game }
    }

    pub fn thing(&self, tag: &str) -> &str {
        &self.world[tag].1
    }

    /// Runs a frame. Gives what came (`+`), went (`-`), was replaced (`!`) or has changed.
    pub fn changes(&mut self, order: &str) -> String {
        let old = std::mem::replace(&mut self.world, read(&self.game.ask(order)));
        let gone = old.keys().filter(|tag| !self.world.contains_key(*tag)).map(|tag| format!("-{tag}"));
        let others = self.world.iter().filter_map(|(tag, (entity, state))| match old.get(tag) {
            None => Some(format!("+{tag} {state}")),
            Some((old_entity, _)) if old_entity != entity => Some(format!("!{tag} {state}")),
            Some((_, old_state)) => (old_state != state).then(|| format!("{tag} {state}")),
        });
        gone.chain(others).map(|change| change.trim().to_owned()).collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub fn frame(&mut self, order: &str, changes: &str) {
        assert_eq!(self.changes(order), changes, "after `{order}`");
    }

    /// The next frames follow the edit, and nothing happens in the one after. A system that a busy machine has slowed
    /// down waits for the end of the drag.
    #[track_caller]
    pub fn edit(&mut self, name: &str, value: &str, changes: &str) {
        self.set(name, value);
        let mut seen = self.changes("");
        if seen != changes {
            seen = [seen, self.changes("rest")].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ");
        }
        assert_eq!(seen, changes, "after `{name}` was set to {value}");
        self.frame("", "");
    }

    /// `name` is a value's own, or the function that it is in, a colon, and its literal.
    #[track_caller]
    pub fn value(&mut self, name: &str) -> Value {
        let is_it = |value: &&Value| {
            let text = |field: &str| value[field].as_str().unwrap();
            text("name") == name || format!("{}:{}", text("scope"), text("literal")) == name
        };
        let values = self.game.api().values();
        let found: Vec<&Value> = values.iter().filter(is_it).collect();
        assert_eq!(found.len(), 1, "`{name}` names {found:#?}");
        found[0].clone()
    }

    #[track_caller]
    pub fn set(&mut self, name: &str, value: &str) {
        let id = self.value(name)["id"].as_str().unwrap().to_owned();
        self.game.api().post("/api/values", json!({ "set": { id: value } })).expect(200);
    }

    pub fn order(&mut self, order: &str, number: impl Into<Option<f64>>) {
        self.game.api().post("/api/game", json!({ "order": order, "number": number.into() })).expect(200);
    }

    pub fn status(&mut self) -> Value {
        // The host has heard all that the game has said once it has listed the values.
        self.game.api().values();
        self.game.api().events().receive().data["status"].clone()
    }

    #[track_caller]
    pub fn set_up(&mut self, name: &str) -> Value {
        let set_ups = self.status()["games"][0]["setUps"].clone();
        let found = set_ups.as_array().unwrap().iter().find(|set_up| set_up["name"] == name);
        found.unwrap_or_else(|| panic!("`{name}` is not in {set_ups:#}")).clone()
    }

    #[track_caller]
    pub fn comes_to_be_live(&mut self, name: &str) {
        let effect_after_a_frame = || {
            self.frame("", "");
            self.value(name)["effect"].clone()
        };
        eventually(effect_after_a_frame, "live");
    }
}

fn read(line: &str) -> World {
    let things = line.split(';').map(|thing| thing.splitn(3, '|').map(str::to_owned).collect::<Vec<_>>());
    let mut world = World::new();
    for [tag, entity, state] in things.map(|thing| <[String; 3]>::try_from(thing).unwrap()) {
        assert!(world.insert(tag.clone(), (entity, state)).is_none(), "there are two of `{tag}` in {line}");
    }
    world
}
