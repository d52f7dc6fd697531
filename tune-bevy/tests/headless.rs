//! Real games with no window, tuned through `cargo tune`.

use std::fs;

use tune_tests::{Game, Project, checkout, eventually};

/// It does not depend on the runtime itself.
fn project(game: &str) -> Project {
    let project = Project::new(game);
    project.write("Cargo.lock", include_str!("../Cargo.lock"));
    project.depend_on(&format!(
        r#"tune-bevy = {{ path = {:?} }}
bevy_app = {{ version = "0.19", default-features = false }}
bevy_ecs = {{ version = "0.19", default-features = false, features = ["async_executor", "multi_threaded"] }}
bevy_state = {{ version = "0.19", default-features = false, features = ["bevy_app"] }}

# Optimising Bevy takes minutes, and could only remove more.
[profile.release]
opt-level = 0
"#,
        checkout().join("tune-bevy")
    ));
    project
}

struct Arena {
    game: Game,
    things: Vec<String>,
}

impl Arena {
    /// Runs a frame. Asserts what happened in it, and which things came (`+`) and went (`-`).
    #[track_caller]
    fn frame(&mut self, order: &str, news: &str, changes: &str) {
        for change in changes.split_whitespace() {
            match change.split_at(1) {
                ("+", thing) => self.things.push(thing.to_owned()),
                (_, thing) => _ = self.things.remove(self.things.iter().position(|it| it == thing).expect(thing)),
            }
        }
        self.things.sort();
        let shown = self.game.ask(order);
        let (shown_news, things) = shown.split_once('|').unwrap();
        assert_eq!((shown_news, sorted(things)), (news, self.things.clone()));
    }

    /// The next frame follows the edit, and nothing happens in the one after.
    #[track_caller]
    fn edit(&mut self, name: &str, value: &str, news: &str, changes: &str) {
        self.game.set(name, value);
        self.frame("", news, changes);
        self.frame("", "", "");
    }
}

fn sorted(words: &str) -> Vec<String> {
    let mut words: Vec<String> = words.split_whitespace().map(str::to_owned).collect();
    words.sort();
    words
}

#[test]
fn an_edit_replaces_what_was_made_from_it_and_nothing_else() {
    let project = project(include_str!("games/arena.rs"));
    let game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    let things = "bar=40 brick=0 brick=1 floor hat=1 health=30 pet score=7 sky=10 sword terrain=60 wall=50 zoom=20";
    assert_eq!(game.first.split_once('|').unwrap().0, "terrain camera player sword pet level");
    let mut arena = Arena { game, things: sorted(things) };
    // It counts as live while frames go by, since each would follow an edit.
    let effect_after_a_frame = || {
        arena.frame("", "", "");
        arena.game.value("HEALTH")["effect"].clone()
    };
    eventually(effect_after_a_frame, "live");

    // The camera and some loot become children of the player, and a brick is destroyed.
    arena.frame("play", "", "+loot +shot -brick=0");
    arena.edit("HEALTH", "31", "player sword", "-health=30 +health=31 -hat=1 +hat=2 -loot");
    arena.frame("whistle", "heard", "");
    arena.edit("BAR", "41", "player sword", "-bar=40 +bar=41 -hat=2 +hat=3");
    arena.edit("WALL", "51", "level", "-wall=50 +wall=51 +brick=0");
    arena.edit("SEED", "61", "terrain", "-terrain=60 +terrain=61");

    // A drag, which ends on a value at which a condition of the start would now hold.
    for zoom in (0..20).rev() {
        arena.game.set("ZOOM", &zoom.to_string());
        arena.frame("", "camera zoomed", &format!("-zoom={} +zoom={zoom}", zoom + 1));
    }

    // A panic in the system, one in a command, and an error.
    arena.edit("BRICKS", "13", "level", "-brick=0 -brick=1");
    arena.game.message("unlucky");
    arena.edit("BRICKS", "14", "level", "+brick=0 +brick=1");
    arena.edit("BRICKS", "15", "level", "-brick=0 -brick=1");
    arena.edit("BRICKS", "1", "level", "+brick=0");
    arena.edit("WALL", "52", "level", "-wall=51 +wall=52");

    // A state's set-up follows edits only while the game is in that state.
    arena.edit("FOE", "71", "", "");
    arena.frame("fight", "foe siege", "+foe=81 -wall=52 +wall=99");
    arena.edit("WALL", "53", "level siege", "");
    arena.edit("FOE", "72", "foe", "-foe=81 +foe=82");
    arena.edit("SKY", "20", "terrain foe", "-sky=10 +sky=20 -foe=82 +foe=92");
    arena.frame("menu", "", "-foe=92");
    arena.edit("FOE", "73", "", "");
    arena.frame("fight", "foe siege", "+foe=93");
    arena.edit("FOE", "74", "foe", "-foe=93 +foe=94");
}

#[test]
fn a_release_build_has_only_the_games_own_systems() {
    let project = project(include_str!("games/twins.rs"));
    let traces = ["runs again at the next edit", "stand_in", "land_edits", "tune_agent", "TUNE_HOST"];
    for (executable, is_live) in [(project.build_release(), false), (project.build(), true)] {
        let mut game = project.launch(&executable);
        assert_eq!(game.ask("plugin") != game.first, is_live, "{}", game.first);
        let contents = String::from_utf8_lossy(&fs::read(executable).unwrap()).into_owned();
        assert_eq!(traces.iter().any(|trace| contents.contains(trace)), is_live);
    }
}
