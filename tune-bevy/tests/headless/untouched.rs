//! Games under `--auto`, with no line of tune's.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde_json::json;
use tune_tests::{Game, Project, eventually};

use crate::play::{ANY_RUST, Play, project};

/// Plays the quest from its loading state on. Tests that wait for their turn share one build of it.
fn quest(test: impl FnOnce(&mut Play, &Project)) {
    static QUEST: Mutex<Weak<Mutex<Project>>> = Mutex::new(Weak::new());
    let mut shared = QUEST.lock().unwrap();
    let quest =
        shared.upgrade().unwrap_or_else(|| Arc::new(project(include_str!("../games/quest.rs"), false, "").into()));
    *shared = Arc::downgrade(&quest);
    drop(shared);
    let project = quest.lock().unwrap_or_else(PoisonError::into_inner);
    project.tune(&["reset"]).exits(0);
    let mut play = Play::start(&project, &["run", "--auto"]);
    play.frame("", "tick 100ms");
    test(&mut play, &project);
    let messages = play.game.finish().join("\n");
    assert!(!messages.contains("Retrying") && !messages.contains("tune's plugin"), "{messages}");
}

const FIGHT: &str =
    "-brick12, board 1 14, +dust1, hero 3 60 2.5 5 at 40 1.5 paint 7 hat/boots/shadow, score 1, spawner 2s of 6s";

#[test]
fn an_edit_keeps_what_play_has_done() {
    quest(|play, _| {
        play.frame("fight", FIGHT);
        play.edit("hero:3.0", "4", "hero 4 60 2.5 5 at 40 1.5 paint 7 hat/boots/shadow");
        play.edit("HERO_HEIGHT", "2", "hero 4 60 2.5 5 at 40 2 paint 7 hat/boots/shadow");
        play.edit("SKIN", "8", "hero 4 60 2.5 5 at 40 2 paint 8 hat/boots/shadow");
        play.edit("hero:2.5", "3", "hero 4 60 3 5 at 40 2 paint 8 hat/boots/shadow, shadow 3");
        play.edit("HAS_BELT", "true", "+belt, hero 4 60 3 5 at 40 2 paint 8 hat/belt/boots/shadow");
        play.edit("HAS_BELT", "false", "-belt, hero 4 60 3 5 at 40 2 paint 8 hat/boots/shadow");
        assert_eq!((play.thing("dog"), play.thing("party")), ("hero", "hero/dog"));
        play.frame("whistle", "score 1001");

        play.edit("banner:13.0", "12", "banner 12");
        play.edit("GRAVITY", "1.5", "gravity 1.5");
        play.edit("SPAWN_SECONDS", "8", "spawner 2s of 8s");
        play.edit("Tide::default:19.0", "20", "tide 20s 42 1");

        // The star is where chance has put it.
        let place = play.thing("star").split(' ').next().unwrap().to_owned();
        play.edit("STAR_SIZE", "5", &format!("star {place} 5"));
        assert!(play.set_up("stars")["note"].as_str().unwrap().contains("differs at each run"));
    });
}

#[test]
fn an_edit_reaches_what_the_states_have_spawned() {
    quest(|play, _| {
        play.frame("fight", FIGHT);
        play.comes_to_be_live("COLUMNS");
        // The loading state has ended, and is not entered again. No brick counts as broken.
        play.edit("COLUMNS", "3", "+brick13, +brick23, floor 3");
        play.edit("load:14", "15", "board 1 15");
        play.edit("COLUMNS", "2", "-brick13, -brick23, floor 2");
        play.edit("unload:15.0", "16", "gate 16");

        // This system clears the bosses, resets the score and counts the visit.
        play.frame("ogre1", "+ogre1 3 11");
        play.edit("play:16.0", "17", "clock 17");
        play.edit("play:16.0", "18", "clock 18");

        // This one writes to a list that cannot be put back.
        play.frame("shop", "-clock, +till 17");
        play.edit("play:16.0", "19", "");
        assert_eq!(play.value("play:16.0")["waiting"], true);
        play.edit("shop:17.0", "18", "!till 18");
        play.game.message("shop in OnEnter(Shop): It was spawned afresh");
        play.frame("leave", "-ogre1, -till, +clock 19, score 0, visits 2");
        play.edit("play:16.0", "20", "clock 20");
    });
}

#[test]
fn a_field_follows_on_what_its_own_literal_has_made() {
    quest(|play, _| {
        play.frame("ogre1", "+ogre1 3 11");
        play.frame("", "");
        play.frame("summon", "+troll1 3 18");
        play.frame("ogre2", "+ogre2 3 11");
        play.frame("giant 8", "+giant 8 11");
        play.frame("slow", "ogre1 1 11");
        play.comes_to_be_live("ogre:3.0");
        play.edit("ogre:3.0", "1", "ogre2 1 11");
        play.edit("ogre:3.0", "4", "ogre1 4 11, ogre2 4 11");
        play.edit("troll:3.0", "5", "troll1 5 18");
        play.edit("BOSS_ARMOUR", "12", "giant 8 12, ogre1 4 12, ogre2 4 12");

        // The giant's speed only equals the default's.
        play.edit("Boss::default:8.0", "9", "");
        assert_eq!(play.value("Boss::default:8.0")["waiting"], true);

        // Two that come in one frame with one speed cannot be told apart.
        play.edit("troll:3.0", "4", "troll1 4 18");
        play.frame("ogre3", "+ogre3 4 12");
        play.frame("summon", "+troll5 4 18");
        play.edit("troll:3.0", "6", "troll1 6 18");
    });
}

#[test]
fn the_panel_steers_the_set_up_and_the_time() {
    quest(|play, _| {
        play.frame("fight", FIGHT);
        // The system panics, so only a field that is the constant itself follows.
        play.edit("COLUMNS", "13", "floor 13");
        assert_eq!(play.set_up("load")["problem"], true);
        play.set("COLUMNS", "3");
        play.frame("", "floor 3");
        play.frame("rest", "+brick13, +brick23");

        let number = play.set_up("unload")["number"].as_f64();
        play.order("off", number);
        play.edit("unload:15.0", "16", "");
        assert_eq!(
            (&play.set_up("unload")["on"], &play.value("unload:15.0")["waiting"]),
            (&json!(false), &json!(true))
        );
        play.order("on", number);
        play.frame("", "gate 16");

        play.order("afresh", None);
        let changes = play.changes("");
        for change in ["+brick12", "!brick11", "board 2 14", "!hero 3 100 2.5 12 at 0.5 1.5 paint 7 hat/boots/shadow"] {
            assert!(changes.contains(change), "{changes}");
        }
        assert_eq!(["dog", "party", "spawner"].map(|it| play.thing(it)), ["hero", "hero/dog", "2s of 6s"]);

        play.order("speed", 0.25);
        play.frame("", "tick 25ms");
        play.order("pause", None);
        play.frame("", "tick 0ns");
        play.order("step", None);
        play.frame("", "tick 25ms");
        assert_eq!(play.status()["games"][0]["paused"], true);
        play.frame("", "tick 0ns");
        play.order("resume", None);
        play.frame("", "tick 25ms");
        for order in [json!({"order": "speed", "number": 0}), json!({"order": "off"}), json!({"order": "quit"})] {
            play.game.api().post("/api/game", order).refused(400);
        }
    });
}

#[test]
fn keys_in_the_game_step_compare_and_capture() {
    quest(|play, _| {
        play.frame("AltLeft Period", "");
        play.game.message("there is no number to step");
        let id = play.value("GRAVITY")["id"].clone();
        play.game.api().post("/api/select", json!({ "id": id, "step": "0.1" })).expect(200);
        let mut press = |keys: &str, gravity: &str| {
            play.changes("");
            play.changes(keys);
            let after_a_frame =
                || (play.changes(if keys.contains("KeyC") { keys } else { "" }), play.thing("gravity").to_owned()).1;
            eventually(after_a_frame, gravity);
        };
        press("Period", "9.5");
        press("AltLeft Period", "9.6");
        press("AltLeft ShiftLeft Comma", "8.6");
        press("AltLeft KeyC", "9.5");
        press("", "8.6");
        for is_capturing in [true, false] {
            play.frame("AltLeft KeyX", "");
            play.frame("", "");
            eventually(|| play.status()["capturing"].clone(), is_capturing);
        }
    });
}

#[test]
fn with_no_edit_the_game_is_the_ordinary_one() {
    quest(|play, project| {
        let mut ordinary = Game::start(project.command("cargo").args(["run", "--quiet", ANY_RUST]));
        ordinary.ask("");
        // The entities and the order of the tables are in it.
        let without_star = |world: String| world.split(';').filter(|it| !it.starts_with("star")).collect::<String>();
        for order in ["fight", "ogre1", "summon", "shop", "", "leave", "whistle"] {
            assert_eq!(without_star(play.game.ask(order)), without_star(ordinary.ask(order)), "after `{order}`");
        }
    });
}

#[test]
fn a_game_of_several_crates_has_one_plugin() {
    let game = r#"
        mod console;
        use bevy::prelude::*;

        pub fn show(order: &str) -> String {
            console::Console {
                app: || {
                    let mut app = App::new();
                    app.add_plugins(level::plugin).add_systems(PostStartup, tag_all);
                    app
                },
                obey: |_, world| world.query::<&mut level::Lamp>().iter_mut(world).for_each(|mut it| it.is_lit = true),
                describe: |entity, _| vec![entity.get::<level::Lamp>().map(|it| format!("{} {}", it.power, it.is_lit))],
                resources: |_| Vec::new(),
            }
            .frame(order)
        }

        fn tag_all(mut commands: Commands, lamp: Single<Entity, With<level::Lamp>>) {
            commands.entity(*lamp).insert(console::tag("lamp"));
        }
    "#;
    let level = "
        use bevy::prelude::*;

        #[derive(Component)]
        pub struct Lamp { pub power: f32, pub is_lit: bool }

        #[derive(Component)]
        #[repr(C, packed)]
        pub struct Packed(u8, u32);

        pub fn plugin(app: &mut App) {
            app.add_systems(Startup, |mut commands: Commands| {
                let power = 60.0;
                commands.spawn((Lamp { power, is_lit: false }, Packed(1, 2)));
            });
        }
    ";
    let project = project(game, false, "");
    let manifest = project.read("Cargo.toml");
    let (name, bevy) =
        (format!("{}_level", project.name()), manifest.lines().find(|it| it.starts_with("bevy")).unwrap());
    project
        .write("level/Cargo.toml", format!("[package]\nname = {name:?}\nedition = \"2024\"\n[dependencies]\n{bevy}"));
    project.write("level/src/lib.rs", level);
    project.write("Cargo.toml", format!("{manifest}level = {{ path = \"level\", package = {name:?} }}"));
    let mut play = Play::start(&project, &["run", "--auto"]);
    play.frame("", "lamp 60 true");
    play.edit("power", "40", "lamp 40 true");
    // The plugin cannot look at the fields of a packed struct, and their values are live all the same.
    play.comes_to_be_live("plugin:2");
}

#[test]
fn with_a_bevy_that_the_plugin_does_not_fit_the_values_are_live_without_it() {
    let project =
        Project::plain("pub fn show(_: &str) -> String { bevy::App::new(); let speed = 4.5; format!(\"{speed}\") }");
    let bevy = format!("../{}_bevy", project.name());
    project.write(format!("{bevy}/Cargo.toml"), "[package]\nname = \"bevy\"\nversion = \"0.3.0\"\nedition = \"2021\"");
    project.write(format!("{bevy}/src/lib.rs"), "pub struct App; impl App { pub fn new() -> Self { App } }");
    project.depend_on(&format!("bevy = {{ path = {bevy:?} }}"));
    for speed in ["5.5", "6.5"] {
        let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
        assert!(game.message("does not compile with this one").contains("error[E043"));
        game.set("speed", speed);
        game.comes_to_show(speed);
        game.api().post("/api/game", json!({ "order": "pause" })).refused(409);
    }
    std::fs::remove_dir_all(project.path(bevy)).unwrap();
}
