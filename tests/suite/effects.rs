//! Which values the program reads again, and `track`, which makes set-up code do so.

use tune_tests::{Game, Project, eventually, named};

const SET_UP: &str = r#"use std::sync::LazyLock;

/*tunable*/ const WALL: u32 = 10;
/*tunable*/ const GAP: u32 = 20;
/*tunable*/ const SPEED: u32 = 30;
/*tunable*/ const MARGIN: u32 = 40;
/*tunable*/ const EDGE: u32 = MARGIN/*get*/ + 50;

/*tunable*/
fn spawn() -> u32 {
    let size = 60;
    (size..size + size).map(|_| WALL/*get*/ + GAP/*get*/ + EDGE/*get*/).sum()
}

/*tunable*/
fn tick(level: u32) -> u32 {
    let drag = 70;
    level + WALL/*get*/ + SPEED/*get*/ + MARGIN/*get*/ + drag
}

pub fn show(_: &str) -> String {
    static LEVEL: LazyLock<u32> = LazyLock::new(spawn);
    tick(*LEVEL).to_string()
}
"#;

fn comes_to_have_effects(project: &Project, game: &mut Game, expected: &[(&str, &str)]) {
    let effects = || {
        game.show();
        let listed = project.listed();
        let effect = |name| match named(&listed, name) {
            value if value["partlyLive"] == true => "partly".to_owned(),
            value => value["effect"].as_str().unwrap().to_owned(),
        };
        expected.iter().map(|&(name, _)| (name, effect(name))).collect::<Vec<_>>()
    };
    eventually(effects, expected.iter().map(|&(name, effect)| (name, effect.to_owned())).collect::<Vec<_>>());
}

const EFFECTS: &[(&str, &str)] = &[
    ("WALL", "partly"),
    ("GAP", "restart"),
    ("SPEED", "live"),
    ("MARGIN", "partly"),
    ("EDGE", "restart"),
    ("size", "restart"),
    ("drag", "live"),
];

#[test]
fn a_value_is_live_only_if_all_its_uses_read_it_again() {
    let project = Project::new(&SET_UP.replace("/*tunable*/", "#[tune_runtime::tunable]").replace("/*get*/", ".get()"));
    comes_to_have_effects(&project, &mut project.start(), EFFECTS);

    let project = Project::new(SET_UP);
    project.depend_on("");
    for arguments in [&["run", "--auto"][..], &["run", "--auto", "--release"]] {
        comes_to_have_effects(&project, &mut Game::start(&mut project.tune_command(arguments)), EFFECTS);
    }
}

const TRACKED: &str = r#"use std::sync::{LazyLock, Mutex};
use tune_runtime::{Data, Reads, track, tunable, tune};

#[tunable]
const SHARED: u32 = 1;
#[tunable(kept)]
const TABLE: [u32; 1] = [2];
static WAVES: LazyLock<Data<Vec<u32>>> = LazyLock::new(|| Data::load("waves.json").unwrap());

fn elsewhere() -> u32 {
    let elsewhere = tune!(3);
    SHARED.get() + elsewhere
}

fn level() -> u32 {
    // Another thread meets the same marks first.
    std::thread::spawn(elsewhere).join().unwrap();
    let (inner, _) = track(|| tune!(4, name = "inner"));
    SHARED.get() + TABLE.get()[0] + inner + WAVES.get()[0]
}

pub fn show(_: &str) -> String {
    static STATE: Mutex<Option<(u32, Reads, u32)>> = Mutex::new(None);
    let mut state = STATE.lock().unwrap();
    elsewhere();
    assert!(std::panic::catch_unwind(|| track(|| std::panic::resume_unwind(Box::new(())))).is_err());
    if state.as_ref().is_none_or(|(_, reads, _)| reads.changed()) {
        let (level, reads) = track(level);
        *state = Some((level, reads, state.as_ref().map_or(1, |(.., builds)| builds + 1)));
    }
    let (level, _, builds) = state.as_ref().unwrap();
    format!("{level} after {builds}")
}
"#;

#[test]
fn set_up_runs_again_exactly_when_something_that_it_read_has_changed() {
    let project = Project::new(TRACKED);
    project.write("waves.json", "[5]");
    let mut game = project.start();
    assert_eq!(game.first, "12 after 1");
    comes_to_have_effects(&project, &mut game, &[("inner", "live"), ("TABLE", "live")]);
    game.set("elsewhere", "30");
    game.set("SHARED", "10");
    game.set("SHARED", "1");
    assert_eq!(game.show(), "12 after 1");
    for (name, value, shown) in
        [("SHARED", "10", "21 after 2"), ("inner", "40", "57 after 3"), ("TABLE", "20", "75 after 4")]
    {
        game.set(name, value);
        assert_eq!([game.show(), game.show()], [shown; 2]);
    }
    project.write_by_rename("waves.json", "[50]");
    game.comes_to_show("120 after 5");
}
