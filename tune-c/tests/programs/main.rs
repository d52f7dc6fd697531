//! Builds a C and a C++ program with CMake, and runs them under the address sanitizer in a project that has no `Cargo.toml`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tune_tests::{Game, Outcome, Page, Project, assert_mentions, checkout};

static LIVE: LazyLock<PathBuf> = LazyLock::new(|| build("Debug"));

const GOBLIN: &str = r#"{
  // Steps a second
  "speed": 2.5, "flies": true, "score": -9007199254740993,
  "tag": "né", "name": "a name that is too long to be stored in place",
  "drops": [1, 2], "home": { "x": 0.5 }, "path": [{}, { "turn": -128 }]
}
"#;
const LOADED: &str = "2.5 1 3 -9007199254740993 né a name that is too long to be stored in place 1,2,9 0.5 -128 | 4";
const FIRST: &str = "1 0 3 0 a nobody 7,8,9 0 5";

fn build(configuration: &str) -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let folder = target.join(format!("cmake-{configuration}"));
    let mut configure = Command::new("cmake");
    configure.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs")).arg("-B").arg(&folder);
    configure.arg(format!("-DCMAKE_BUILD_TYPE={configuration}"));
    if configuration == "Debug" {
        configure.arg("-DTUNE_FEATURES=ron,toml,yaml");
    }
    // The other tests have built the runtime there.
    configure.arg(format!("-DTUNE_TARGET_DIR={}", target.with_file_name("projects").display()));
    for command in [&mut configure, Command::new("cmake").arg("--build").arg(&folder)] {
        let output = command.output().expect("CMake is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    }
    folder
}

/// The program lies in a build folder, beside a copy of a data file.
fn start(program: &Path) -> (Project, Game) {
    let project = Project::new("");
    fs::remove_file(project.path("Cargo.toml")).unwrap();
    project.write("CMakeLists.txt", "");
    project.write("assets/goblin.json", GOBLIN);
    project.write("assets/bat.json", r#"{ "speed": 4 }"#);
    project.write("build/assets/goblin.json", GOBLIN);
    fs::copy(program, project.path("build/game")).unwrap();
    // Cargo's search path leads to another build of the shared library.
    let game = Game::start(project.command(project.path("build/game")).env_remove("LD_LIBRARY_PATH"));
    (project, game)
}

fn follows_its_files(program: &str) -> Game {
    let (project, mut game) = start(&LIVE.join(program));
    assert_eq!(game.first, LOADED);

    game.set("home.x", "0.75");
    assert_eq!(game.ask("peek"), LOADED);
    assert_eq!(game.show(), LOADED.replace("0.5", "0.75"));
    game.api().set(&[("path[1].turn", "128")]).expect(400);
    game.api().set(&[("tag", "four")]).expect(400);
    assert!(project.tune_command(&["apply"]).current_dir(project.path("assets")).output().unwrap().status.success());
    assert_eq!(project.read("assets/goblin.json"), GOBLIN.replace("0.5", "0.75"));

    game.ask("sync");
    game.ask("hurt");
    project.write("assets/goblin.json", "{ \"speed\": 3,\n  \"drops\": [1, 70000] }");
    assert_mentions(&game.message("70000"), &["assets/goblin.json:2:16", "`drops[1]`"]);
    assert_eq!(game.show(), LOADED.replace("0.5", "0.75").replace("1 3 -", "1 2 -"));
    project.write("assets/goblin.json", r#"{ "speed": 3, "lifes": 1 }"#);
    game.comes_to_show("3 0 2 0 a nobody 7,8,9 0 5 | 4");
    game.message("did you mean `lives`?");

    game.ask("release");
    project.write("assets/bat.json", r#"{ "speed": 5 }"#);
    project.write("assets/hero.png", "pixels");
    assert_eq!(game.ask("sync"), "assets/hero.png 0");
    project.write("assets/goblin.json", "{}");
    assert_eq!([game.ask("sync"), game.ask("sync")], ["assets/goblin.json 1", "0"]);
    assert_eq!(game.show(), "1 0 2 0 a nobody 7,8,9 0 5 | 4");

    assert_mentions(&game.ask("load none.json"), &["no such file", &project.path("build").display().to_string()]);
    for (text, error) in [
        (r#"{ "speed": 9, "flies": 1 }"#, "1:24: `flies`"),
        (r#"{ "speed": 9, "lives": -1 }"#, "1:24: `lives`"),
        (r#"{ "speed": 9, "home": { "x": 1e39 } }"#, "1:30: `home.x`"),
        (r#"{ "speed": 9, "home": [] }"#, "1:23: `home`"),
        (r#"{ "speed": 9, "drops": [1, 2, 3, 4] }"#, "`drops`: there is room for 3 elements"),
        (r#"{ "speed": 9, "tag": "néé" }"#, "`tag`: it has 5 bytes, and there is room for 3"),
        (r#"{ "speed": 9, "speed": 8 }"#, "`speed`"),
        (r#"{ "speed": 9 "flies": true }"#, "1:1"),
    ] {
        project.write("bad.json", text);
        assert_mentions(&game.ask("load bad.json"), &["bad.json:", error, &format!("|{FIRST}")]);
    }
    project.write("huge.toml", "home.x = 1e39");
    assert_mentions(&game.ask("load huge.toml"), &["huge.toml:1:10: `home.x`", "out of range"]);
    project.write("named.ron", "Enemy(sped: 2, drops: (1, 2), home: Point(x: 0.5), path: [(), (turn: 1)])");
    assert_eq!(game.ask("load named.ron"), "loaded|1 0 3 0 a nobody 1,2,9 0.5 1");
    game.message("did you mean `speed`?");
    game
}

#[test]
fn a_c_program_follows_its_files_and_is_told_of_its_mistakes() {
    let mut game = follows_its_files("game_c");
    let errors = [
        "two fields are named `x`",
        "`x` and `over` overlap",
        "`far` lies outside",
        "`turn`: nothing of its kind has 1 bytes",
        "`turn`: 0 is no kind",
        "`turn`: it has no fields",
        "a field's name is null",
        "nests deeper",
        "the path is null",
        "wrong: it has no fields",
        "the object is null",
    ];
    assert_mentions(&game.ask("misuse"), &errors);
    game.finish();
}

#[test]
fn a_cpp_program_follows_its_files() {
    follows_its_files("game_cpp").finish();
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_ends_with_its_last_thread_and_no_sooner() {
    for starter in ["main", "worker"] {
        let project = Project::new("");
        project.write("bat.json", r#"{ "speed": 4 }"#);
        let mut command = project.command(LIVE.join("leaving"));
        // The sanitizer cannot look for leaks once the main thread has gone.
        command.arg(starter).arg(project.path("bat.json")).env("ASAN_OPTIONS", "detect_leaks=0");
        let mut game = Game::start(&mut command);
        // Long enough for tune to look at the threads twice.
        std::thread::sleep(std::time::Duration::from_millis(1200));
        game.set("speed", "5");
        assert_eq!(game.show(), "5");
        assert_eq!(game.finish().last().unwrap(), "the exit handler has run");
    }
}

#[test]
fn a_shipping_build_loads_once_and_has_no_panel() {
    let (project, mut game) = start(&build("Release").join("game_c"));
    assert_eq!(game.first, LOADED);
    project.write("build/assets/goblin.json", "{}");
    assert_eq!([game.ask("sync"), game.show()], ["0", LOADED]);
    assert_eq!(game.finish(), [""; 0]);
    assert!(!project.path(".tune").exists());
}

#[test]
fn the_examples_in_the_manual_compile() {
    let (page, project) = (Page::read("docs/c.md"), Project::new(""));
    for (language, compiler, standard) in [("c", "cc", "-std=c99"), ("cpp", "c++", "-std=c++17")] {
        let file = format!("example.{language}");
        project.write(&file, page.example(language));
        let mut check = project.command(compiler);
        check.args([standard, "-fsyntax-only", "-Wall", "-Werror", &file, "-I"]).arg(checkout().join("tune-c/include"));
        Outcome::of(&mut check).exits(0);
    }
}
