//! The platformer, run from a copy so that nothing is stored or applied in the checkout.

#[cfg(unix)]
use tune_tests::Terminal;
use tune_tests::{Api, Outcome, Project, assert_mentions, checkout};

const LEAVE_THE_SCREEN: &str = "\x1b[?1049l";
const SHOW_THE_CURSOR: &str = "\x1b[?25h";

fn copy_of_the_demo() -> Project {
    let demo = checkout().join("examples/platformer");
    let project = Project::new("");
    Outcome::of(project.command("cp").arg("-R").arg(demo.join(".")).arg(".")).exits(0);

    let manifest = project.read("Cargo.toml");
    let dependencies =
        manifest.lines().skip_while(|line| *line != "[dependencies]").skip(1).take_while(|line| !line.is_empty());
    let others: String =
        dependencies.filter(|line| !line.starts_with("tune-runtime")).flat_map(|line| [line, "\n"]).collect();
    project.depend_on(&(Project::runtime("") + &others));
    project
}

#[test]
fn without_a_terminal_it_narrates_and_follows_the_sliders() {
    let project = copy_of_the_demo();
    let mut game = project.start();
    game.api().set(&[("gravity", "200"), ("jump_speed", "100")]).expect(200);
    // It ignores its input, so each answer is the next line of the story.
    assert!((0..100).any(|_| game.show().ends_with("jumps 25.0 pixels high")));

    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.read("src/ballistics.rs"), &["gravity: tune!(200.0,", "jump_speed: tune!(100.0,"]);
}

#[test]
#[cfg(unix)]
fn on_a_terminal_it_draws_and_tidies_up_after_a_quit_or_a_panic() {
    let project = copy_of_the_demo();
    let line = "let mut events = Vec::new();";
    let fuse = format!("{line} assert!(!tune!(false, name = \"fuse\"), \"the fuse blew\");");
    project.write("src/game.rs", project.read("src/game.rs").replacen(line, &fuse, 1));
    let executable = project.build();

    let mut terminal = Terminal::start(project.command(&executable));
    terminal.read_until("▄");
    assert!(!terminal.echoes());
    terminal.press("q");
    assert_mentions(&terminal.read_until(LEAVE_THE_SCREEN), &[SHOW_THE_CURSOR]);
    terminal.exits(0);
    assert!(terminal.echoes());

    let mut terminal = Terminal::start(project.command(&executable));
    terminal.read_until("http://");
    let api = Api::at(&format!("http://{}", terminal.read_until(" ").trim()));
    api.set(&[("hero", &0x01_02_03.to_string())]).expect(200);
    terminal.read_until(";2;1;2;3m");
    terminal.press("e");
    let opened = api.events().until(|event| event.data["status"]["editing"].is_object());
    assert_eq!(api.value(opened.data["status"]["editing"]["id"].as_str().unwrap())["file"], "assets/en.json");
    assert_eq!(api.value("waves[2].size")["type"], "u8");
    project.tune(&["set", "fuse", "true"]).exits(0);
    assert!(!terminal.read_until(LEAVE_THE_SCREEN).contains("the fuse blew"));
    terminal.read_until("the fuse blew");
    terminal.exits(101);
    assert!(terminal.echoes());
}

#[test]
fn the_checkout_lists_no_values_but_those_of_the_examples() {
    let manifest = checkout().join("Cargo.toml");
    let arguments = ["list", "--manifest-path", manifest.to_str().unwrap()];
    let listed = Project::new("").tune(&arguments).exits(0).stdout;
    assert_mentions(&listed, &["gravity"]);
    let strays: Vec<_> = listed.lines().filter(|line| !line.contains(" examples/")).collect();
    assert!(strays.is_empty(), "give fixtures a Cargo.toml like the one in tests/misuse: {strays:#?}");
}
