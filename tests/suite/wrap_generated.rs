//! Wrap and then strip, on a generated program whose modules reuse a few names in many ways.

use fastrand::Rng;
use tune_tests::{GAME, Project};

const MODULES: usize = 40;
const NAMES: [&str; 3] = ["SPEED", "MAX", "SIZE"];

/// A way to reach a constant of an earlier module: what to import, and what to write.
fn reference(rng: &mut Rng, module: usize, turn: usize) -> (String, String) {
    let (other, name) = (rng.usize(..module), NAMES[rng.usize(..NAMES.len())]);
    match rng.usize(..6) {
        0 => (String::new(), format!("super::m{other}::{name}")),
        1 => (String::new(), format!("crate :: game::m{other}::Unit::{name}")),
        2 => (format!("use super::m{other}::{{self as n{turn}}};"), format!("n{turn}::{name}")),
        3 => (format!("use crate::game::{{m{other}::{name} as ALIAS_{turn}}};"), format!("ALIAS_{turn}")),
        4 => (format!("mod g{turn} {{ pub use super::super::m{other}::*; }}"), format!("g{turn}::{name}")),
        _ => (format!("use super::m{other}::Unit as Unit{turn};"), format!("Unit{turn}::{name}")),
    }
}

fn module(rng: &mut Rng, index: usize) -> String {
    let (mut items, mut terms) = (Vec::new(), Vec::new());
    let mut turn = 0;
    let mut operand = |rng: &mut Rng, items: &mut Vec<String>| {
        if index == 0 || rng.bool() {
            return rng.u32(1..9).to_string();
        }
        turn += 1;
        let (import, path) = reference(rng, index, turn);
        items.push(import);
        path
    };
    let mut associated = String::new();
    for name in NAMES {
        let lead = ["", "/// Größe\n", "#[allow(unused)] ", "\t", "/* c */ "][rng.usize(..5)];
        let value = operand(rng, &mut items);
        items.push(format!("{lead}pub const {name}: u32 = ({value} + 1) % 50;{}", [" // note\n", ""][rng.usize(..2)]));
        associated += &format!("\n    pub(crate) const {name}: u32 =\n        {name} % {};", rng.u32(2..9));
    }
    items.push(format!("pub struct Unit;\nimpl Unit {{{associated}\n    fn own() -> u32 {{ Self::MAX }}\n}}"));
    for _ in 0..6 {
        let (name, other) = (NAMES[rng.usize(..NAMES.len())], operand(rng, &mut items));
        terms.push(match rng.usize(..9) {
            0 => format!("{name}.max({other})"),
            1 => format!("format!(\"{{{name}:>3}}{{}}\", {other}).len() as u32"),
            2 => format!("{{ const {name}: u32 = 11; {name} * {other} }}"),
            3 => format!("u32::MAX % ({other} + 7)"),
            4 => format!("vec![{name}; {other} as usize].len() as u32"),
            5 => format!("(0..{name}).map(|step| step & {other}).sum::<u32>()"),
            6 => format!("match {other} {{ 0 => {{ {name} }} n if n > {name} => 1, _ => Unit::own() }}"),
            7 => format!("{{ const LENGTH: usize = 2; [{name}; LENGTH][1] }}"),
            _ => format!("*[&{name}, &{other}][0]"),
        });
    }
    items.push(format!("pub fn sum() -> u32 {{\n    [{}].iter().sum()\n}}", terms.join(",\n     ")));
    let text: String = items.iter().map(|item| format!("{item}{}", ["\n", "\n\n", " "][rng.usize(..3)])).collect();
    if rng.usize(..4) == 0 { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text }
}

#[test]
fn wrapping_keeps_the_results_and_stripping_restores_the_bytes() {
    let mut rng = Rng::with_seed(5);
    let modules: Vec<(String, String)> =
        (0..MODULES).map(|index| (format!("src/game/m{index}.rs"), module(&mut rng, index))).collect();
    let declarations: String = (0..MODULES).map(|index| format!("pub mod m{index};\n")).collect();
    let sums: String = (0..MODULES).map(|index| format!("m{index}::sum(), ")).collect();
    let project = Project::new("");
    project.write(GAME, format!("{declarations}pub fn show(_: &str) -> String {{ format!(\"{{:?}}\", [{sums}]) }}\n"));
    modules.iter().for_each(|(file, text)| project.write(file, text));
    let expected = project.start().first.clone();

    let report = project.tune(&["wrap"]).exits(0).stderr;
    assert!(report.lines().filter(|line| line.contains("Left")).all(|line| line.contains("Left LENGTH")), "{report}");
    for (file, text) in &modules {
        let convertible = text.matches("const ").count() - text.matches("const LENGTH").count();
        assert_eq!(project.read(file).matches("::tunable").count(), convertible, "{file}");
    }
    assert_eq!(project.start().first, expected);

    project.tune(&["strip", "--no-verify"]).exits(0);
    for (file, text) in &modules {
        assert_eq!(project.read(file), *text, "{file}");
    }
}
