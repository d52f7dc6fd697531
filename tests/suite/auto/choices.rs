//! Variants, named colours, strings, and variables above a loop.

use serde_json::{Value, json};
use tune_tests::{GAME, Game, Project, assert_mentions, eventually};

use super::{run, run_alike};

/// Laid out as Bevy's colours are, since a palette is read from its library's source.
const COLOURS: &str = r#"
pub mod prelude { pub use crate::{Color, Srgba, layout::*}; }
#[derive(Clone, Copy, Debug)]
pub struct Srgba(pub [f32; 4]);
impl Srgba {
    pub const fn new(r: f32, g: f32, b: f32, a: f32) -> Self { Self([r, g, b, a]) }
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self { Self([r, g, b, 1.0]) }
}
#[derive(Clone, Copy, Debug)]
pub struct Color(pub [f32; 4]);
impl Color {
    pub const WHITE: Self = Self::srgb(1.0, 1.0, 1.0);
    pub const NONE: Self = Self::srgba(0., 0., 0., 0.);
    pub const fn srgba(r: f32, g: f32, b: f32, a: f32) -> Self { Self([r, g, b, a]) }
    pub const fn srgb(r: f32, g: f32, b: f32) -> Self { Self([r, g, b, 1.0]) }
}
pub mod css {
    use crate::Srgba;
    pub const GOLD: Srgba = Srgba::rgb(1.0, 0.843, 0.0);
    pub const RED: Srgba = Srgba::rgb(1.0, 0.0, 0.0);
    pub const TEAL: Srgba = Srgba::new(0.0, 0.5, 0.5, 1.0);
    #[deprecated]
    pub const OLD: Srgba = Srgba::rgb(0.1, 0.1, 0.1);
}
pub mod layout {
    #[derive(Clone, Copy, Debug)]
    pub enum Align { Start, Center, Gap(f32), End, #[cfg(any())] Absent }
    pub const WIDE: f32 = 100.0;
    pub fn px<T: Into<f64>>(value: T) -> f64 { value.into() }
    pub fn turns<T: Into<i64>>(value: T) -> i64 { value.into() }
}
"#;

/// A project that depends on those colours as `paint`, and denies every warning.
fn painted(game: &str, runtime: &str) -> Project {
    let project = Project::new(&format!("#![deny(warnings)]\n{game}"));
    let version = project.name().replace('_', "-");
    project.write(
        "../paint/Cargo.toml",
        format!("[package]\nname = \"bevy_color\"\nversion = \"1.0.0-{version}\"\nedition = \"2021\"\n"),
    );
    project.write("../paint/src/lib.rs", COLOURS);
    project.depend_on(&format!("{runtime}paint = {{ path = \"../paint\", package = \"bevy_color\" }}\n"));
    project
}

fn set(game: &mut Game, edits: &[(&str, &str)], expected: &str) {
    game.api().set(edits).expect(200);
    game.comes_to_show(expected);
}

const SCENE: &str = r#"use paint::css::{GOLD, RED};
use paint::prelude::*;

const PAPER: Color = Color::WHITE;

pub fn show(_: &str) -> String {
    use paint::css;
    let ink = RED;
    let rim = GOLD;
    let glow = css::TEAL;
    let size = (Align::Center, 3.0);
    format!("{:?} {:?} {:?} {:?} {size:?}", ink.0, rim.0, glow.0, PAPER.0)
}
"#;

#[test]
fn named_colours_take_names_and_colours_and_apply_keeps_the_imports_right() {
    let project = painted(SCENE, "");
    let before = project.source();
    let mut game = run_alike(&project, &[]);
    let ink = game.value("ink");
    assert_eq!(
        (&ink["choices"], &ink["swatches"]),
        (&json!(["GOLD", "RED", "TEAL"]), &json!(["#ffd700", "#ff0000", "#008080"]))
    );
    assert_eq!((&game.value("glow")["line"], &game.value("glow")["column"]), (&json!(11), &json!(16)));
    assert_mentions(&game.api().set(&[("ink", "OLD")]).refused(400), &["`#rrggbb`", "GOLD, RED, TEAL"]);

    let tuned = "[0.0, 0.5, 0.5, 1.0] [1.0, 0.843, 0.0, 1.0] [0.2, 0.4, 0.6, 0.502] [1.0, 0.533, 0.0, 1.0] (End, 4.0)";
    let edits = [("ink", "TEAL"), ("glow", "#33669980"), ("PAPER", "#FF8800"), ("size[0]", "End"), ("size[1]", "4")];
    set(&mut game, &edits, tuned);
    assert_mentions(
        &project.tune(&["diff"]).exits(0).stdout,
        &["+use paint::css::{GOLD, TEAL};", "-    use paint::css;"],
    );
    project.tune(&["preset", "save", "warm"]).exits(0);
    project.tune(&["apply"]).exits(0);
    let applied = before
        .replace("GOLD, RED", "GOLD, TEAL")
        .replace("ink = RED", "ink = TEAL")
        .replace("    use paint::css;\n", "")
        .replace("css::TEAL", "Srgba::new(0.2, 0.4, 0.6, 0.502)")
        .replace("Color::WHITE", "Color::srgb(1.0, 0.533, 0.0)")
        .replace("Center, 3.0", "End, 4.0");
    assert_eq!(project.source(), applied);
    // The program that runs keeps what was written, and its other values stay live.
    let is_written = |value: &&Value| value["state"] == "source" && value["source"].to_string().contains('#');
    eventually(|| game.api().values().iter().filter(is_written).count(), 2);
    set(&mut game, &[("size[1]", "5")], &tuned.replace("4.0)", "5.0)"));
    set(&mut game, &[("size[1]", "4")], tuned);
    drop(game);
    assert_eq!(project.start().first, tuned);

    project.write(GAME, format!("{applied}// Typed since.\n"));
    assert_mentions(&project.tune(&["undo"]).exits(0).stderr, &["glow: Srgba::new(0.2, 0.4, 0.6, 0.502) -> css::TEAL"]);
    assert_eq!(project.source(), format!("{before}// Typed since.\n"));
    assert_mentions(&project.tune(&["status"]).exits(0).stdout, &["#33669980", "#ff8800", "TEAL"]);
    project.tune(&["reset"]).exits(0);
    project.tune(&["preset", "load", "warm"]).exits(0);

    // The file of a module takes a name from this one, so its import stays.
    project.write(GAME, format!("{before}mod hud;\n"));
    project.write("src/game/hud.rs", "use super::*;\npub fn alarm() -> Srgba { RED }\n");
    assert_mentions(&project.tune(&["diff"]).exits(0).stdout, &["+use paint::css::{GOLD, RED, TEAL};"]);
    project.write(GAME, &before);

    project.edit("ink = RED", "ink = GOLD");
    project.edit("GOLD, RED", "GOLD");
    let listed = project.listed();
    let state = |name: &str| tune_tests::named(&listed, name)["state"].clone();
    assert_eq!([state("ink"), state("glow")], ["conflict", "edited"]);
}

const MENU: &str = r#"use paint::prelude::*;

#[derive(Debug, PartialEq)]
enum State { Menu, Play, Over(String) }

#[derive(Debug)]
enum Ease { Linear, Smooth }

mod r#type { pub use paint::layout::Align; }

impl Ease {
    fn usual() -> Self {
        let usual = Self::Smooth;
        usual
    }
}

const WAVES: &[&[u32]] = &[&[1, 2], &[3]];

fn is_playing(state: State) -> bool {
    matches!(state, State::Over(ref it) if it.is_empty()) || state == State::Play
}

pub fn show(input: &str) -> String {
    let title = String::from("Game over");
    let count: u8 = "3".parse().expect("it is a number");
    if input.len() > WIDE as usize {
        panic!("too {}", "long");
    }
    let order = std::cmp::Ordering::Less;
    let _ = (State::Over(String::new()), Ease::Linear, Align::Gap(0.0));
    let _raw = r#type::Align::End;
    let width = px(12);
    let spin = turns(2);
    let line = format!("Score: {count}");
    format!("{title} {:?} {} {order:?} {width} {spin} {WAVES:?} {line}", Ease::usual(), is_playing(State::Menu))
}
"#;

#[test]
fn variants_strings_slices_and_fractions_are_live_and_the_rest_is_listed_as_left() {
    let project = painted(MENU, "");
    let mut game = run(&project, &["--auto"]);
    assert_eq!(game.first, "Game over Smooth false Less 12 2 [[1, 2], [3]] Score: 3");
    let values = game.api().values();
    let sources = |test: &dyn Fn(&Value) -> bool| {
        Vec::from_iter(values.iter().filter(|it| test(it)).map(|it| it["source"].clone()))
    };
    assert_eq!(sources(&|it| it["kind"] == "string"), ["Game over", "3", "Score: {count}"]);
    assert_eq!(sources(&|it| it["tier"] == "logic"), ["Play", "Linear", "Menu"]);
    assert_eq!(game.value("usual")["choices"], json!(["Linear", "Smooth"]));
    assert_eq!(game.value("_raw")["choices"], json!(["Start", "Center", "End"]));
    assert_eq!(game.value("line")["effect"], "rebuild");
    assert_mentions(&project.tune(&["list", "--left"]).exits(0).stdout, &["WIDE", "a dependency's constant"]);

    // The compiler has refused a float for `turns`, which is live all the same.
    eventually(|| game.value("width")["type"].clone(), "number");
    game.api().set(&[("spin", "2.5")]).refused(400);
    let edits = [("title", "Try \"again\""), ("usual", "Linear"), ("width", "12.5"), ("spin", "3"), ("WAVES[1]", "9")];
    set(&mut game, &edits, "Try \"again\" Linear false Less 12.5 3 [[1, 2], [9]] Score: 3");
    game.set("line", "Pünkte:\n{count}");
    drop(game);
    let mut game = run(&project, &["--auto"]);
    assert_eq!(game.first, "Try \"again\" Linear false Less 12.5 3 [[1, 2], [9]] Pünkte:");
    game.set("line", "Points: {count}");
    game.set("width", "14");
    project.tune(&["reset", "usual"]).exits(0);
    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.source(), &["px(14)", "\"Try \\\"again\\\"\"", "&[9]", "\"Points: {count}\""]);
}

const LOOPING: &str = r#"
const SCALE: f32 = 2.0;
const fn doubled(size: f32) -> f32 { size + size }
fn counted(size: f32) -> f32 { println!(); size }
#[derive(Debug)]
enum Mode { Calm, _Wild }
thread_local!(static ROUND: std::cell::Cell<u32> = Default::default());
struct Game;
impl Game { fn round(self) -> u32 { ROUND.replace(ROUND.get() + 1) } }

/// Each of these only looks as if it could be computed again.
#[allow(non_snake_case)]
fn look_alikes(mut N: u32) {
    let doubled = |size: f32| size + Game.round() as f32;
    let first = N + 1;
    let second = doubled(2.0);
    let third = Game.round() + 3;
    for _ in 0..2 {
        N += 1;
        assert_eq!(format!("{first} {second} {third}"), "1 2 4", "{N}");
    }
}

fn main() {
    look_alikes(0);
    let width = 5.0;
    let half = doubled(width / SCALE) / 2.0;
    let once = counted(7.0);
    let mode = Mode::Calm;
    let hidden = 1.5;
    let stale = hidden + 0.25;
    let hidden = once + hidden;
    let mut x = width;
    for _ in std::io::stdin().lines() {
        const SCALE: f32 = 100.0;
        x += 0.0 * SCALE;
        println!("{width} {half} {once} {mode:?} {hidden} {stale} {x}");
    }
}
"#;

#[test]
fn a_variable_above_a_loop_follows_its_edit_and_state_stays() {
    let project = Project::plain("");
    project.write("src/main.rs", LOOPING);
    let mut game = run(&project, &["--auto"]);
    assert_eq!(game.show(), "5 2.5 7 Calm 8.5 1.75 5");
    set(&mut game, &[("width", "8"), ("once", "9"), ("hidden", "2.5")], "8 4 7 Calm 8.5 1.75 5");
    project.tune(&["set", "src/main.rs:2", "4"]).exits(0);
    game.comes_to_show("8 2 7 Calm 8.5 1.75 5");
    eventually(|| game.value("width")["waiting"].clone(), Value::Null);
}

const WRAPPED: &str = r#"use paint::css::*;
use paint::prelude::*;
use tune_runtime::{tunable, tune};

#[derive(Debug)]
enum Ease { Linear, Smooth }

#[tunable]
const PAPER: Color = Color::WHITE;

pub fn show(_: &str) -> String {
    let ink = tune!(RED);
    let align = tune!(Align::Center);
    let ease = tune!(Ease::Smooth);
    let _ = Ease::Linear;
    format!("{:?} {:?} {align:?} {ease:?}", ink.0, PAPER.get().0)
}
"#;

#[test]
fn wrapped_names_need_no_derive() {
    let project = painted(WRAPPED, &Project::runtime(""));
    let mut game = project.start();
    let names = ["ink", "PAPER", "align", "ease"];
    eventually(|| game.api().values().iter().filter(|it| names.iter().any(|name| it["name"] == *name)).count(), 4);
    assert_eq!(game.value("align")["choices"], json!(["Start", "Center", "End"]));
    let edits = [("ink", "#003300"), ("PAPER", "NONE"), ("align", "End"), ("ease", "Linear")];
    let tuned = "[0.0, 0.2, 0.0, 1.0] [0.0, 0.0, 0.0, 0.0] End Linear";
    set(&mut game, &edits, tuned);
    project.tune(&["reset", "ease"]).exits(0);
    game.api().post("/api/apply", json!({})).expect(200);
    assert_mentions(
        &project.source(),
        &["]\nuse paint::prelude::*;", "tune!(Srgba::rgb(0.0, 0.2, 0.0))", "Color::NONE"],
    );
    drop(game);
    assert_eq!(project.start().first, tuned.replace("Linear", "Smooth"));
}
