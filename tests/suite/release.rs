//! Builds in which `tune!(x)` is `x`.

use std::fs;

use tune_tests::{GAME, Game, Outcome, Project, program};

use crate::SPEED_AND_LIVES;

#[test]
fn a_release_build_holds_nothing_of_tune() {
    let project = Project::showing(SPEED_AND_LIVES);
    project.tune(&["set", "speed", "9"]).exits(0);
    project.optimise_only_what_ships();
    let executable = project.build_release();
    let game = Game::start(project.command(&executable).env("TUNE", "on"));
    assert_eq!(game.first, "4 3");
    #[cfg(target_os = "linux")]
    #[cfg(target_os = "linux")]
    assert_eq!(fs::read_dir(format!("/proc/{}/task", game.id())).unwrap().count(), 1);
    assert_eq!(game.finish(), [""; 0]);

    let contents = String::from_utf8_lossy(&fs::read(executable).unwrap()).into_owned();
    for trace in ["/api/", "TUNE_ADDR", "game.rs", "<script", "httparse", "edits.jsonl"] {
        assert!(!contents.contains(trace), "{trace} is in the executable");
    }
}

#[test]
fn a_release_build_has_the_machine_code_of_bare_literals() {
    let assembly = |project: &Project| {
        let file = project.path("out.s");
        let emit = format!("--emit=asm={}", file.display());
        project.cargo(&["rustc", "--quiet", "--release", "--", &emit, "-Ccodegen-units=1"]).exits(0);
        fs::read_to_string(file).unwrap()
    };
    let source = |[gravity, step, mask, flag, text]: [&str; 5], frame: &str| {
        program(&format!(
            "let mut height = input.len() as f32;\n\
             for _ in 0..input.len() {{ {frame}\nheight -= {gravity} * {step}; }}\n\
             if {flag} {{ height += (input.len() & {mask}) as f32; }}\n\
             height.to_string() + {text}"
        ))
    };
    let wrapped =
        ["tune!(9.75, range = 0.0..=50.0)", "tune!(1.0 / 60.0)", "tune!(0x5A)", "tune!(true)", "tune!(\" metres\")"];
    let project = Project::new(&source(wrapped, "tune_runtime::frame(); tune_runtime::plot!(\"height\", height);"));
    project.optimise_only_what_ships();
    let with_tune = assembly(&project);
    assert!(with_tune.contains(" metres"));

    project.write(GAME, source(["9.75", "(1.0 / 60.0)", "0x5A", "true", "\" metres\""], ""));
    assert_eq!(without_hashes(&with_tune), without_hashes(&assembly(&project)));

    project.edit("9.75", "9.5");
    assert_ne!(without_hashes(&with_tune), without_hashes(&assembly(&project)), "the comparison misses values");
}

/// Symbols hold hashes of the source text.
fn without_hashes(assembly: &str) -> Vec<String> {
    let is_hash = |word: &&str| word.len() >= 16 && word.chars().all(|c| c.is_ascii_hexdigit());
    let strip = |line: &str| {
        line.split(|c: char| !c.is_ascii_hexdigit())
            .filter(is_hash)
            .fold(line.to_owned(), |line, hash| line.replace(hash, ""))
    };
    assembly.lines().map(strip).collect()
}

#[test]
fn a_release_build_is_live_on_request() {
    let project = Project::showing(SPEED_AND_LIVES);
    // What is under test is the absence of debug assertions, and optimising the runtime takes a while.
    let unoptimised = "[profile.release]\nopt-level = 0\n";
    project.depend_on(&(Project::runtime("") + unoptimised));
    let manifest = project.read("Cargo.toml");
    project.tune(&["set", "speed", "9"]).exits(0);

    let mut game = Game::start(&mut project.tune_command(&["run", "--quiet", "--release"]));
    assert_eq!(game.first, "9 3");
    game.set("lives", "5");
    assert_eq!(game.show(), "9 5");
    game.finish();
    assert_eq!(project.read("Cargo.toml"), manifest);
    assert_eq!(project.launch(&project.build_release()).first, "4 3");

    project.depend_on(&(Project::runtime(r#"features = ["live-in-release"]"#) + unoptimised));
    assert_eq!(project.launch(&project.build_release()).first, "9 5");
}

#[test]
fn without_default_features_no_other_crate_is_compiled() {
    let project = Project::showing(SPEED_AND_LIVES);
    project.depend_on(&Project::runtime("default-features = false"));
    let game = Game::start(project.command(project.build()).env("TUNE", "on"));
    assert_eq!(game.first, "4 3");
    assert_eq!(game.finish(), [""; 0]);

    let tree = Outcome::of(project.command("cargo").args(["tree", "--prefix=none"])).exits(0).stdout;
    assert!(tree.lines().skip(1).all(|line| line.starts_with("tune-")), "{tree}");
}
