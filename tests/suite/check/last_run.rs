//! The check builds the project as it was last run.

use tune_tests::{Game, Outcome, Project, assert_mentions};

const LIVES: &str = "pub const LIVES: u8 = 3;\npub fn show(_: &str) -> String { LIVES.to_string() }\n";
const DOUBLED: &str = "const MOST: u8 = game::LIVES * 2;\n";

fn program(condition: &str) -> String {
    format!(
        "#![allow(unused)]\n#[path = \"../src/game.rs\"]\nmod game;\n#[cfg({condition})]\n{DOUBLED}fn main() {{}}\n"
    )
}

/// Applies a value that overflows when it is doubled.
#[track_caller]
fn apply_many_lives(project: &Project, status: i32) -> String {
    project.write("src/game.rs", LIVES);
    project.tune(&["set", "LIVES", "150"]).exits(0);
    project.tune(&["apply"]).exits(status).stderr
}

fn host() -> String {
    Outcome::of(std::process::Command::new("rustc").args(["--print", "host-tuple"])).exits(0).stdout.trim().to_owned()
}

#[test]
fn the_options_of_the_last_command_are_those_of_the_check() {
    let project = Project::plain(LIVES);
    project.depend_on("[features]\ndefault = [\"easy\"]\neasy = []\nhard = []\n");
    project.write("examples/arena.rs", program("all()"));
    let flag = format!("--config=target.{}.rustflags=['--cfg=flagged']", host());
    for (condition, command) in [
        ("feature = \"hard\"", &["run", "--features", "hard"][..]),
        ("not(feature = \"easy\")", &["build", "--no-default-features"]),
        ("not(debug_assertions)", &["build", "--release"]),
        ("test", &["test", "--bins"]),
        ("any()", &["run", "--example", "arena"]),
        ("flagged", &["build", "--target", &host(), &flag]),
    ] {
        project.write("src/main.rs", program(condition));
        project.tune(&[command, &["--auto"]].concat()).exits(0);
        assert_mentions(&apply_many_lives(&project, 3), &[".rs:5:"]);
        project.tune(&["reset"]).exits(0);
    }
    project.tune(&["build", "--auto"]).exits(0);
    assert!(!apply_many_lives(&project, 0).contains("warning"));
}

#[test]
fn the_other_users_of_an_edit_are_checked_and_a_build_that_fails_anyway_is_left_out() {
    let project = Project::plain(LIVES);
    let server = format!("{}_server", project.name());
    let manifest = project.read("Cargo.toml").replace("[workspace]", "[workspace]\nmembers = [\"server\"]");
    project.write(
        "Cargo.toml",
        format!("{manifest}[features]\nhard = []\n[lib]\nname = \"rules\"\npath = \"src/game.rs\"\n"),
    );
    project.write("src/main.rs", "fn main() { rules::show(\"\"); }\n");
    let uses = format!("{} = {{ path = \"..\" }}", project.name());
    project.write(
        "server/Cargo.toml",
        format!("[package]\nname = {server:?}\nedition = \"2024\"\n[dependencies]\n{uses}\n"),
    );
    let doubling = format!("use rules as game;\n{DOUBLED}fn main() {{ println!(\"{{MOST}}\") }}\n");
    project.write("server/src/main.rs", "fn main() {}\n");
    project.tune(&["build", "--auto", "--bin", project.name(), "--features", "hard"]).exits(0);

    project.write("server/src/main.rs", &doubling);
    assert_mentions(&apply_many_lives(&project, 3), &["server/src/main.rs:2:"]);

    project.write("server/src/main.rs", "fn main() { missing() }\n");
    project.write("src/bin/editor.rs", &doubling);
    assert_mentions(&apply_many_lives(&project, 3), &["src/bin/editor.rs:2:", "left out", &server]);

    // The last command no longer works, and the usual build stands in.
    project.write("server/src/main.rs", "fn main() {}\n");
    project.write("Cargo.toml", project.read("Cargo.toml").replace("hard = []", ""));
    assert_mentions(&apply_many_lives(&project, 3), &["src/bin/editor.rs:2:", "left out", "--features hard"]);
}

#[test]
fn each_program_is_checked_as_it_was_last_run() {
    let project = Project::plain(LIVES);
    let server = format!("{}_server", project.name());
    let target = format!("[[bin]]\nname = {server:?}\npath = \"src/server.rs\"\nrequired-features = [\"net\"]\n");
    project.depend_on(&format!("[features]\nnet = []\nhard = []\n{target}"));
    project.write("src/main.rs", program("any()"));
    project.write("src/server.rs", program("all(feature = \"hard\", not(debug_assertions))"));
    for (features, status) in [("net,hard", 3), ("net", 0)] {
        project.tune(&["run", "--auto", "--release", "--bin", &server, "--features", features]).exits(0);
        project.tune(&["run", "--auto", "--bin", project.name()]).exits(0);
        let said = apply_many_lives(&project, status);
        assert!(!said.contains("warning") && said.contains("src/server.rs:5:") == (status == 3), "{said}");
        project.tune(&["reset"]).exits(0);
    }
}

#[test]
fn a_merge_in_another_file_does_not_stop_the_check() {
    let project = Project::plain(LIVES);
    project.write("src/main.rs", program("all()"));
    project.tune(&["build", "--auto"]).exits(0);
    let conflict =
        "<<<<<<< ours\r\nfn a() {}\r\n||||||| base\r\nfn a() {\r\n=======\r\nfn a() {}\r\n>>>>>>> theirs\r\nconst";
    let in_merge = program("all()").replace("#[cfg(all())]\nconst", conflict);
    project.write("src/main.rs", &in_merge);
    assert_mentions(&apply_many_lives(&project, 3), &["src/main.rs:11:"]);
    project.tune(&["set", "LIVES", "100"]).exits(0);
    assert!(!project.tune(&["apply"]).exits(0).stderr.contains("not checked"));
    assert_eq!([project.source(), project.read("src/main.rs")], [LIVES.replace('3', "100"), in_merge]);
}

const SLOT: &str = r#"    let slot = tune!(1);
    #[cfg(feature = "hard")]
    let _ = if input == "pick" { [1, 2][slot] } else { 0 };
    input.to_owned()"#;

#[test]
fn a_program_that_plain_cargo_ran_tells_how_it_was_built() {
    let project = Project::showing(SLOT);
    project.depend_on(&(Project::runtime("") + "[features]\nhard = []\n"));
    let example = project.read("src/main.rs").replace("mod game;", "#[path = \"../src/game.rs\"]\nmod game;");
    project.write("examples/arena.rs", example);
    project.write("src/main.rs", "fn main() {}\n");
    let run = |options: &[&str]| {
        let mut game = Game::start(project.command("cargo").args(["run", "--quiet"]).args(options).env("TUNE", "on"));
        game.show();
        game.finish();
    };
    run(&["--example", "arena", "--features", "hard"]);
    project.tune(&["set", "slot", "2"]).exits(0);
    assert_mentions(&project.tune(&["apply"]).exits(3).stderr, &["(src/game.rs:6:"]);

    run(&["--example", "arena"]);
    project.tune(&["set", "slot", "3"]).exits(0);
    assert!(!project.tune(&["apply"]).exits(0).stderr.contains("warning"));
}

#[test]
fn a_program_of_cargo_tune_leaves_its_command_on_record() {
    let project = Project::showing(&SLOT.replace("feature = \"hard\"", "not(debug_assertions)"));
    let setting = format!("--config=profile.dev.package.{}.debug-assertions=false", project.name());
    let mut game = Game::start(&mut project.tune_command(&["run", "--quiet", &setting]));
    game.show();
    game.finish();
    project.tune(&["set", "slot", "2"]).exits(0);
    project.tune(&["apply"]).exits(3);
}

#[test]
fn a_stored_run_is_read_and_one_of_another_format_is_passed_over() {
    let project = Project::plain(LIVES);
    project.depend_on("[features]\nhard = []\n");
    project.write("src/main.rs", program("feature = \"hard\""));
    project.tune(&["build", "--auto"]).exits(0);
    let stored = include_str!("../../fixtures/last-run-1/last-run.json");
    project.write(".tune/last-run.json", stored);
    apply_many_lives(&project, 3);
    project.write(".tune/last-run.json", stored.replace(r#""format":1"#, r#""format":2"#));
    apply_many_lives(&project, 0);
}

#[cfg(unix)]
#[test]
fn the_compiler_is_the_one_that_an_included_config_names() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let project = Project::plain(LIVES);
    project.write("src/main.rs", program("chosen"));
    let sysroot = Outcome::of(project.command("rustc").args(["--print", "sysroot"])).exits(0).stdout;
    project
        .write("tools/chosen-rustc", format!("#!/bin/sh\nexec '{}/bin/rustc' \"$@\" --cfg chosen\n", sysroot.trim()));
    project.write("tools/rustc", "#!/bin/sh\nexit 1\n");
    for tool in ["tools/chosen-rustc", "tools/rustc"] {
        fs::set_permissions(project.path(tool), fs::Permissions::from_mode(0o755)).unwrap();
    }
    // A folder of its own has no wrapper yet.
    let target = project.path("target");
    Outcome::of(project.tune_command(&["build", "--auto"]).env("CARGO_TARGET_DIR", target)).exits(0);
    let setting = format!("build.rustc = {:?}\n", project.path("tools/chosen-rustc"));
    // Cargo 1.93 has no `include`.
    let has_include = !project.cargo(&["--version"]).exits(0).stdout.contains(" 1.93.");
    project.write(".cargo/config.toml", if has_include { "include = [\"more.toml\"]\n" } else { &setting });
    project.write(".cargo/more.toml", &setting);

    project.tune(&["set", "LIVES", "150"]).exits(0);
    let path = format!("{}:{}", project.path("tools").display(), std::env::var("PATH").unwrap());
    Outcome::of(project.tune_command(&["apply"]).env("PATH", path)).exits(3);
}
