//! Loops that take their values on entry in an optimised build, and those that must not.

use serde_json::json;
use tune_tests::{Game, Project, named};

use super::{run_alike, set_edition};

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
fn kernels(cells: &[u8]) -> Option<(f32, u32, u128)> {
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
        if sum == u32::MAX {
            sum = 99;
        }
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
    format!("{:?} {}", kernels(&cells()).unwrap(), FRAMES.lock().unwrap().recv().unwrap())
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
    ("/ 7", "/ 1", "(5.0, 135, 22) 1080"),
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
fn kernels_and_main_loops_follow_each_kind_of_edit_under_auto() {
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

const HELPERS: &str = r#"const LIFT: f32 = 0.5;
const WEIGHTS: [u64; 5] = [1, 2, 3, 4, 50];
const STEPS: [u8; 2] = steps(6);
const fn steps(step: u8) -> [u8; 2] { [step, step] }

struct Ball { height: f32 }
impl Ball {
    const DAMPING: f32 = 0.25;
    fn fall(&mut self, by: f32) { self.height += self.lifted(by) * Self::DAMPING; }
    #[inline]
    pub(crate) fn lifted(&self, mut by: f32,) -> f32 { by = ease(by); by + LIFT }
    fn to_degrees_twice(self) -> f32 { self.height * 8.0 }
    fn exp_m1(&self) -> f32 { self.height + 9.0 }
}
fn ease(t: f32) -> f32 { t * 4.0 }
fn weight(pairs: &std::collections::HashMap<u8, u8>, depth: u8) -> Option<u64> {
    if depth > 0 { return weight(pairs, depth - 1); }
    Some(WEIGHTS[4] + u64::from(STEPS[1]) + 1400 / 7)
}
fn pick(bytes: &[u8]) -> &u8 { if bytes.len() > 70 { &bytes[0] } else { &bytes[1] } }
#[allow(unused_variables)]
fn drained(mut bytes: Vec<u8>, unused: u8) -> u64 { bytes.drain(..).len() as u64 * 300 }

pub fn show(_: &str) -> String {
    let (mut balls, mut sum) = ([Ball { height: f32::default() }], u64::default());
    let pairs = Default::default();
    let mut by = std::convert::identity(f32::default());
    for _ in &balls {
        by = by.exp_m1() + 1.0;
    }
    for ball in &mut balls {
        ball.fall(by);
        sum += weight(&pairs, 2).unwrap() + u64::from(*pick(b"\x01\0")) + drained(vec![u8::MIN], u8::MIN) - 300;
    }
    let [ball] = balls;
    format!("{} {} {sum}", ball.exp_m1(), ball.to_degrees_twice())
}
"#;

#[test]
fn a_kernel_follows_edits_in_the_functions_that_it_calls() {
    let project = Project::plain(HELPERS);
    set_edition(&project, "2021");
    let mut game = run_alike(&project, &["--release"]);
    let first = "10.125 9 256";
    assert_eq!(game.first, first);
    for (old, new, shown) in [
        ("t * 4.0", "t * 12.0", "12.125 25 256"),
        ("= 0.5", "= 4.5", "11.125 17 256"),
        ("0.25", "0.75", "12.375 27 256"),
        ("+ 1.0", "+ 2.0", "11.125 17 256"),
        ("4, 50", "4, 60", "10.125 9 266"),
        ("steps(6)", "steps(7)", "10.125 9 257"),
        ("1400", "2100", "10.125 9 356"),
        ("/ 7", "/ 14", "10.125 9 156"),
        ("> 70", "> 0x1", "10.125 9 257"),
        ("* 300", "* 305", "10.125 9 261"),
    ] {
        project.edit(old, new);
        game.comes_to_show(shown);
        project.edit(new, old);
        game.comes_to_show(first);
    }
}

#[test]
fn kernels_and_main_loops_follow_edits_in_a_tunable_function() {
    let project = Project::new(&LOOPS.replace("/*tunable*/", "#[tune_runtime::tunable]"));
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml") + &format!("\n[profile.dev.package.{}]\nopt-level = 1\n", project.name()),
    );
    let mut game = project.start();
    follows_edits(&project, &mut game, LITERAL_EDITS);
    captures_only_what_is_reached(&project, &mut game);
}
