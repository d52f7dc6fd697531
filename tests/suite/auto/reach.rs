//! The numbers in macros and statics are live wherever nothing could tell.

use tune_tests::{Project, assert_mentions};

use super::run_alike;

#[test]
fn macros_and_statics_are_live_or_left_with_a_reason() {
    let project = Project::new(
        r#"use std::sync::atomic::{AtomicU8, Ordering};
use ui::{children, labelled};
macro_rules! kind { ($it:literal) => { "literal" }; ($it:expr) => { "other" }; }
macro_rules! relay { ($it:expr) => { labelled!($it) }; }
macro_rules! twice { ($it:expr) => { { let both: (f32, f64) = ($it, $it); both } }; }
macro_rules! wide { ($it:expr) => { { let all: (u8, i64, u128) = ($it, $it, $it); all } }; }
macro_rules! one { ($it:tt) => { 1 }; }
macro_rules! count { ($($it:tt)*) => { 0 $(+ one!($it))* }; }
macro_rules! sign { (-$it:expr) => { "minus" }; ($it:expr) => { "plus" }; }
const BASE: i32 = 100;
static WORTH: [i32; 2] = [BASE, 320];
static TWIN: [i32; 2] = [BASE, 320];
static CALLS: AtomicU8 = AtomicU8::new(7);
#[cfg_attr(any(), require(Speed(640.0)))]
struct Ship;
pub fn show(_: &str) -> String {
    let menu = children![(24.5, true), (-36.5, false)];
    let (left, both) = ([kind!(11), labelled!(12), relay!(13), sign!(-14)], (twice!(0.1), count!(15, 16)));
    let is_shared = WORTH.as_ptr() == TWIN.as_ptr();
    let zeros = (twice!(0.0), wide!(0));
    format!("{menu:?} {left:?} {both:?} {zeros:?} {WORTH:?} {is_shared} {}", CALLS.load(Ordering::Relaxed))
}
"#,
    );
    let ui = "#[macro_export]\nmacro_rules! children { ($($child:expr),*) => { $crate::list![$($child),*] } }\n\
              #[macro_export]\nmacro_rules! list { ($($child:expr),*) => { [$($child),*] } }\n\
              #[macro_export]\nmacro_rules! labelled { ($it:expr) => { stringify!($it) } }\n";
    project.write("../ui/Cargo.toml", "[package]\nname = 'ui'\nversion = '1.0.0'\nedition = '2024'\n");
    project.write("../ui/src/lib.rs", ui);
    project.depend_on("ui = { path = '../ui' }");
    let mut game = run_alike(&project, &[]);
    project.edit("-36.5", "40.0");
    project.edit("WORTH: [i32; 2] = [BASE, 320]", "WORTH: [i32; 2] = [BASE, 333]");
    project.edit("twice!(0.1)", "twice!(0.7)");
    project.edit("(twice!(0.0), wide!(0))", "(twice!(2.5), wide!(64))");
    game.set("BASE", "5");
    let unchanged = r#"["literal", "12", "13", "minus"]"#;
    let in_each_type = "((0.7, 0.7), 3) ((2.5, 2.5), (64, 64, 64))";
    game.comes_to_show(&format!("[(24.5, true), (40.0, false)] {unchanged} {in_each_type} [5, 333] false 7"));
    assert_mentions(
        &project.tune(&["list", "--left"]).exits(0).stdout,
        &[
            "11: it is in `kind!`",
            "12: it is in `labelled!`",
            "13: it is in `relay!`",
            "CALLS: it is a `static` that",
            "640.0: it is in an attribute",
        ],
    );
}
