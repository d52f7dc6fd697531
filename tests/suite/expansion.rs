//! What `tune!` accepts, and what it means.

use tune_tests::{Project, named, program};

use serde_json::json;

#[test]
fn every_kind_of_literal_is_live_and_keeps_its_spelling() {
    // Type, literal, tuned value, literal after apply.
    let cases = [
        ("i8", "-128", "127", "127"),
        ("i16", "7i16", "-32768", "-32768i16"),
        ("i32", "1_000", "-25000", "-25_000"),
        ("i64", "-9", "-9223372036854775808", "-9223372036854775808"),
        ("i128", "1", &i128::MIN.to_string(), &i128::MIN.to_string()),
        ("isize", "0", "-3", "-3"),
        ("u8", "0b0101u8", "3", "0b0011u8"),
        ("u16", "0o17", "8", "0o10"),
        ("u32", "0x00ff_u32", "171", "0x00ab_u32"),
        ("u64", "0xFF", "171", "0xAB"),
        ("u128", "1", &u128::MAX.to_string(), &u128::MAX.to_string()),
        ("usize", "2", "0", "0"),
        ("f32", "0.1", "0.3", "0.3"),
        ("f32", "8.", "-5", "-5."),
        ("f32", "4f32", "5.5", "5.5f32"),
        ("f64", "-4.0_f64", "0.1", "0.1_f64"),
        ("f64", "1e-3", "0.002", "2e-3"),
        ("bool", "true", "false", "false"),
        ("char", "'é'", "'", r"'\''"),
        ("&str", r#""a\tb""#, "\"🦀\"\n\\", r#""\"🦀\"\n\\""#),
        ("&'static str", r#"r"a""#, "say \"hi\"", r##"r#"say "hi""#"##),
    ];
    let source = |is_applied: bool| {
        let mut body = String::from("let mut shown = Vec::new();\n");
        for (index, (type_name, before, _, after)) in cases.iter().enumerate() {
            let literal = if is_applied { after } else { before };
            body +=
                &format!("let v{index}: {type_name} = tune!({literal});\nshown.push(format!(\"{{v{index}:?}}\"));\n");
        }
        program(&(body + "shown.join(\" \")"))
    };
    let project = Project::new(&source(false));
    let mut game = project.start();
    assert_eq!(game.first, r#"-128 7 1000 -9 1 0 5 15 255 255 1 2 0.1 8.0 4.0 -4.0 0.001 true 'é' "a\tb" "a""#);
    for (index, (type_name, _, value, _)) in cases.iter().enumerate() {
        let name = format!("v{index}");
        assert_eq!(game.value(&name)["type"], type_name.replace("'static ", ""));
        game.set(&name, value);
    }
    let tuned = game.show();
    game.kill();

    project.tune(&["apply"]).exits(0);
    assert_eq!(project.source(), source(true));
    assert_eq!(tune_tests::Game::start(project.command(project.build()).env("TUNE", "off")).first, tuned);
}

/// Each line is compiled twice: as it stands, and with `tune!` replaced by bare brackets.
const INFERRED: &str = r#"
    describe(tune!(1));
    describe(tune!(1.0));
    describe(tune!(-1));
    describe(tune!(2.5) * 2f32);
    describe(2f32 * tune!(2.5));
    describe(-tune!(2.5) + 1f32);
    describe(tune!(255) & 7u8);
    describe(1u64 << tune!(40));
    describe([10, 20, 30][tune!(1)]);
    describe((tune!(1)..tune!(4)).sum::<u16>());
    describe((0..3u8).map(|n| n * tune!(2)).collect::<Vec<_>>());
    describe(tune!(2.0f32).sqrt());
    describe(tune!(16777217.0) + 0f32);
    describe(tune!(1.0000000596046448) + 0f32);
    describe(tune!(-0.0));
    describe(tune!(7) as f32);
    describe(tune!(1.0 / 60.0) * 1f32);
    describe(tune!(2 + 3) * 4);
    describe(tune!(5 - 3));
    describe(tune!(-2.0f32.abs()));
    describe(tune!((1, 2.0, 'c', "d", true)));
    describe(tune!([1u8, 2, 3]));
    describe(tune!([7u8; 3]));
    describe(tune!((4, 5).1));
    describe(tune!(std::time::Duration::from_millis(250)));
    describe(tune!("text").len());
    describe(tune!(Some(3u8)));
    describe(tune!(Result::<u8, i8>::Ok(3)));
    describe(tune!(<Result<u8, i8>>::Ok(3)));
    describe(tune!(|a: u8, b: u8| a + b + 1)(1, 2));
    describe(tune!(if 1 < 2 { 3 } else { 4 }));
    describe({ let late = tune!(200); let fixed: u8 = late; late });
"#;

#[test]
fn types_and_values_are_those_of_the_bare_literal() {
    let answer = |lines: &str| {
        let body = format!(
            "let mut all = String::new();\n\
             macro_rules! describe {{ ($e:expr) => {{ all += &described($e) }} }}\n{}all",
            lines.replace("describe(", "describe!(")
        );
        let described = r#"fn described<T: std::fmt::Debug>(x: T) -> String { format!("{x:?}: {}; ", std::any::type_name::<T>()) }"#;
        Project::new(&(program(&body) + described)).start().first.clone()
    };
    assert_eq!(answer(INFERRED), answer(&INFERRED.replace("tune!(", "(")));
}

#[test]
fn sites_work_wherever_an_expression_does() {
    let project = Project::new(
        r#"use tune_runtime::{tune, tune as knob};

macro_rules! from_body { () => { tune!(11) }; }
macro_rules! twice { ($e:expr) => { $e + $e }; }
fn generic<T: From<u8>>() -> T { T::from(tune!(12)) }
trait Heavy { fn mass(&self) -> i32 { tune!(13) } }
impl Heavy for () {}
thread_local!(static LOCAL: i32 = tune!(14));

pub fn show(input: &str) -> String {
    let (narrow, wide): (u8, i64) = (from_body!(), from_body!());
    let closure = || tune!(15);
    let listed = vec![tune![16], tune! { 17 }, knob!(18), ::tune_runtime::tune!(19,)];
    let guarded = match input.len() { n if n < tune!(20) => tune!(21), _ => 0 };
    let local = std::thread::spawn(|| LOCAL.with(|n| *n)).join().unwrap();
    format!("{narrow} {wide} {} {} {} {local} {} {listed:?} {guarded} {} {}",
        generic::<u32>(), generic::<f64>(), ().mass(), closure(), twice!(tune!(22)), tune!(23))
}
"#,
    );
    let original = project.source();
    let mut game = project.start();
    assert_eq!(game.first, "11 11 12 12 13 14 15 [16, 17, 18, 19] 21 44 23");

    let values = game.api().values();
    assert_eq!(values.len(), 13);
    let mut expected = original.clone();
    for value in &values {
        let literal = value["source"].as_str().unwrap();
        let line = original.lines().nth(value["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(line[value["column"].as_u64().unwrap() as usize - 1..].starts_with(literal), "{value}");
        game.set(value["id"].as_str().unwrap(), &format!("1{literal}"));
        expected = expected.replace(literal, &format!("1{literal}"));
    }
    assert_eq!(game.show(), "111 111 112 112 113 114 115 [116, 117, 118, 119] 121 244 123");
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.source(), expected);
}

#[test]
fn options_and_surroundings_describe_a_value() {
    let project = Project::new(
        r#"use tune_runtime::tune;
#[derive(Debug)]
struct Rgb(u8, u8, u8);
struct Ship { thrust: f32 }
impl Ship {
    fn new() -> Self {
        // How much the air slows it.
        let drag = tune!(0.02, range = 0.001..=1.0, step = 0.001, log, group = "Air");
        let ünïcode = "🦀"; let renamed = tune!(-2, name = "depth", range = -5..5);
        Self { thrust: tune!(9.5) }
    }
}
pub fn show(input: &str) -> String {
    Ship::new();
    let sky = tune!(Rgb(10, 20, 30), color);
    format!("{sky:?}")
}
"#,
    );
    let mut game = project.start();
    let values = game.api().values();
    let has = |name: &str, fields: serde_json::Value| {
        let value = named(&values, name);
        for (field, expected) in fields.as_object().unwrap() {
            assert_eq!(&value[field], expected, "{field} of {value}");
        }
    };
    has("drag", json!({"min": "0.001", "step": "0.001", "log": true, "group": "Air", "kind": "float"}));
    has("drag", json!({"scope": "Ship::new", "doc": "How much the air slows it.", "file": "src/game.rs"}));
    has("depth", json!({"min": "-5", "max": "5", "maxExcluded": true, "line": 9, "column": 48, "literal": "-2"}));
    has("thrust", json!({"type": "f32", "source": "9.5", "value": "9.5", "state": "source", "min": null}));

    let sky: Vec<_> = values.iter().filter(|value| value["row"]["name"] == "sky").collect();
    assert_eq!(sky.len(), 3);
    assert!(sky.iter().all(|part| part["row"]["id"] == sky[0]["row"]["id"] && part["color"] == true));
    game.set(sky[1]["id"].as_str().unwrap(), "200");
    assert_eq!(game.show(), "Rgb(10, 200, 30)");
}

#[test]
fn the_expansion_passes_strict_lints_live_or_not() {
    let project = Project::showing("");
    project.write(
        "src/main.rs",
        r#"//! A strict program.
#![forbid(unsafe_code)]
#![deny(warnings, unused, unused_qualifications, missing_docs, clippy::pedantic, clippy::nursery)]
use tune_runtime::{plot, tune};

fn main() {
    let speed: f32 = tune!(-4.5, range = -10.0..=10.0, step = 0.5, name = "pace", group = "Ship");
    let step = tune!(1.0 / 60.0) * speed;
    let sky = tune!([0x10_u8, 0x20, 0x30], color);
    if tune!(true) {
        println!("{step} {sky:?} {} {}", tune!('x'), tune!("text"));
    }
    plot!("speed", speed);
}
"#,
    );
    project.cargo(&["clippy", "--quiet"]).exits(0);
    project.depend_on(&Project::runtime("default-features = false"));
    project.cargo(&["clippy", "--quiet"]).exits(0);
}

#[test]
fn without_a_host_the_runtime_makes_no_comparison_ambiguous() {
    let project = Project::showing(
        r#"let (numbers, names): (Vec<u32>, Vec<String>) = Default::default();
    format!("{} {} {}", numbers == [], names == [""; 0], tune!(2_u64) == [1_u64, 1].iter().sum())"#,
    );
    project.depend_on(&Project::runtime(r#"default-features = false, features = ["data", "tunable"]"#));
    project.cargo(&["check", "--quiet"]).exits(0);
}
