//! Loops in an optimised build: none misses an edit, and one that cannot wait reads its values as it starts.

use serde_json::json;
use tune_tests::{GAME, Game, Project, assert_mentions, named};

use super::{run, run_alike, set_edition};

const LOOPS: &str = r#"use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{LazyLock, Mutex};

struct Name(&'static str, u8);
struct Grid<T>(T);
impl<T> Grid<T> {
    const STRIDE: usize = 2;
}
const GAIN: f32 = 1.5;
const NAME: Name = Name("a", 20);
const TABLE: [u32; 2] = table(30);
const fn table(step: u32) -> [u32; 2] { [step, step + step] }

/*tunable*/
fn sums(cells: &[u8]) -> Option<(f32, u32, u128)> {
    let total = cells.iter().map(|&cell| f32::from(cell) * GAIN - -0.25).sum::<f32>();
    let (mut sum, mut wide) = (0, 0);
    let at = |index: usize| cells.get(index / 7).copied();
    'cells: for index in 0..cells.len() {
        let name = NAME;
        sum += TABLE[index % Grid::<u8>::STRIDE] + u32::from(name.1 + at(index)?) + name.0.len() as u32;
        while wide < 50 {
            wide += 11;
            continue 'cells;
        }
    }
    'all: for &cell in cells {
        if sum == u32::MAX {
            sum = 99 + TABLE[usize::from(cell)];
            break 'all;
        }
    }
    for _ in cells {
        for &cell in cells { sum += u32::from(cell) / 200 }
    }
    match cells {
        [] => for _ in cells { sum += 300 }
        _ => for _ in cells { sum = sum.min(4000) }
    }
    Some((total, sum, wide))
}

/*tunable*/
fn main_loop(frames: SyncSender<u32>) {
    for _ in 0..u32::MAX {
        let mut shade = 0;
        for _ in 0..cells().len() {
            shade += 40;
        }
        frames.send(shade + 1000).unwrap();
    }
}

fn cells() -> Vec<u8> { b"\x01\x02".to_vec() }

pub fn show(_: &str) -> String {
    static FRAMES: LazyLock<Mutex<Receiver<u32>>> = LazyLock::new(|| {
        let (sender, frames) = sync_channel(0);
        std::thread::spawn(|| main_loop(sender));
        Mutex::new(frames)
    });
    format!("{:?} {}", sums(&cells()).unwrap(), FRAMES.lock().unwrap().recv().unwrap())
}
"#;

fn follows_edits(project: &Project, game: &mut Game, edits: &[(&str, &str, &str)]) {
    let first = "(5.0, 134, 22) 1080";
    assert_eq!(game.first, first);
    for &(old, new, shown) in edits {
        project.edit(old, new);
        game.comes_to_show(shown);
        project.edit(new, old);
        game.comes_to_show(first);
    }
}

const LITERAL_EDITS: &[(&str, &str, &str)] = &[
    ("-0.25", "-0.75", "(6.0, 134, 22) 1080"),
    ("+= 11", "+= 100000000000000000000000", "(5.0, 134, 100000000000000000000000) 1080"),
    ("+= 40", "+= 41", "(5.0, 134, 22) 1082"),
    ("+ 1000", "+ 2000", "(5.0, 134, 22) 2080"),
];

fn captures_only_what_is_reached(project: &Project, game: &mut Game) {
    game.api().post("/api/capture", json!({ "on": true })).expect(200);
    game.show();
    let listed = project.listed();
    let is_captured = |literal| listed.iter().find(|value| value["literal"] == literal).unwrap()["captured"] == true;
    assert_eq!([is_captured("11"), is_captured("99")], [true, false]);
}

#[test]
fn loops_follow_each_kind_of_edit_under_auto() {
    let project = Project::plain(LOOPS);
    set_edition(&project, "2021");
    let mut game = run_alike(&project, &["--release"]);
    let constant_edits = [
        ("= 1.5", "= 2.5", "(8.0, 134, 22) 1080"),
        ("\"a\", 20", "\"ab\", 21", "(5.0, 138, 22) 1080"),
        ("table(30)", "table(31)", "(5.0, 137, 22) 1080"),
        ("usize = 2", "usize = 1", "(5.0, 104, 22) 1080"),
    ];
    follows_edits(&project, &mut game, &[LITERAL_EDITS, &constant_edits].concat());
    captures_only_what_is_reached(&project, &mut game);
    assert_eq!(named(&project.listed(), "GAIN")["captured"], true);
}

/// Each of these loops waits in its own way, and never ends. `show` gives the speed that each has last read.
const WAITING: &str = r#"use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Once, mpsc};
use std::time::Duration;

static SHOWN: [AtomicU32; 6] = [const { AtomicU32::new(0) }; 6];
fn tick(lane: &str, speed: f32) {
    SHOWN[lane.len()].store(speed as u32, SeqCst);
    std::thread::sleep(Duration::from_millis(5));
}
fn sleep(speed: f32) { tick("", speed) }
struct Frame;
impl Frame { fn new(speed: f32) -> Self { tick("a", speed); Self } }
struct Guard { speed: f32 }
impl Drop for Guard { fn drop(&mut self) { tick("ab", self.speed) } }
/// It knows its length, as a slice does.
struct Ticks<'a>(&'a std::cell::Cell<f32>, &'static str);
impl<'a> Iterator for Ticks<'a> {
    type Item = *mut f32;
    fn next(&mut self) -> Option<*mut f32> { tick(self.1, self.0.get()); Some(self.0.as_ptr()) }
    fn size_hint(&self) -> (usize, Option<usize>) { (usize::MAX, Some(usize::MAX)) }
}
fn places(lane: &'static str) -> impl Iterator<Item = &'static mut f32> {
    Ticks(Box::leak(Box::default()), lane).map(|place| unsafe { &mut *place })
}
/*tunable*/ fn by_sleep() { for _ in u32::MIN..u32::MAX { sleep(11.0); } }
/*tunable*/ fn by_new() { for _ in u32::MIN..u32::MAX { Frame::new(12.0); } }
/*tunable*/ fn by_drop() { for _ in u32::MIN..u32::MAX { let _guard = Guard { speed: 13.0 }; } }
/*tunable*/ fn by_iterator() { let all = places("abc"); for (_, speed) in (u32::MIN..u32::MAX).zip(all) { *speed = 14.0; } }
/*tunable*/ fn by_generic<'a>(all: impl Iterator<Item = &'a mut f32>) { for speed in all { *speed = 15.0; } }
/*tunable*/ fn by_channel(all: mpsc::Receiver<&mut f32>) { for speed in all { *speed = 16.0; } }
pub fn show(_: &str) -> String {
    static START: Once = Once::new();
    START.call_once(|| {
        let (sender, receiver) = mpsc::sync_channel(usize::MIN);
        [by_sleep, by_new, by_drop, by_iterator, || by_generic(places("abcd"))].map(std::thread::spawn);
        std::thread::spawn(|| by_channel(receiver));
        std::thread::spawn(move || places("abcde").try_for_each(|place| sender.send(place)));
    });
    format!("{SHOWN:?}")
}
"#;

#[test]
fn no_loop_that_waits_misses_an_edit() {
    let follows = |project: &Project, mut game: Game| {
        game.comes_to_show("[11, 12, 13, 14, 15, 16]");
        project.write(GAME, project.source().replace(" 1", " 2").replace("(1", "(2"));
        game.comes_to_show("[21, 22, 23, 24, 25, 26]");
    };
    let project = Project::plain(WAITING);
    follows(&project, run(&project, &["--auto", "--release"]));
    let project = tunable(WAITING);
    follows(&project, project.start());
}

fn tunable(source: &str) -> Project {
    let project = Project::new(&source.replace("/*tunable*/", "#[tune_runtime::tunable]"));
    project.depend_on(&format!("{}[profile.dev.package.{}]\nopt-level = 2\n", Project::runtime(""), project.name()));
    project
}

/// Only an operator of the program's own can get between two turns of such a loop. This one makes an edit there.
const HOISTED: &str = r#"struct Probe(Vec<f32>);
impl std::ops::AddAssign<f32> for Probe {
    fn add_assign(&mut self, gain: f32) {
        self.0.push(gain);
        tune_runtime::table::set("gain", gain + gain).unwrap();
    }
}
/*tunable*/
pub fn show(_: &str) -> String {
    let mut probe = Probe(Vec::new());
    for _ in b"ab" {
        let gain = 1.5;
        probe += gain;
    }
    format!("{:?}", probe.0)
}
"#;

#[test]
fn a_loop_that_only_does_arithmetic_reads_its_values_once() {
    let project = tunable(HOISTED);
    let mut game = project.start();
    assert_eq!([game.first.clone(), game.show()], ["[1.5, 1.5]", "[3.0, 3.0]"]);
    game.finish();
    project.write(GAME, HOISTED);
    project.tune(&["reset"]).exits(0);
    let mut game = run(&project, &["--auto"]);
    assert_eq!([game.first.clone(), game.show()], ["[1.5, 1.5]", "[3.0, 3.0]"]);
}

const STRUCTURAL: &str = "pub fn show(input: &str) -> String {
    let lives = 1;
    format!(\"{} {lives}\", (input.len() + 60) / 6)
}
";

#[test]
fn a_structural_number_needs_one_rebuild_and_is_live_from_then_on() {
    let project = Project::plain(STRUCTURAL);
    let mut game = run(&project, &["--auto", "--release"]);
    let effect = |literal: &str| project.listed().iter().find(|it| it["literal"] == literal).unwrap()["effect"].clone();
    assert_eq!(["1", "60", "6"].map(|literal| effect(literal) == "rebuild"), [false, false, true]);
    let id = project.listed().iter().find(|value| value["literal"] == "6").unwrap()["id"].as_str().unwrap().to_owned();
    project.tune(&["set", &id, "3"]).exits(0);
    assert_eq!(game.show(), "10 1");
    project.tune(&["restart"]).exits(0);
    assert_eq!(game.show(), "20 1");
    project.tune(&["set", &id, "2"]).exits(0);
    assert_eq!(game.show(), "30 1");
    project.tune(&["apply"]).exits(0);
    project.tune(&["restart", "--build"]).exits(0);
    assert_ne!(effect("2"), "rebuild");
}

#[test]
fn only_makes_just_those_values_live_and_keeps_the_pending_edits() {
    let project = Project::plain(&format!("const MOST: u8 = 9;\nconst LEAST: u8 = 2;\n{STRUCTURAL}"));
    project.edit("{lives}", "{lives} {MOST} {LEAST}");
    project.build_auto();
    project.tune(&["set", "lives", "4"]).exits(0);
    let mut game = run(&project, &["--only", "^MOST$", "--only=/$", "--release"]);
    let literals: Vec<_> = project.listed().iter().map(|value| value["literal"].clone()).collect();
    assert_eq!(literals, ["9", "1", "6"]);
    project.edit("/ 6", "/ 5");
    game.set("MOST", "8");
    game.comes_to_show("12 4 8 2");
    game.finish();
    assert_mentions(&project.tune(&["build", "--only", "speed"]).exits(2).stderr, &["no value matches `--only speed`"]);
}

#[test]
fn loops_follow_edits_in_a_tunable_function() {
    let project = tunable(LOOPS);
    let mut game = project.start();
    follows_edits(&project, &mut game, LITERAL_EDITS);
    captures_only_what_is_reached(&project, &mut game);
}
