//! `#[tunable]` on constants, functions and `impl`s, choices, and the table.

use serde_json::json;
use tune_tests::{Project, assert_mentions};

const CONSTANTS: &str = r#"#![forbid(unsafe_code)]
#![deny(warnings)]
use tune_runtime::{Choice, tunable, tune};

/// Pull towards the ground.
#[tunable(range = 0.0..=50.0)]
/// In m/s².
pub const GRAVITY: f32 = 9.5;
#[tunable]
const TERMINAL: f32 = GRAVITY.get() * 2.0;
#[tunable]
const WAVES: &[(&str, &[u8])] = &[("imps", &[1, 2]), ("orcs", &[3])];
#[tunable]
const PAUSE: std::time::Duration = std::time::Duration::from_millis(250);

#[derive(Choice, Debug)]
enum Mode { Easy, #[doc = "Unfair."] Hard = 7 }
macro_rules! declare { ($vis:vis $name:ident: $($(#[$doc:meta])* $variant:ident = $value:expr),*) => {
    #[derive(Choice)] $vis enum $name<const N: usize = 2, const M: bool = true,> where u8: Copy { $($(#[$doc])* $variant = $value,)* }
}; }
declare!(pub(crate) Odd: #[cfg(any())] Hidden = 0, #[doc = "a, b"] First = 1 << 2, r#Second = (9));
const _: () = assert!(<Odd as Choice>::VARIANTS.len() == 2);
#[tunable]
const MODE: Mode = Mode::Easy;
#[tunable]
const ORDER: std::cmp::Ordering = std::cmp::Ordering::Less;

trait Foe { #[tunable] const HEALTH: u8; }
struct Pack<T>(T);
impl<T> Foe for Pack<T> { #[tunable] const HEALTH: u8 = 0x10; }
impl Pack<u8> { #[tunable(kept)] const SIZE: u8 = 6; }
#[tunable(kept)]
const PAIR: [u8; 2] = [<Pack<u8>>::SIZE.get(), Pack::<u8>::SIZE.get()];

pub fn show(_: &str) -> String {
    #[tunable]
    const LOCAL: i32 = -3;
    let copy = GRAVITY;
    let mut sum = 1.0 + copy * 2.0 - GRAVITY / GRAVITY;
    sum += -GRAVITY;
    let other = tune!(Mode::Hard);
    let health = <Pack<u8>>::HEALTH;
    assert_eq!(PAIR.get(), [Pack::<u8>::SIZE.get(); 2]);
    let _ = Pack(0).0;
    format!("{GRAVITY:.1} {TERMINAL} {sum} {WAVES:?} {PAUSE:?} {MODE:?} {other:?} {ORDER:?} {health:x} {}", LOCAL < 0)
}
"#;

#[test]
fn constants_of_any_type_are_live_and_mean_the_same_in_release() {
    let project = Project::new(CONSTANTS);
    let mut game = project.start();
    assert_eq!(game.first, r#"9.5 19 9.5 [("imps", [1, 2]), ("orcs", [3])] 250ms Easy Hard Less 10 true"#);
    assert_eq!(game.value("GRAVITY")["doc"], "Pull towards the ground.\nIn m/s².");
    assert_eq!(game.value("MODE")["choices"], json!(["Easy", "Hard"]));
    assert!(game.api().values().iter().all(|value| value["name"] != "ORDER"));
    assert_mentions(&game.api().set(&[("MODE", "Medium")]).refused(400), &["Easy, Hard"]);

    let edits =
        [("GRAVITY", "20"), ("PAUSE", "5"), ("MODE", "Hard"), ("other", "Easy"), ("HEALTH", "255"), ("LOCAL", "4")];
    game.api().set(&edits).expect(200);
    game.set("SIZE", "8");
    project.tune(&["set", "WAVES.2", "9"]).exits(0);
    project.tune(&["set", "WAVES.3", "elves"]).exits(0);
    let tuned = r#"20.0 40 20 [("imps", [1, 9]), ("elves", [3])] 5ms Hard Easy Less ff false"#;
    game.comes_to_show(tuned);

    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.source(), &["const MODE: Mode = Mode::Hard;", "tune!(Mode::Easy)", "= 0xFF;"]);
    project.optimise_only_what_ships();
    assert_eq!(project.launch(&project.build_release()).first, tuned);
}

#[test]
fn a_choice_is_listed_and_checked_before_any_program_has_run() {
    let project = Project::new("use tune_runtime::tune;\npub fn pick() { let mode = tune!(Mode::Easy); }\n");
    project.write("src/mode.rs", "#[derive(Clone, tune_runtime::Choice)]\npub enum Mode { Easy, Hard }\n");
    assert_mentions(&project.tune(&["set", "mode", "Hard); exit("]).exits(2).stderr, &["Easy, Hard"]);
    project.tune(&["set", "mode", "Hard"]).exits(0);
    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.source(), &["tune!(Mode::Hard)"]);
}

#[test]
fn every_literal_of_a_function_is_live_unless_it_must_be_constant() {
    let project = Project::new(
        r#"#![deny(warnings)]
use tune_runtime::{tunable, tune};
struct Grid<const N: usize>;
#[tunable(group = "Grid")]
impl<const N: usize> Grid<N> {
    const FIXED: [u8; 2] = [1, 2];
    #[tunable]
    const BONUS: u8 = 11;
    fn weights() -> &'static [f32] { &[0.5, 0.25] }
    fn cell(&self, x: i32) -> i32 {
        match x { 0..=4 if x != 3 => x-12, _ => -1 }
    }
}
macro_rules! doubled { ($value:expr) => { tune!($value * 2) }; }
#[tunable]
pub fn show(_: &str) -> String {
    let size = 2.5f32.powi(2);
    let wide = (3_000_000_000 as u64, 97 as char, [7u8; 2]);
    let own = tune!(13, range = 0..=20);
    let cell = Grid::<8>.cell(wide.2.len() as i32);
    assert!(Grid::<8>::FIXED[0] == 1 && matches!(Grid::<8>::weights().len(), 1 | 2));
    format!("{size} {} {} {own} {cell} {} {}", wide.0, wide.1, Grid::<8>::BONUS, doubled!(own + own))
}
"#,
    );
    let mut game = project.start();
    assert_eq!(game.first, "6.25 3000000000 a 13 -10 11 52");
    let values = game.api().values();
    let sources: Vec<&str> = values.iter().map(|value| value["source"].as_str().unwrap()).collect();
    assert_eq!(sources, ["11", "3", "12", "-1", "2", "2.5", "2", "3000000000", "97", "7", "13"]);
    assert_eq!(values[1]["group"], "Grid");

    let set = json!({ values[2]["id"].as_str().unwrap(): "-5", values[5]["id"].as_str().unwrap(): "-3" });
    game.api().post("/api/values", json!({ "set": set })).expect(200);
    let tuned = game.show();
    assert_eq!(tuned, "9 3000000000 a 13 7 11 52");
    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.source(), &["x- -5", "(-3.0f32).powi(2)"]);
    game.kill();
    assert_eq!(project.start().first, tuned);
}

#[test]
fn the_attribute_works_renamed_and_without_the_live_engine() {
    let project =
        Project::new("#[knobs::tunable]\nconst A: u8 = 2;\npub fn show(_: &str) -> String { (A * 2).to_string() }\n");
    let dependency = Project::runtime(r#"package = "tune-runtime", default-features = false, features = ["tunable"]"#);
    project.depend_on(&dependency.replacen("tune-runtime", "knobs", 1));
    let game = project.start();
    assert_eq!((game.first.clone(), game.finish()), ("4".to_owned(), vec![]));
}

#[test]
fn a_game_can_list_set_reset_and_apply_by_name() {
    let project = Project::showing(
        r#"use tune_runtime::table;
    let outcome = match input.split(' ').collect::<Vec<_>>()[..] {
        ["set", name, value] => format!("{:?}", table::set(name, value).map_err(|error| error.to_string())),
        ["reset", name] => format!("{:?}", table::reset(name).is_ok()),
        ["apply"] => format!("{:?}", table::apply().map(|applied| applied.written)),
        _ => table::values().iter().map(|value| format!("{}={}/{:?}", value.name, value.value, value.max)).collect(),
    };
    let speed = tune!(4.0, range = 0.0..=9.0);
    format!("{speed} {outcome}")"#,
    );
    let mut game = project.start();
    assert_eq!(game.first, r#"4 speed=4.0/Some("9.0")"#);
    assert_eq!(game.ask("set speed 6.5"), "6.5 Ok(())");
    assert_mentions(&game.ask("set speed 10"), &["6.5 Err", "outside the range"]);
    assert_mentions(&game.ask("set sped 1"), &["did you mean `speed`"]);
    assert_eq!(game.ask("reset speed"), "4 true");
    game.ask("set speed 7");
    assert_eq!(game.ask("apply"), "7 Ok(1)");
    assert_mentions(&project.source(), &["tune!(7.0, range"]);

    project.optimise_only_what_ships();
    let mut shipped = project.launch(&project.build_release());
    assert_eq!(shipped.first, "7 ");
    assert_mentions(&shipped.ask("set speed 1"), &["7 Err", "not live"]);
}

const IMPORTING: &str = r#"#![deny(warnings)]
use tune_runtime::tunable;
mod hard {
    #[tune_runtime::tunable(kept)]
    pub const LIVES: u32 = 700;
}
#[tunable(kept)]
const LIVES: u32 = 5;
#[tunable(kept)]
const BOTH: [u32; 3] = [{ use hard::*; LIVES.get() }, { use hard::LIVES as MANY; MANY.get() }, LIVES.get()];
pub fn show(_: &str) -> String { format!("{:?}", BOTH.get()) }
"#;

#[test]
fn a_name_in_a_kept_value_keeps_its_meaning_after_an_edit() {
    let project = Project::new(IMPORTING);
    let mut game = project.start();
    assert_eq!(game.first, "[700, 700, 5]");
    project.edit("= 5", "= 6");
    game.comes_to_show("[700, 700, 6]");
    project.edit("= 700", "= 800");
    game.comes_to_show("[800, 800, 6]");
    drop(game);

    project.edit("use hard::*;", "const LIVES: std::num::NonZeroU32 = std::num::NonZeroU32::MIN;");
    assert_mentions(&project.cargo(&["build"]).exits(101).stderr, &["cannot follow `LIVES`"]);
}
