//! The game, and what its programmer does to it. Nothing here needs the compiler at an Apply.

use fastrand::Rng;
use serde_json::Value;
use tune_tests::{GAME, Project};

pub const DATA: &str = "assets/level.json";
pub const FILES: [&str; 2] = [GAME, DATA];

const MAIN: &str = r#"#![allow(unused)]
mod game;

#[derive(serde::Deserialize)] struct Level { wind: f32, offset: [f32; 2] }

fn main() {
    let level = tune_runtime::Data::<Level>::load("assets/level.json").unwrap();
    for _ in std::io::stdin().lines().map(Result::unwrap).take_while(|line| line != "quit") {
        let level = level.get();
        let numbers = game::show().into_iter().chain([level.wind]).chain(level.offset);
        println!("{}", numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "));
    }
}
"#;

const SOURCE: &str = "use tune_runtime::tune;

fn rgb(red: f32, green: f32, blue: f32) -> [f32; 3] { [red, green, blue] }

pub fn show() -> [f32; 7] {
    let speed: f32 = tune!(100.0);
    let drag: f32 = tune!(200.0);
    let sky = tune!(rgb(300.0, 400.0, 500.0));
    let camera: (f32, f32) = tune!((600.0, 700.0));
    [speed, drag, sky[0], sky[1], sky[2], camera.0, camera.1]
}
";

pub fn project() -> Project {
    let project = Project::new(SOURCE);
    project.depend_on(&(Project::runtime("") + "serde = { version = \"1\", features = [\"derive\"] }\n"));
    project.write("src/main.rs", MAIN);
    project.write(DATA, "{\n  \"wind\": 800.0,\n  \"offset\": [900.0, 1000.0]\n}\n");
    project
}

/// One of the game's own statements. A pasted one ends with a comment.
fn statement<'a>(text: &'a str, random: &mut Rng) -> &'a str {
    let own: Vec<&str> = text.lines().filter(|line| line.starts_with("    let ") && line.ends_with(';')).collect();
    own[random.usize(..own.len())]
}

/// Puts a look-alike with another number above one of the plain numbers.
pub fn paste(text: &str, random: &mut Rng) -> String {
    let line = statement(text, random);
    let Some((head, _)) = line.split_once(": f32 = tune!(") else { return text.to_owned() };
    let number = 100 * random.usize(20..2000);
    text.replace(&format!("{line}\n"), &format!("{head}: f32 = tune!({number}.0); // pasted\n{line}\n"))
}

pub fn rename(text: &str, random: &mut Rng) -> String {
    let name = statement(text, random)["    let ".len()..].split([':', ' ']).next().unwrap();
    text.replace(name, &format!("{}_{}", name.split('_').next().unwrap(), random.u16(1000..9999)))
}

/// Types another last digit into a literal.
pub fn retype(text: &str, random: &mut Rng) -> String {
    let line = statement(text, random);
    let point = line.find(".0").unwrap();
    text.replace(line, &format!("{}{}{}", &line[..point - 1], random.usize(..6), &line[point..]))
}

pub fn broken(file: &str, text: &str) -> String {
    match file {
        DATA => text.replace(']', ""),
        _ => text.replace("pub fn show", "<<<<<<< HEAD\n=======\n>>>>>>> other\npub fn show"),
    }
}

/// The text with one hunk of the diff.
pub fn patched(text: &str, hunk: &Value) -> String {
    let mut lines: Vec<&str> = text.split('\n').collect();
    let line = &mut lines[hunk["line"].as_u64().unwrap() as usize - 1];
    assert_eq!(hunk["before"], *line);
    *line = hunk["after"].as_str().unwrap();
    lines.join("\n")
}
