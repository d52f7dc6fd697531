//! Numbers in shaders: in included files, in strings, and in files that the runtime or an engine loads.

use serde_json::{Value, json};
use tune_tests::{GAME, Game, Project, assert_mentions, eventually, named};

const WATER: &str = "const STEPS = 8;
const ROW = 1;
@fragment
fn fragment(@location(0) uv: vec2<f32>) -> @location(0) vec4<f32> {
    let ripple = 0.25;
    let deep = vec3(0.1, 0.4, 0.8);
    let drift = vec2f(2., -1.);
    var sum = array<f32, 3>(uv.x, uv.y, ripple)[ROW];
    for (var i = 0; i < STEPS; i++) { sum += drift.x; }
    return vec4(deep * smoothstep(0.2, 0.6, sum), 1.0);
}
";

/// As an editor on Windows may save it.
const MIST: &str = "\u{feff}// Mist\r\nconst LAYER = 0;\r\nconst SKIP = 0;\r\nfn mist(uv: vec2f) -> f32 { return uv[LAYER + SKIP]; }\r\n";

/// Answers with the line that has the input in it.
const INCLUDING: &str = r##"#![deny(warnings)]
use wgpu::include_wgsl;
const GLOW: &str = r#"#version 100
void main() {
    float glow = .5;
    gl_FragColor = vec4(glow);
}"#;
const WATER: &str = include_str!("water.wgsl");
const JOINED: &str = concat!("//\n", include_str!("joined.wgsl"));
pub fn show(input: &str) -> String {
    let escaped = "#version 100\n// Not \"1.0\"\nvoid main() {\n\
        float haze = 1e-3; }";
    let wgpu::ShaderSource::Wgsl(fire) = include_wgsl!("fire.wgsl").source;
    let ice = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/ice.frag"));
    if input == "score" {
        let line = WATER.lines().find_map(|line| line.trim().strip_prefix("let ripple = "));
        return format!("score {}", line.unwrap_or_default().replace(';', ""));
    }
    let all = [GLOW, WATER, JOINED, escaped, &fire, ice, include_str!("mist.wgsl")];
    all.iter().flat_map(|text| text.lines()).find(|line| line.contains(input)).unwrap_or_default().trim().to_owned()
}
"##;

/// As wgpu has it.
const WGPU: &str = r#"
pub use std::{borrow::Cow, include_str};
pub enum ShaderSource<'a> { Wgsl(Cow<'a, str>) }
pub struct ShaderModuleDescriptor<'a> { pub label: Option<&'a str>, pub source: ShaderSource<'a> }
#[macro_export]
macro_rules! include_wgsl {
    ($($token:tt)*) => {{
        $crate::ShaderModuleDescriptor {
            label: Some($($token)*),
            source: $crate::ShaderSource::Wgsl($crate::Cow::Borrowed($crate::include_str!($($token)*))),
        }
    }};
}
"#;

fn including() -> Project {
    let project = Project::plain(INCLUDING);
    let version = project.name().replace('_', "-");
    project.write(
        "../wgpu/Cargo.toml",
        format!("[package]\nname = \"wgpu\"\nversion = \"1.0.0-{version}\"\nedition = \"2021\"\n"),
    );
    project.write("../wgpu/src/lib.rs", WGPU);
    project.depend_on("wgpu = { path = \"../wgpu\" }\n");
    project.write("src/water.wgsl", WATER);
    project.write("src/fire.wgsl", "#import game::noise\r\nconst HEAT = 3u;\r\n");
    project.write(
        "src/ice.frag",
        "#version 450\n#define CRACKS 2\nvoid main() { float ice = vec2(0.).xy[CRACKS - 1]; }\n",
    );
    project.write("src/mist.wgsl", MIST);
    project.write("src/joined.wgsl", "const JOINED = 1.5;\n");
    project
}

fn reason(value: &Value) -> &str {
    value["conflict"]["reason"].as_str().unwrap_or_else(|| panic!("no conflict: {value}"))
}

#[test]
fn auto_gives_a_program_its_shaders_with_their_edits() {
    let project = including();
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    has_rows_and_controls(&mut game);
    assert_mentions(&project.tune(&["list", "--left"]).exits(0).stdout, &["joined.wgsl", "`concat!`"]);

    let edits = [("ripple", "2"), ("glow", "0.75"), ("haze", "0.02"), ("HEAT", "5")];
    let lines = ["let ripple = 2.0;", "float glow = .75;", "float haze = 2e-2; }", "const HEAT = 5u;"];
    game.api().set(&edits).expect(200);
    assert_eq!(game.value("ripple")["waiting"], true);
    assert_eq!(edits.map(|(name, _)| game.ask(name)), lines);
    assert_eq!([&game.value("ripple")["waiting"], &game.value("ripple")["note"]], [&Value::Null; 2]);
    assert_mentions(game.value("glow")["note"].as_str().unwrap(), &["nothing has checked"]);
    assert_eq!((project.read("src/water.wgsl"), project.source()), (WATER.to_owned(), INCLUDING.to_owned()));

    keeps_the_last_good_text(&project, &mut game);
    game.finish();

    // A restart needs no build.
    let mut game = project.launch(&project.build_auto());
    assert_eq!(edits.map(|(name, _)| game.ask(name)), lines);
    game.finish();

    let applied = project.tune(&["apply"]).exits(0);
    assert_mentions(&applied.stderr, &["nothing has checked that the shader in src/fire.wgsl", GAME]);
    assert!(!applied.stderr.contains("shader in src/water.wgsl"), "{}", applied.stderr);
    assert_eq!(project.read("src/water.wgsl"), WATER.replace("0.25", "2.0"));
    assert_eq!(project.read("src/fire.wgsl"), "#import game::noise\r\nconst HEAT = 5u;\r\n");
    assert_eq!(project.source(), INCLUDING.replace(".5;", ".75;").replace("1e-3", "2e-2"));
    project.tune(&["undo"]).exits(0);
    assert_eq!((project.read("src/water.wgsl"), project.source()), (WATER.to_owned(), INCLUDING.to_owned()));
}

fn has_rows_and_controls(game: &mut Game) {
    let values = game.api().values();
    let of_row = |name: &str| values.iter().find(|value| value["row"]["name"] == name).unwrap()["row"]["call"].clone();
    assert_eq!([of_row("deep"), of_row("drift")], ["linear_rgb", "vec2f"]);
    let steps = named(&values, "STEPS");
    assert_eq!([&steps["min"], &steps["max"], &steps["tier"]], ["1", "16", "constant"]);
    assert_eq!(named(&values, "smoothstep high")["source"], "0.6");
    let glow = named(&values, "glow");
    assert_eq!((&glow["scope"], &glow["line"]), (&json!("GLOW::main"), &json!(5)));
    assert!(values.iter().all(|value| value["name"] != "GLOW" && value["name"] != "JOINED"));
}

fn keeps_the_last_good_text(project: &Project, game: &mut Game) {
    game.set("ROW", "2");
    game.set("ROW", "3");
    let row = game.value("ROW");
    assert_mentions(reason(&row), &["the compiler rejects it", "out of bounds"]);
    assert_eq!((game.ask("const ROW"), &row["value"]), ("const ROW = 2;".to_owned(), &json!("2")));
    // The other values of its shader go on.
    game.set("STEPS", "4");
    assert_eq!([game.ask("const ROW"), game.ask("const STEPS")], ["const ROW = 2;", "const STEPS = 4;"]);
    project.tune(&["apply", "--force", "--only", "ROW"]).exits(3);
    assert_mentions(&project.tune(&["set", "CRACKS", "9"]).exits(3).stderr, &["the compiler rejects it"]);
    for name in ["ROW", "STEPS", "CRACKS"] {
        project.tune(&["reset", name]).exits(0);
    }
    assert_eq!([game.ask("const ROW"), game.ask("CRACKS")], ["const ROW = 1;", "#define CRACKS 2"]);

    // A last good value gives way once it no longer compiles with the other edits, or with a saved number.
    game.set("LAYER", "1");
    game.set("LAYER", "5");
    game.set("SKIP", "1");
    assert_eq!([game.ask("const LAYER"), game.ask("const SKIP")], ["const LAYER = 0;", "const SKIP = 1;"]);
    assert_eq!(game.value("LAYER")["value"], "0");
    game.set("SKIP", "0");
    game.set("LAYER", "1");
    project.write("src/mist.wgsl", MIST.replace("SKIP = 0", "SKIP = 1"));
    eventually(|| game.ask("const SKIP"), "const SKIP = 1;");
    assert_eq!(game.ask("const LAYER"), "const LAYER = 0;");
    assert!(reason(&game.value("LAYER")).ends_with("out of bounds for expression"));
    project.tune(&["reset", "LAYER"]).exits(0);

    // A saved number is followed, unless it is invalid. New code needs a build.
    project.write("src/water.wgsl", WATER.replace("ROW = 1", "ROW = 0"));
    eventually(|| game.ask("const ROW"), "const ROW = 0;");
    project.write("src/water.wgsl", WATER.replace("ROW = 1", "ROW = 7"));
    game.message("keeps its last good text");
    project.write("src/water.wgsl", format!("const NEW = 0.5;\n{WATER}"));
    let ripple = game.value("ripple");
    assert_eq!([&ripple["state"], &ripple["effect"], &game.value("NEW")["effect"]], ["edited", "rebuild", "rebuild"]);
    assert_eq!([game.ask("const ROW"), game.ask("ripple")], ["const ROW = 0;", "let ripple = 2.0;"]);
    project.write("src/water.wgsl", WATER);
    eventually(|| game.ask("const ROW"), "const ROW = 1;");
}

#[test]
fn a_trial_takes_a_shaders_value() {
    let project = including();
    project.write("src/main.rs", "mod game;\nfn main() { println!(\"{}\", game::show(\"score\")); }\n");
    let trial = project.tune(&["trial", "--set", "ripple=1.5", "--maximize", "score (.*)"]).exits(0);
    assert_eq!(serde_json::from_str::<Value>(&trial.stdout).unwrap()["score"], 1.5);
}

const LOADING: &str = r#"use std::sync::{LazyLock, Mutex};
use tune_runtime::{Data, Reads, Shader};
static WATER: LazyLock<Shader> = LazyLock::new(|| Shader::load("shaders/water.wgsl").unwrap());
static READS: Mutex<Option<Reads>> = Mutex::new(None);
const FOG: &str = "@fragment fn main() { let fog = 0.5; }";
pub fn show(input: &str) -> String {
    match input {
        "errors" => format!("{} / {}", Shader::load("a.txt").unwrap_err(), Data::<u8>::load("a.wgsl").unwrap_err()),
        "fog" => {
            let changes = tune_runtime::frame();
            let (text, reads) = tune_runtime::track(|| FOG);
            format!("{} {} {text}", changes.changed("fog"), READS.lock().unwrap().replace(reads).is_some_and(|it| it.changed()))
        }
        _ => {
            let was_reloaded = tune_runtime::frame().was_reloaded("shaders/water.wgsl");
            format!("{was_reloaded} {}", WATER.get().lines().find(|line| line.contains("ripple")).unwrap().trim())
        }
    }
}
"#;

#[test]
fn the_runtime_loads_a_shader_as_it_does_a_data_file() {
    let project = Project::new(LOADING);
    project.write("shaders/water.wgsl", WATER);
    let mut game = project.start();
    assert_eq!(game.first, "false let ripple = 0.25;");
    assert_mentions(&game.ask("errors"), &["a.txt: a shader's name must end in", "load it with `Shader::load`"]);
    game.set("ripple", "0.5");
    assert_eq!([game.show(), game.show()], ["true let ripple = 0.5;", "false let ripple = 0.5;"]);
    // The host in a program has no compiler.
    assert_mentions(game.value("ripple")["note"].as_str().unwrap(), &["nothing has checked"]);

    // The edit follows its number into new code.
    let changed = WATER.replace("let ripple = 0.25;", "let early = 0.25;\n    let ripple = 0.25; // Moved");
    project.write("shaders/water.wgsl", &changed);
    game.comes_to_show("false let ripple = 0.5; // Moved");
    game.set("ROW", "5");
    game.finish();
    assert_mentions(&project.tune(&["apply"]).exits(3).stderr, &["ROW", "the compiler rejects it"]);
    assert_eq!(project.read("shaders/water.wgsl"), changed.replace("0.25; //", "0.5; //"));

    // Under `--auto`, `frame()` and `track` also notice a string.
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    assert_eq!(game.ask("fog"), "false false @fragment fn main() { let fog = 0.5; }");
    game.set("fog", "0.125");
    assert_eq!(game.ask("fog"), "true true @fragment fn main() { let fog = 0.125; }");
    game.finish();

    project.write("src/main.rs", "mod game;\nfn main() { println!(\"{}\", game::show(\"\")); }\n");
    let trial = project.tune(&["trial", "--set", "ripple=1.5", "--maximize", "ripple = (.*);"]).exits(0);
    assert_eq!(serde_json::from_str::<Value>(&trial.stdout).unwrap()["score"], 1.5);
}

/// Stands in for Bevy's plugin. Each input compiles the text that waits, if any, and gives the last good one.
pub const ENGINE: &str = r#"use std::sync::Mutex;
type Reads = Option<(Box<dyn Fn() -> bool + Send + Sync>, Vec<u64>)>;
type Game = (bool, f64, Vec<(u32, String, String, Vec<u64>, bool, String, bool)>);
type Shaders = (fn((String, String, Option<String>, bool)), fn() -> Option<(String, Option<String>)>);
type Functions = (fn(&mut dyn FnMut()) -> Reads, fn() -> u32, fn(Game), fn(&str), fn() -> Vec<(String, f64)>, Shaders);
static TEXT: Mutex<String> = Mutex::new(String::new());
pub fn show(_: &str) -> String {
    tune_runtime::start();
    let (report, take) = tune_runtime::__private::for_plugin().unwrap().downcast_ref::<Functions>().unwrap().5;
    let (mut text, path) = (TEXT.lock().unwrap(), "sea.wgsl".to_owned());
    match if text.is_empty() { Some(None) } else { take().map(|(_, new)| new) } {
        Some(None) => {
            *text = std::fs::read_to_string("assets/sea.wgsl").unwrap();
            report((path, text.clone(), None, false));
        }
        Some(Some(new)) if new.contains("ROW = 9") || new.contains("1e;") => report((path, text.clone(), Some("[4] too far".to_owned()), true)),
        Some(Some(new)) => {
            *text = new;
            report((path, text.clone(), None, true));
        }
        None => {}
    }
    text.lines().skip(1).collect()
}
"#;

#[test]
fn an_engine_gets_the_latest_text_of_its_shader_and_judges_it() {
    let sea = |code: &str| format!("#import game::noise\n{code}\n");
    let project = Project::new(ENGINE);
    project.write("assets/sea.wgsl", sea("const ROW = 1; const FOAM = .5;"));
    project.write("dist/assets/sea.wgsl", sea("const ROW = 1; const FOAM = .5;"));
    let mut game = project.start();
    let files = |game: &mut Game| Vec::from_iter(game.api().values().iter().map(|value| value["file"].clone()));
    eventually(|| files(&mut game), ["assets/sea.wgsl"; 2]);

    // The first step of a drag is on its way, and of the others only the last is compiled.
    for step in ["0.6", "0.7", "0.8"] {
        game.set("FOAM", step);
    }
    assert_eq!(game.show(), "const ROW = 1; const FOAM = .6;");
    let has_skipped_to_last = || {
        let text = game.show();
        assert!(!text.contains(".7"), "{text}");
        text.contains(".8")
    };
    eventually(has_skipped_to_last, true);
    eventually(|| game.value("FOAM")["waiting"].is_null(), true);
    assert_eq!(game.value("FOAM")["note"], Value::Null);

    // Of two edits that come together, only the one at fault is held back.
    game.api().set(&[("ROW", "9"), ("FOAM", "0.25")]).expect(200);
    game.comes_to_show("const ROW = 1; const FOAM = .25;");
    assert_mentions(reason(&game.value("ROW")), &["the compiler rejects it: too far"]);
    assert_eq!(project.read("assets/sea.wgsl"), sea("const ROW = 1; const FOAM = .5;"));
    assert!(!project.tune(&["apply"]).exits(3).stderr.contains("nothing has checked"));
    assert_eq!(project.read("assets/sea.wgsl"), sea("const ROW = 1; const FOAM = .25;"));

    // A saved number is followed, and for an edit in new code the engine loads the file again.
    game.set("ROW", "2");
    project.write("assets/sea.wgsl", sea("const ROW = 1; const FOAM = .125;"));
    game.comes_to_show("const ROW = 2; const FOAM = .125;");
    // A half-typed file is not loaded, and no edit is blamed for it.
    for (half_typed, row) in [("1e;", "3"), ("(.125;", "2")] {
        project.write("assets/sea.wgsl", sea(&format!("const ROW = 1; const FOAM = {half_typed}")));
        game.set("ROW", row);
        assert_eq!([game.show(), game.show()], ["const ROW = 2; const FOAM = .125;"; 2]);
        assert_eq!(game.value("ROW")["state"], "edited");
    }
    project.write("assets/sea.wgsl", sea("const ROW = 1; const FOAM = .125; const NEW = 3;"));
    game.comes_to_show("const ROW = 2; const FOAM = .125; const NEW = 3;");
    // That code may not have compiled, so its repair is loaded with no edit too.
    project.tune(&["reset"]).exits(0);
    project.write("assets/sea.wgsl", sea("const ROW = 1; const MENDED = 3;"));
    game.comes_to_show("const ROW = 1; const MENDED = 3;");
}
