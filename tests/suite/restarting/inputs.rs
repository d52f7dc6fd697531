//! A restart builds for whatever cargo would build for.

use tune_tests::{Game, Project, eventually};

use super::restart;

const SHARING: &str = r#"#[path = "shared.rs"]
mod shared;
pub fn show(_: &str) -> String { format!("{} {} {}", shared::GRID, shared::depth(), env!("BUILT")) }"#;

const SHARING_SCRIPT: &str = r#"#[path = "src/shared.rs"]
mod shared;
fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    println!("cargo:rustc-env=BUILT={} {}", shared::GRID, shared::depth());
}"#;

#[test]
fn what_a_build_script_shares_is_the_same_in_both() {
    let project = Project::plain(SHARING);
    project.write("src/shared.rs", "pub const GRID: u8 = 8;\npub fn depth() -> u8 {\n    let deep = 3;\n    deep\n}\n");
    project.write("build.rs", SHARING_SCRIPT);
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    let api = game.api();
    assert!(!restart(&api), "a build script alone is no reason to build");

    game.set("GRID", "9");
    assert_eq!((game.show().as_str(), &api.value("GRID")["effect"]), ("8 3 8 3", &"rebuild".into()));
    assert!(restart(&api));
    assert_eq!(game.show(), "9 3 9 3");

    game.set("deep", "4");
    project.tune(&["apply"]).exits(0);
    assert!(restart(&api));
    assert_eq!(game.show(), "9 4 9 4");
    assert!(!restart(&api));
    game.finish();
}

const COUNTING_SCRIPT: &str = r#"fn main() {
    WATCH
    let levels = std::fs::read_dir("FOLDER/deep").unwrap().map(|level| std::fs::read_to_string(level.unwrap().path()));
    println!("cargo:rustc-env=BUILT={}", levels.map(|level| level.unwrap().len()).sum::<usize>());
}"#;

#[test]
fn a_folder_that_a_build_script_reads_is_an_input() {
    // A script that names nothing depends on its whole package.
    for (folder, watch) in [("../levels", r#"println!("cargo:rerun-if-changed=../levels");"#), ("levels", "")] {
        let project = Project::plain(r#"pub fn show(_: &str) -> String { env!("BUILT").to_owned() }"#);
        let level = |name: &str| project.path(format!("{folder}/deep/{name}"));
        project.write(level("one"), "a");
        project.write("build.rs", COUNTING_SCRIPT.replace("WATCH", watch).replace("FOLDER", folder));
        let mut game = Game::start(&mut project.tune_command(&["run"]));
        let mut restarted = |builds: bool| {
            let said = project.tune(&["restart"]).exits(0).stderr;
            assert_eq!(said.contains("after a build"), builds, "{said}");
            game.show()
        };
        assert_eq!(restarted(false), "1");
        project.write(level("one"), "abc");
        assert_eq!(restarted(true), "3");
        project.write(level("two"), "de");
        assert_eq!(restarted(true), "5");
        std::fs::remove_file(level("two")).unwrap();
        project.write(level("one"), "ab");
        assert_eq!(restarted(true), "2");
        assert_eq!(restarted(false), "2");
        game.finish();
    }
}

#[test]
fn files_that_the_host_does_not_follow_are_inputs_and_those_of_other_programs_are_not() {
    let show = r#"#[path = "../../outside.rs"]
mod outside;
pub fn show(_: &str) -> String { format!("{} {:?}", outside::NAME, option_env!("LEVEL")) }"#;
    let project = Project::plain(show);
    project.write("../outside.rs", r#"pub const NAME: &str = "a";"#);
    project.write("examples/other.rs", "fn main() {}");
    let mut game = Game::start(&mut project.tune_command(&["run"]));
    let builds = || project.tune(&["restart"]).exits(0).stderr.contains("after a build");

    project.write("examples/other.rs", "fn main() { main() }");
    assert!(!builds());
    project.write("../outside.rs", r#"pub const NAME: &str = "b";"#);
    assert!(builds());
    assert_eq!(game.show(), "b None");
    project.write(".cargo/config.toml", "env.LEVEL = '3'");
    assert!(builds());
    assert_eq!(game.show(), "b Some(\"3\")");
    game.finish();

    // Nothing is known of this build's inputs, so cargo is asked.
    let mut game = Game::start(&mut project.tune_command(&["run", "--message-format", "short"]));
    assert_eq!([builds(), builds()], [true, false]);
    eventually(|| game.show(), "b Some(\"3\")");
    game.finish();
}

#[test]
fn what_a_restart_has_built_is_not_built_again() {
    let project = Project::plain("pub fn show(_: &str) -> String {\n    [(); 2].len().to_string()\n}\n");
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    project.edit("[(); 2]", "[(); 3]");
    assert!(restart(&game.api()));
    assert!(!restart(&game.api()));
    assert_eq!(game.show(), "3");
}

#[test]
fn a_root_file_that_cannot_be_read_fails_the_build() {
    let project = Project::plain("pub fn show(_: &str) -> String {\n    2.to_string()\n}\n");
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    let main = project.read("src/main.rs");
    let in_merge = format!("<<<<<<< ours\n=======\nfn more() {{}}\n>>>>>>> theirs\n{main}").into_bytes();
    for broken in [in_merge, [b"// \xff\n", main.as_bytes()].concat()] {
        project.write("src/main.rs", broken);
        tune_tests::assert_mentions(&project.tune(&["restart"]).exits(101).stderr, &["src/main.rs"]);
        assert_eq!(game.show(), "2");
        project.write("src/main.rs", &main);
        project.tune(&["restart"]).exits(0);
    }
}

#[test]
fn a_program_that_reads_no_live_value_has_a_panel() {
    let project =
        Project::plain("const N: usize = 2;\npub fn show(_: &str) -> String {\n    [(); N].len().to_string()\n}\n");
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    game.set("N", "3");
    assert!(restart(&game.api()));
    assert_eq!(game.show(), "3");
}
