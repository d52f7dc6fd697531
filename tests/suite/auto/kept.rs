//! A live constant keeps the promises of a real one, under `--auto` and after `wrap`.

use serde_json::json;
use tune_tests::{Game, Project, assert_mentions};

use super::run;

const BORROWED: &str = r#"mod queue;
const PRIORITY: f32 = 0.75;
const SEED: u32 = 7;
const MIX: [u32; 4] = table(SEED + 1);
struct Rules { lives: u8 }
impl Rules {
    fn lives(&self) -> *const u8 { &self.lives }
    fn spend(self) -> u8 { self.lives }
}
const RULES: Rules = Rules { lives: 3 };
struct Sized<T>(T);
impl<T> Sized<T> { const BITS: usize = size_of::<T>() * 8; }
const LISTED: f32 = 0.5;
const fn table(seed: u32) -> [u32; 4] { [seed; 4] }
fn info() -> queue::Info { queue::Info { priority: &PRIORITY, lives: RULES.lives(), listed: [LISTED].as_ptr() } }
pub fn show(_: &str) -> String {
    let (info, first) = (info(), MIX.as_ptr());
    let bits = [Sized::<u8>::BITS, Sized::<u16>::BITS];
    format!("{} {} {} {} {bits:?}", queue::submit(&info), MIX[1], first == MIX.as_ptr(), RULES.spend())
}
"#;

const QUEUE: &str = r#"pub struct Info { pub priority: *const f32, pub lives: *const u8, pub listed: *const f32 }
pub fn submit(info: &Info) -> String { unsafe { format!("{} {} {}", *info.priority, *info.lives, *info.listed) } }
"#;

const AS_WRITTEN: &str = "0.75 3 0.5 8 true 3 [8, 16]";

fn with_queue(project: Project) -> Project {
    project.write("src/game/queue.rs", QUEUE);
    project
}

fn follows_edits(mut game: Game) {
    assert_eq!(game.first, AS_WRITTEN);
    game.api().set(&[("PRIORITY", "0.25"), ("SEED", "9"), ("lives", "4"), ("BITS", "2")]).expect(200);
    assert_eq!(game.show(), "0.25 4 0.5 10 true 4 [2, 4]");
    game.api().set(&[("PRIORITY", "0"), ("SEED", "7")]).expect(200);
    assert_eq!(game.show(), "0 4 0.5 8 true 4 [2, 4]");
}

#[test]
fn a_borrowed_constant_outlives_its_use_and_a_table_is_built_once() {
    let project = with_queue(Project::plain(BORROWED));
    follows_edits(run(&project, &["--auto"]));
    assert_mentions(&project.tune(&["list", "--left"]).exits(0).stdout, &["LISTED: it is used behind a reference"]);
    assert_eq!(run(&project, &["--auto", "--release"]).first, "0 4 0.5 8 true 4 [2, 4]");
}

#[test]
fn wrap_keeps_them_too_and_checks_the_code_of_a_release() {
    let project = with_queue(Project::new(BORROWED));
    project.optimise_only_what_ships();
    let source = format!(
        "{BORROWED}const SHIPPED: usize = 2;\nmacro_rules! zeros {{ ($count:expr) => {{ [0u8; $count] }} }}\n\
         #[cfg(not(debug_assertions))]\nfn shipped() -> usize {{ zeros!(SHIPPED).len() }}\n"
    );
    project.write(tune_tests::GAME, &source);
    assert_mentions(&project.tune(&["wrap"]).exits(0).stderr, &["Left SHIPPED", "Left LISTED"]);
    assert_mentions(&project.source(), &["tunable(kept)]\nconst MIX", "&PRIORITY.kept().value", "RULES.get().spend()"]);
    follows_edits(project.start());
    assert_eq!(Game::start(project.command("cargo").args(["run", "--quiet", "--release"])).first, AS_WRITTEN);
    project.tune(&["strip", "--no-verify"]).exits(0);
    assert_eq!(project.source(), source);
}

#[test]
fn a_dependencys_method_may_borrow_whatever_its_name() {
    let project = Project::plain(
        r#"const LIMITS: outside::Limits = outside::Limits { low: 0.5 };
fn low() -> *const f32 { LIMITS.min() }
fn other() -> *const f32 { LIMITS.with_pointer() }
pub fn show(_: &str) -> String { format!("{} {}", low() == other(), unsafe { *low() }) }
"#,
    );
    let library = "pub struct Limits { pub low: f32 }
        impl Limits { pub fn min(&self) -> *const f32 { &self.low } pub fn with_pointer(&self) -> *const f32 { &self.low } }";
    project.depend_on(&project.library("../outside", "outside", library));
    let mut game = run(&project, &["--auto"]);
    game.set("low", "2");
    assert_eq!(game.show(), "true 2");
}

/// Each of these would dangle, overflow the stack or have another address if it were simply made live.
const AWKWARD: &str = r#"use std::ptr;
#[derive(Clone, Copy)] struct Info { next: *const u8, step: fn(), x: f32 }
#[derive(Clone, Copy)] struct RGB(u8);
struct Limits { low: f32 }
impl Limits { fn min(&self) -> *const f32 { &self.low } }
macro_rules! px { ($x:expr) => { $x * 2.0 } }
macro_rules! red { ($x:expr) => { &RGB($x) } }
const RED: u8 = 41;
const X: f32 = 1.5;
const LIMITS: Limits = Limits { low: 2.5 };
fn pointers() -> (*const Info, *const RGB, *const RGB, *const f32, *const f32) {
    (&Info { next: ptr::null(), step: fill_stack, x: X }, &RGB(RED), red!(42), &px!(3.5), LIMITS.min())
}
fn fill_stack() { std::hint::black_box([0xAAu8; 4096]); }
fn at<T: Copy>(pointer: *const T) -> T { fill_stack(); unsafe { *pointer } }
static LARGE: [u8; 1 << 23] = [3; 1 << 23];
struct Board([u8; 1 << 23]);
impl Board { const EMPTY: Self = Self([4; 1 << 23]); }
struct State { time: u8, next: fn() -> State }
const fn state(time: u8, next: fn() -> State) -> State { State { time, next } }
const IDLE: State = state(11, || WALK);
const WALK: State = state(12, || IDLE);
static SWORD: u8 = 61;
const NEAR: f32 = 0.25;
impl Limits { const FAR: f32 = 8.0; }
type Bounds = Limits;
pub fn show(_: &str) -> String {
    let (info, first, second, width, low) = pointers();
    let pointed = (at(info).x, at(first).0, at(second).0, at(width), at(low));
    let far = Bounds::FAR;
    let mut total: f32 = [NEAR, Bounds::FAR].iter().sum();
    for &step in &[NEAR] { total += step + far }
    let large = (LARGE[9], Board::EMPTY.0.to_vec()[9]);
    format!("{pointed:?} {large:?} {} {} {total}", (IDLE.next)().time, ptr::eq(&SWORD, &SWORD))
}
"#;

#[test]
fn what_cannot_be_kept_is_left_and_a_copied_array_is_not() {
    let follows = |mut game: Game| {
        assert_eq!(game.first, "(1.5, 41, 42, 7.0, 2.5) (3, 4) 12 true 16.5");
        game.api().set(&[("NEAR", "2"), ("FAR", "9"), ("low", "6")]).expect(200);
        let walk = game.api().values().into_iter().find(|value| value["literal"] == "12").unwrap();
        game.api().post("/api/values", json!({ "set": { walk["id"].as_str().unwrap(): "13" } })).expect(200);
        assert_eq!(game.show(), "(1.5, 41, 42, 7.0, 6.0) (3, 4) 13 true 22");
    };
    let project = Project::plain(AWKWARD);
    follows(run(&project, &["--auto"]));
    let left = project.tune(&["list", "--left"]).exits(0).stdout;
    assert_mentions(&left, &["over 64 KiB", "SWORD: it is used for its address"]);
    project.tune(&["reset"]).exits(0);
    assert_mentions(&project.tune(&["wrap"]).exits(0).stderr, &["Left Board::EMPTY", "Left RED", "Left X"]);
    follows(project.start());
}

#[test]
fn generated_code_and_a_long_array_cost_only_themselves() {
    let numbers = "2.5, ".repeat(300);
    let project = Project::plain(&format!(
        r#"const BIAS: f32 = 0.5;
include!(concat!(env!("OUT_DIR"), "/made.rs"));
pub fn show(_: &str) -> String {{ let (speed, all) = (4, [{numbers}]); format!("{{speed}} {{}} {{}}", lift(), all.len()) }}
"#
    ));
    let made = r#"fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", "fn lift() -> f32 { 4.0\n+\nBIAS }").unwrap() }"#;
    project.write("build.rs", made);
    let game = run(&project, &["--auto"]);
    assert_eq!((game.first.as_str(), project.listed().len()), ("4 4.5 300", 2), "`speed`, and `BIAS` for a rebuild");
    let left = project.tune(&["list", "--left"]).exits(0).stdout;
    assert_mentions(&left, &["BIAS: the compiler said", "2.5: it is in an array of over 256 values"]);
}

/// The compiler has run these, and a program that ran them again would crash or differ.
const COMPUTED: &str = r#"const fn count_odd(limit: usize) -> usize {
    let mut marks = [false; 3_000_000];
    let (mut n, mut count) = (1, 0);
    while n < limit { marks[n] = true; count += marks[n] as usize; n += 2; }
    count
}
const LIMIT: usize = 1000;
const ODD: usize = count_odd(LIMIT);
const NOTHING: f32 = 0.0 / 0.0;
const MOST: std::num::NonZeroU8 = std::num::NonZeroU8::MAX;
const fn less(most: u8, by: u8) -> u8 { most - by }
const NEARLY: u8 = less(MOST.get(), 5);
pub fn show(_: &str) -> String {
    let odd = std::thread::spawn(|| ODD).join().unwrap();
    format!("{odd} {:x} {NEARLY}", NOTHING.to_bits())
}
"#;

#[test]
fn an_unedited_constant_is_the_compilers_own_value() {
    let project = Project::plain(COMPUTED);
    let ordinary = project.start().first.clone();
    let follows = |mut game: Game| {
        assert_eq!(game.first, ordinary);
        project.tune(&["set", "NEARLY", "55"]).exits(0);
        assert_eq!(game.show(), ordinary.replace("250", "200"));
        project.tune(&["reset"]).exits(0);
    };
    follows(run(&project, &["--auto"]));
    project.add_runtime();
    project.tune(&["wrap"]).exits(0);
    assert_mentions(&project.source(), &["tunable(kept)]\nconst NEARLY"]);
    follows(project.start());
    project.optimise_only_what_ships();
    assert_eq!(project.launch(&project.build_release()).first, ordinary);
}

#[test]
fn a_drag_back_and_forth_keeps_each_value_once() {
    let project = Project::plain(
        "const ROW: [u8; 2] = [7, u8::MAX];\npub fn show(_: &str) -> String { format!(\"{:p}\", ROW.as_ptr()) }\n",
    );
    let mut game = run(&project, &["--auto"]);
    let places = ["8", "9", "8", "7", "9"].map(|value| (game.set("ROW[0]", value), game.show()).1);
    assert_eq!([&places[2], &places[3], &places[4]], [&places[0], &game.first, &places[1]]);
    assert_ne!(places[0], places[1]);
}

const IMPORTING: &str = "mod hard {
    pub const LIVES: u32 = 700;
    pub const fn same(number: u32) -> u32 { number }
}
const LIVES: u32 = 5;
const BONUS: u32 = 20;
const BY_GLOB: u32 = { use hard::*; same(LIVES) + 3 };
const BY_NAME: u32 = { use hard::{LIVES, same}; same(LIVES) + 4 };
const OTHER: u32 = { use hard::*; same(BONUS) + 6 };
const NESTED: u32 = {
    let nested = LIVES + 7;
    const LIVES: u32 = 800;
    nested
};
pub fn show(_: &str) -> String {
    format!(\"{LIVES} {BY_GLOB} {BY_NAME} {OTHER} {NESTED}\")
}
";

#[test]
fn a_name_that_a_value_declares_or_imports_is_not_taken_for_the_one_outside() {
    let project = Project::plain(IMPORTING);
    let mut game = super::run_alike(&project, &[]);
    project.write(tune_tests::GAME, IMPORTING.replace("= 5", "= 8").replace("= 20", "= 30"));
    game.comes_to_show("8 703 704 36 807");
    project.tune(&["set", "BY_GLOB", "13"]).exits(0);
    project.tune(&["set", "BY_NAME", "14"]).exits(0);
    project.tune(&["set", "nested", "17"]).exits(0);
    project.tune(&["restart"]).exits(0);
    assert_eq!(game.show(), "8 713 714 36 817");
}

const POINTING: &str = "#[derive(Clone, Copy)]
struct View(*const f32);
unsafe impl Sync for View {}
struct Weights([f32; 2]);
impl Weights { const fn view(&self) -> View { View(self.0.as_ptr()) } }
const fn both(weight: f32) -> Weights { Weights([weight, weight]) }
const LIGHT: View = both(1.5).view();
static HEAVY: View = both(2.5).view();
fn first(view: View) -> f32 { std::hint::black_box([u8::MAX; 4096]); unsafe { *view.0 } }
pub fn show(_: &str) -> String { format!(\"{} {}\", first(LIGHT), first(HEAVY)) }
";

#[test]
fn an_edit_leaves_no_pointer_to_the_result_of_a_call_dangling() {
    let project = Project::plain(POINTING);
    project.build_auto();
    project.tune(&["set", "LIGHT", "3.5"]).exits(0);
    project.tune(&["set", "HEAVY", "4.5"]).exits(0);
    assert_eq!(run(&project, &["--auto"]).first, "3.5 4.5");
}
