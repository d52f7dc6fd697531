//! Which values the program reads again, and `track`, which makes set-up code do so.

use serde_json::json;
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
        let effect = |name| named(&listed, name)["effect"].as_str().unwrap().to_owned();
        expected.iter().map(|&(name, _)| (name, effect(name))).collect::<Vec<_>>()
    };
    eventually(effects, expected.iter().map(|&(name, effect)| (name, effect.to_owned())).collect::<Vec<_>>());
}

const EFFECTS: &[(&str, &str)] = &[
    ("WALL", "live"),
    ("GAP", "restart"),
    ("SPEED", "live"),
    ("MARGIN", "live"),
    ("EDGE", "restart"),
    ("size", "restart"),
    ("drag", "live"),
];

fn waiting(game: &mut Game) -> Vec<String> {
    game.show();
    let values = game.api().values().into_iter().filter(|value| value["waiting"] == true);
    values.map(|value| value["name"].as_str().unwrap().to_owned()).collect()
}

fn waits_exactly_for_uses_that_have_another_value(project: &Project, mut game: Game) {
    comes_to_have_effects(project, &mut game, EFFECTS);
    let names = EFFECTS.iter().map(|&(name, _)| (name, "7"));
    game.api().set(&Vec::from_iter(names)).expect(200);
    eventually(|| waiting(&mut game), ["WALL", "GAP", "MARGIN", "EDGE", "size"]);
    // As with Compare, set-up has had these values all along.
    project.tune(&["reset"]).exits(0);
    eventually(|| waiting(&mut game), [""; 0]);
}

#[test]
fn a_value_is_live_while_it_is_read_and_waits_while_any_use_has_not_read_it() {
    let project = Project::new(&SET_UP.replace("/*tunable*/", "#[tune_runtime::tunable]").replace("/*get*/", ".get()"));
    waits_exactly_for_uses_that_have_another_value(&project, project.start());
    let kept = project.source().replace("tunable] const", "tunable(kept)] const");
    project.write(tune_tests::GAME, kept);
    waits_exactly_for_uses_that_have_another_value(&project, project.start());

    let project = Project::plain(SET_UP);
    for arguments in [&["run", "--auto"][..], &["run", "--auto", "--release"]] {
        waits_exactly_for_uses_that_have_another_value(&project, Game::start(&mut project.tune_command(arguments)));
    }
}

const ACTIONS: &str = r#"pub fn show(input: &str) -> String {
    match input {
        "menu" => { let width = 300; width }
        "jump" => { let lift = 12; lift }
        "never" => { let boss = 99; boss }
        "over" => { let fade = 5; fade }
        _ => { let gravity = 9; gravity }
    }
    .to_string()
}
"#;

#[test]
fn code_that_runs_now_and_then_is_neither_live_nor_set_up() {
    let project = Project::plain(ACTIONS);
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    game.ask("menu");
    comes_to_have_effects(&project, &mut game, &[("gravity", "live")]);
    assert_eq!([game.ask("menu"), game.ask("jump")], ["300", "12"]);
    comes_to_have_effects(&project, &mut game, &[("width", "later"), ("lift", "later"), ("boss", "later")]);

    game.api().set(&[("width", "550"), ("gravity", "5"), ("boss", "1")]).expect(200);
    eventually(|| waiting(&mut game), ["width"]);
    let listed = project.tune(&["list"]).exits(0).stdout;
    let remarked = Vec::from_iter(listed.lines().filter(|line| line.ends_with("waits until its code next runs")));
    assert!(matches!(remarked[..], [line] if line.contains("300 -> 550")), "{listed}");
    assert_eq!(game.ask("menu"), "550");
    eventually(|| waiting(&mut game), [""; 0]);
    eventually(|| (game.ask("over"), game.value("gravity")["effect"].take()).1, "later");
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

const HARD_TO_TRACK: &str = r#"use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Barrier, LazyLock};
use tune_runtime::{Catalog, Data, Reads, Tokens, frame, text, track};

const BASE: u32 = 100;
const SIZES: [u32; 2] = [BASE + 2, 3];
const STEP: u32 = 4;
const RIVAL: u32 = 5;
const WAVERING: u32 = 6;
static WORDS: LazyLock<Catalog> = LazyLock::new(|| Catalog::load("en.json").unwrap());

fn cost(is_dear: bool) -> u32 {
    let cheap = 7;
    if is_dear { let dear = 8; dear } else { cheap }
}

fn sum(count: u32) -> u32 {
    let mut sum = 0;
    for number in 0..count {
        sum += number * STEP;
    }
    sum
}

/// Another thread is inside a track of its own all the while, and reads first.
fn beside_a_rival() -> u32 {
    let barrier = Barrier::new(2);
    std::thread::scope(|scope| {
        scope.spawn(|| track(|| (RIVAL, barrier.wait(), barrier.wait())));
        (barrier.wait(), RIVAL, barrier.wait()).1
    })
}

fn set_up(name: &str) -> String {
    match name {
        "kept" => SIZES.iter().sum::<u32>().to_string(),
        "branch" => cost(name.is_empty()).to_string(),
        "loop" => sum(name.len() as u32).to_string(),
        "rival" => beside_a_rival().to_string(),
        "text" => text!("Hello", &Tokens::new()),
        "catalog" => WORDS.text("greeting", &Tokens::new()),
        file => Data::<u32>::load(file).map_or("none".to_owned(), |data| data.get().to_string()),
    }
}

struct Farewell;

impl Drop for Farewell {
    fn drop(&mut self) {
        track(|| STEP);
    }
}

thread_local! {
    static BUILT: RefCell<BTreeMap<&'static str, Reads>> = RefCell::default();
    static FAREWELL: Farewell = Farewell;
}

/// Tells which set-up has run.
pub fn show(input: &str) -> String {
    if input == "waver" {
        let set = |value| (tune_runtime::table::set("WAVERING", value).unwrap(), frame(), WAVERING).2;
        let (values, reads) = track(|| [WAVERING, set("60"), set("6")]);
        return format!("{values:?} {}", reads.changed());
    }
    std::thread::spawn(|| FAREWELL.with(|_| drop(track(|| STEP)))).join().unwrap();
    frame();
    // Outside of any track, these take the hot path.
    std::hint::black_box((cost(input.is_empty()), cost(!input.is_empty()), sum(input.len() as u32), &SIZES[input.len()]));
    let mut shown = Vec::new();
    for name in ["kept", "branch", "loop", "rival", "text", "catalog", "dropped.json", "broken.json"] {
        if BUILT.with_borrow(|built| built.get(name).is_none_or(Reads::changed)) {
            let (value, reads) = track(|| set_up(name));
            BUILT.with_borrow_mut(|built| built.insert(name, reads));
            shown.push(format!("{name}={value}"));
        }
    }
    shown.join(" ")
}
"#;

#[test]
fn track_sees_every_kind_of_read_in_an_optimised_auto_build() {
    let project = Project::new(HARD_TO_TRACK);
    project.depend_on(&format!("{}[profile.dev.package.{}]\nopt-level = 2\n", Project::runtime(""), project.name()));
    for (file, text) in [("en.json", r#"{"greeting": "Hi"}"#), ("dropped.json", "1"), ("broken.json", "{")] {
        project.write(file, text);
    }
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    assert_eq!(game.first, "kept=105 branch=7 loop=24 rival=5 text=Hello catalog=Hi dropped.json=1 broken.json=none");
    for (name, value, shown) in [
        ("dear", "80", ""),
        ("cheap", "70", "branch=70"),
        ("BASE", "200", "kept=205"),
        ("BASE", "100", "kept=105"),
        ("STEP", "1", "loop=6"),
        ("STEP", "4", "loop=24"),
        ("RIVAL", "50", "rival=50"),
    ] {
        game.set(name, value);
        assert_eq!([game.show(), game.show()], [shown, ""], "{name}");
    }
    assert_eq!(game.ask("waver"), "[6, 60, 6] true");

    project.edit("Hello", "Welcome");
    game.comes_to_show("text=Welcome");
    project.write_by_rename("en.json", r#"{"greeting": "Hey"}"#);
    game.comes_to_show("catalog=Hey");
    for (file, number) in [("dropped.json", "2"), ("dropped.json", "3"), ("broken.json", "4"), ("broken.json", "5")] {
        project.write_by_rename(file, number);
        game.comes_to_show(&format!("{file}={number}"));
    }
}

#[test]
fn a_data_file_that_is_read_only_at_the_start_needs_a_restart() {
    let project = Project::new(
        r#"use std::{collections::HashMap, sync::LazyLock};
type File = tune_runtime::Data<HashMap<String, u32>>;
static FILES: LazyLock<[File; 2]> = LazyLock::new(|| ["level.json", "rules.json"].map(|name| File::load(name).unwrap()));
static WIDTH: LazyLock<u32> = LazyLock::new(|| FILES[0].get()["width"]);
pub fn show(_: &str) -> String { (*WIDTH + FILES[1].get()["speed"]).to_string() }
"#,
    );
    project.write("level.json", r#"{ "width": 1 }"#);
    project.write("rules.json", r#"{ "speed": 2 }"#);
    let mut game = project.start();
    comes_to_have_effects(&project, &mut game, &[("width", "restart"), ("speed", "live")]);

    game.set("width", "10");
    eventually(|| waiting(&mut game), ["width"]);
    game.api().post("/api/compare", json!({ "on": true })).expect(200);
    assert_eq!(waiting(&mut game), [""; 0]);

    game.api().post("/api/compare", json!({ "on": false })).expect(200);
    eventually(|| waiting(&mut game), ["width"]);
    project.tune(&["reset"]).exits(0);
    eventually(|| waiting(&mut game), [""; 0]);
}
