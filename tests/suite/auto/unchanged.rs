//! With no edits, a project compiles and behaves under `--auto` as it does without.

use tune_tests::{GAME, Project, assert_mentions};

use super::{run, run_alike, set_edition};

#[test]
fn an_untouched_program_cannot_tell() {
    let project = Project::plain("\u{feff}#![deny(warnings)]\r\n#![forbid(unsafe_code)]\r\n");
    project
        .write("src/main.rs", project.read("src/main.rs").replace("allow(unused)", "deny(unused_crate_dependencies)"));
    let game = r#"const LIMIT: usize = 2;
include!(concat!(env!("OUT_DIR"), "/made.rs"));
fn panic_of(work: fn()) -> String {
    let (sender, said) = std::sync::mpsc::channel();
    std::panic::set_hook(Box::new(move |info| sender.send(info.to_string().replace('\n', " ")).unwrap()));
    std::panic::catch_unwind(work).unwrap_err();
    said.recv().unwrap()
}
fn type_of<T>(_: T) -> &'static str { std::any::type_name::<T>() }
pub fn show(_: &str) -> String {
    let numbers: Vec<u32> = Vec::new();
    assert_eq!(numbers, []);
    let panics = [
        panic_of(|| { let é = vec![1.5, -2.0]; let _ = é[0] * 3.0 + é[LIMIT]; }),
        panic_of(|| { let _ = 4 + (250 + std::hint::black_box(9u8)); }),
        panic_of(|| assert!(std::hint::black_box(1) > LIMIT + 1)),
    ];
    let types = [type_of(1), type_of(1.0), type_of(LIMIT), type_of(2.0 * 1f32)];
    let casts = (3_000_000_000 as u64, 5_000_000_000 as Id, { 6_000_000_000 } as core::primitive::u64, 97 as char, -128i8, (1 << 4) as f32, -2.0f32.abs());
    let texts = [include_str!("../note.txt"), include_str!("../../above.txt"), MADE, file!(), module_path!()];
    format!("{panics:?} {types:?} {casts:?} {texts:?} {}:{} {:?}", line!(), column!(), include_str!("quoted.rs"))
}
#[path = "quoted.rs"]
#[allow(dead_code)]
mod quoted;
type Id = u64;
"#;
    project.write(GAME, project.source() + &game.replace('\n', "\r\n"));
    project.write("src/quoted.rs", "fn f() -> u8 { 5 }");
    project.write("note.txt", "note");
    project.write("../above.txt", "above");
    let made = r#"fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", format!("const MADE: &str = \"{}\";", 2 + 2)).unwrap() }"#;
    project.write("build.rs", made);
    assert_mentions(
        &project.start().first,
        &["game.rs:16:70", "assertion failed: std::hint::black_box(1) > LIMIT + 1"],
    );

    assert_eq!(run_alike(&project, &[]).value("LIMIT")["read"], "current");
}

#[test]
fn code_that_shares_a_line_keeps_its_columns_and_is_live() {
    let project = Project::new(concat!(
        "const A: u8 = 2; pub fn here(_: u8) -> String { std::panic::Location::caller().to_string() } ",
        "fn f() -> String { format!(\"{} {}\", 3 + A, column!()) } struct S; #[allow(unused)] impl S { fn g() -> u32 {\n",
        "tune_runtime::tune!(40) + 5 } } pub fn show(_: &str) -> String { [f(), S::g().to_string(), column!().to_string(), at(6)].join(\" \") }\n",
        "#[track_caller] fn at(n: u8) -> String { format!(\"{n} {}\", std::panic::Location::caller()) } fn é() -> u8 { 7 }\n",
    ));
    let expected = project.start().first.clone();
    let mut game = run(&project, &["--auto"]);
    assert_eq!(game.first, expected);
    for (old, new) in [("= 2;", "= 4;"), ("3 + A", "4 + A"), ("(40) + 5", "(50) + 6"), ("at(6)", "at(9)")] {
        project.edit(old, new);
    }
    game.comes_to_show(&expected.replacen("5 ", "8 ", 1).replace(" 45 ", " 56 ").replace(" 6 src", " 9 src"));
    let left = project.tune(&["list", "--left"]).exits(0).stdout;
    assert_mentions(&left, &["7: it is in an item that does not start a line of its own"]);
}

#[test]
fn an_item_on_the_first_line_keeps_its_edition() {
    let project = Project::plain(
        r#"fn gen(async: u8, text: &String) -> impl Iterator<Item = u8> { async..text.len() as u8 + 3 }
mod tail;
pub fn show(_: &str) -> String {
    let text = String::new();
    let numbers = gen(1, &text);
    drop(text);
    format!("{} {}", numbers.count(), tail::order())
}
"#,
    );
    project.write(
        "src/game/tail.rs",
        r#"fn drops(log: &Log) -> u8 { let _local = Noisy(1, log); Noisy(2, log).0 }
type Log = ::std::cell::RefCell<String>;
struct Noisy<'a>(u8, &'a Log);
impl<'a> Drop for Noisy<'a> { fn drop(&mut self) { *self.1.borrow_mut() += &self.0.to_string() } }
pub fn order() -> String { let log = Log::default(); drops(&log); log.into_inner() }
"#,
    );
    set_edition(&project, "2015");
    let mut game = run_alike(&project, &[]);
    assert_eq!(game.first, "2 12");
    project.edit("+ 3", "+ 4");
    game.comes_to_show("3 12");
}

#[test]
fn comments_that_look_like_inner_docs_hide_nothing() {
    let project = Project::plain(
        "/*! Real. /* nested */ */\n/*\n//! Old.\n*/\npub fn show(_: &str) -> String {\n    let speed = 4;\n    speed.to_string()\n}\n",
    );
    let mut game = run_alike(&project, &[]);
    game.set("speed", "5");
    assert_eq!(game.show(), "5");
}

#[test]
fn crate_roots_of_every_style_take_the_kit() {
    let project = Project::showing("let speed = 4; format!(\"{speed} {}\", tune!(1))");
    let lints = "forbid(unsafe_code, macro_use_extern_crate, unused_extern_crates, unused_qualifications)";
    project.write(
        "src/main.rs",
        project
            .read("src/main.rs")
            .replace("#![allow", &format!("#![{lints}]\n#![allow"))
            .replace("unused)", "unused_variables)"),
    );
    project.write("tests/common.rs", "pub fn helper() {}\n");
    project.write("tests/uses_common.rs", "mod common;\n#[test]\nfn t() { common::helper() }\n");
    project.write("tests/hygiene.rs", "#![no_implicit_prelude]\n");
    assert_mentions(&project.tune(&["test", "--auto"]).exits(0).stderr, &["Tuning 1 value;"]);
}

#[test]
fn macros_cannot_tell_and_stay_importable() {
    let project = Project::plain(
        r#"pub const LIMIT: u8 = 3;
const NAMED: u8 = 1;
const COUNTED: u8 = 1;
const PASSED: u8 = 2;
#[macro_export]
macro_rules! limit {
    () => { $crate::game::LIMIT };
}
macro_rules! kind { ($name:ident) => { "name" }; ($other:expr) => { "other" }; }
macro_rules! count { () => { "" }; ($first:tt $($rest:tt)*) => { concat!("x", count!($($rest)*)) }; }
macro_rules! pass { () => {}; ($($all:tt)*) => { $($all)* }; }
pub fn show(_: &str) -> String {
    format!("{} {} {} {}", crate::limit!(), kind!(NAMED), count!(COUNTED), pass!(PASSED))
}
"#,
    );
    let mut game = run_alike(&project, &[]);
    game.api().set(&[("LIMIT", "4"), ("PASSED", "5")]).expect(200);
    assert_eq!(game.show(), "4 name x 5");
}

#[test]
fn failed_assertions_say_what_they_did() {
    let project = Project::plain(
        r#"const LIMIT: usize = 2;
fn said(work: fn()) -> String {
    let payload = std::panic::catch_unwind(work).unwrap_err();
    format!("{:?}", payload.downcast_ref::<&str>())
}
pub fn show(input: &str) -> String {
    [
        said(|| assert!("a  b".len() == LIMIT)),
        said(|| assert!(LIMIT > 5,)),
        said(|| assert!(Result::<usize, u8>::Ok(LIMIT).is_err())),
        said(|| assert!(LIMIT > 5, "own")),
        said(|| assert!(input_is_long() &&false)), 1.to_string(),
    ].concat()
}
fn input_is_long() -> bool { false }
"#,
    );
    set_edition(&project, "2018");
    assert_eq!(run_alike(&project, &[]).value("LIMIT")["read"], "current");
}

#[test]
fn a_macro_that_prints_its_arguments_prints_them_as_written() {
    let project = Project::plain(
        r#"const SHOWN: u8 = 1;
const CHECKED: u8 = 2;
const ENSURED: u8 = 3;
const EXPLAINED: u8 = 4;
macro_rules! check { () => { assert!(std::hint::black_box(CHECKED) > 5) }; }
include!(concat!("../", "checks.rs"));
pub fn show(_: &str) -> String {
    dbg!(dbg!(SHOWN) + 2);
    let said = std::panic::catch_unwind(|| check!()).unwrap_err();
    format!("{:?} {} {}", said.downcast_ref::<&str>(), ensure!(ENSURED > 0), ensure!(EXPLAINED, "why"))
}
"#,
    );
    // Out of the survey's sight, as another crate's macro is.
    project.write(
        "checks.rs",
        "macro_rules! ensure { ($it:expr) => { stringify!($it) }; ($it:expr, $why:expr) => { $it }; }",
    );
    let mut game = run_alike(&project, &[]);
    game.message("] dbg!(SHOWN) + 2 = 3");
    game.set("EXPLAINED", "5");
    assert!(game.show().ends_with("ENSURED > 0 5"));
}

#[test]
fn doc_tests_without_backticks_still_compile() {
    let project = Project::plain("pub fn show(_: &str) -> String { String::new() }");
    let test = |name| format!("assert_eq!({}::{name} + 1, 2);", project.name());
    let (indented, fenced) = (test("A"), test("B"));
    project.write(
        "src/lib.rs",
        format!("/// So:\n///\n///     {indented}\npub const A: u8 = 1;\n/// ~~~\n/// {fenced}\n/// ~~~\npub const B: u8 = 1;\n"),
    );
    assert_mentions(&project.tune(&["test", "--auto", "--doc"]).exits(0).stdout, &["2 passed"]);
}
