//! The gates and inlining hints of an optimised `--auto` build.

use tune_tests::Project;

use super::{run, run_alike, set_edition};

#[test]
fn an_optimised_table_that_runs_as_written_still_notices_edits_and_captures() {
    let project = Project::plain(
        r#"const BONUS: u8 = [2, 4][0];
fn damage(level: usize) -> (u8, &'static [u8]) {
    match level { 0 => (10 + BONUS, b"a"), _ => (20, b"bc") }
}
fn later() -> fn() -> u8 { || 30 }
pub fn show(_: &str) -> String {
    static KEPT: std::sync::OnceLock<fn() -> u8> = std::sync::OnceLock::new();
    let levels = std::iter::repeat_n("xx".char_indices(), "often".len()).flatten().map(|(level, _)| damage(level).0);
    format!("{} {}", levels.map(u32::from).sum::<u32>(), KEPT.get_or_init(later)())
}
"#,
    );
    let mut game = run(&project, &["--auto", "--release"]);
    assert_eq!(game.first, "160 30");
    for (old, new, shown) in
        [("(20,", "(21,", "165 30"), ("(21,", "(20,", "160 30"), ("[2, 4]", "[3, 4]", "165 30"), ("30", "31", "165 31")]
    {
        project.edit(old, new);
        game.comes_to_show(shown);
    }
    game.api().post("/api/capture", serde_json::json!({ "on": true })).expect(200);
    game.show();
    assert!(
        project.listed().iter().all(|value| value["captured"] == true || value["effect"] == "rebuild"),
        "{:#?}",
        project.listed()
    );
    assert!(!game.messages().iter().any(|line| line.contains("Retrying")), "{:#?}", game.messages());
}

#[test]
fn gated_functions_change_and_drop_what_they_did() {
    let project = Project::plain(
        r#"use std::sync::Mutex;
static LOG: Mutex<String> = Mutex::new(String::new());
struct Guard { id: u8, is_done: bool }
impl Drop for Guard {
    fn drop(&mut self) { *LOG.lock().unwrap() += &format!("{}:{} ", self.id, self.is_done) }
}
impl Guard {
    fn commit(mut self) -> u8 {
        self.is_done = true;
        self.id
    }
}
fn pick(a: Guard, b: Guard, c: Guard, which: u8) -> Guard {
    if which == 0 { a } else if which == 1 { b } else { c }
}
fn unnamed(a: Guard, _: Guard) -> (Guard, u8) {
    (a, 1)
}
fn tail() -> u8 {
    let _local = Guard { id: 7, is_done: false };
    Guard { id: 8, is_done: false }.id
}
pub fn show(_: &str) -> String {
    let new = |id| Guard { id, is_done: false };
    for _ in 0..2 {
        new(1).commit();
        pick(new(2), new(3), new(4), 0);
        unnamed(new(5), new(6));
        tail();
    }
    std::mem::take(&mut LOG.lock().unwrap())
}
"#,
    );
    set_edition(&project, "2021");
    run_alike(&project, &["--release"]);
}

#[test]
fn a_function_among_a_macros_arguments_gets_no_hint() {
    let project = Project::plain(
        r#"const LIMIT: u8 = 3;
macro_rules! function { (fn $name:ident() { $value:expr }) => { fn $name() -> u8 { $value } } }
function! { fn limit() { LIMIT } }
pub fn show(_: &str) -> String { limit().to_string() }
"#,
    );
    let mut game = run_alike(&project, &["--release"]);
    game.set("LIMIT", "4");
    assert_eq!(game.show(), "4");
}
