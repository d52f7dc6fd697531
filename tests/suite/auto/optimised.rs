//! An optimised `--auto` build.

use tune_tests::Project;

use super::{run, run_alike};

#[test]
fn a_small_function_and_a_closure_notice_edits_and_captures() {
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
