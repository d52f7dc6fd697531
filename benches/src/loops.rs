//! Hot loops in an optimised build, against the ordinary build of the same source.

use tune_tests::{Game, Project};

use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::{quantile, seconds};

const SOURCE: &str = include_str!("../programs/loops.rs");
const ROUNDS: usize = 31;
/// Each loop, with a literal in it and what that is changed to.
const LOOPS: [(&str, &str, &str); 8] = [
    ("particles", "0.991", "0.995"),
    ("grey", "77", "70"),
    ("stencil", "0.21", "0.2"),
    ("chain", "0.51", "0.5"),
    ("bodies", "6.67", "6.0"),
    ("life", "255", "253"),
    ("checksum", "0xffff_ffff", "0x0fff_ffff"),
    ("helper", "3.01", "3.0"),
];

pub fn run(report: &mut Report) {
    let plain = Project::plain(SOURCE);
    let mut ordinary = plain.launch(&plain.build_release());
    let auto = Game::start(&mut plain.tune_command(&["run", "--auto", "--release"]));
    compare(report, "`--auto`", &plain, auto, &mut ordinary);

    let wrapped = Project::new(&SOURCE.replace("/*tunable*/", "#[tune_runtime::tunable]"));
    wrapped.depend_on(&Project::runtime(r#"features = ["live-in-release"]"#));
    let tunable = wrapped.launch(&wrapped.build_release());
    compare(report, "`#[tunable] fn`", &wrapped, tunable, &mut ordinary);
}

fn compare(report: &mut Report, title: &str, project: &Project, mut live: Game, ordinary: &mut Game) {
    report.heading(&format!("A loop with {title} / the ordinary one, nothing edited"));
    for (name, ..) in LOOPS {
        show(report, name, ratio(name, &mut live, ordinary), 1.1);
    }
    report.heading(&format!("A loop with {title} / the ordinary one, with an edit in it"));
    for (name, old, new) in LOOPS {
        let listed = project.listed();
        let value = listed.iter().find(|value| value["literal"] == old).expect("the literal is listed");
        project.tune(&["set", value["id"].as_str().unwrap(), new]).exits(0);
        show(report, name, ratio(name, &mut live, ordinary), 1.5);
    }
}

/// The programs take turns, so that a busy moment of the machine slows both.
fn ratio(name: &str, live: &mut Game, ordinary: &mut Game) -> f64 {
    let time = |game: &mut Game| game.ask(name).parse::<f64>().unwrap();
    let ratios: Vec<f64> = (0..ROUNDS).map(|_| time(live) / time(ordinary)).collect();
    quantile(&ratios, 0.5)
}

/// The first three have a target. The others show what becomes of loops of other shapes.
fn show(report: &mut Report, name: &str, ratio: f64, most: f64) {
    match LOOPS[..3].iter().any(|&(known, ..)| known == name) {
        true => report.check(name, ratio, "x", AtMost(most)),
        false => report.figure(name, ratio, "x"),
    }
}

/// An optimised `--auto` build of one loop with many literals.
pub fn build_time(report: &mut Report) {
    report.heading("An optimised `--auto` build of a loop");
    let project = Project::plain("pub fn show(_: &str) -> String { 1.5.to_string() }\n");
    let build = || seconds(|| drop(project.tune(&["build", "--auto", "--release"]).exits(0)));
    build();
    let [few, many] = [600, 2400].map(|literals| {
        let arm = |step| format!("{step} => total = total * 0.{step}1 + {step}.5,\n");
        let arms: String = (0..literals / 2).map(arm).collect();
        let body = format!("for step in input.encode_utf16() {{\nmatch step {{\n{arms}_ => {{}}\n}}\n}}");
        let source =
            format!("pub fn show(input: &str) -> String {{\nlet mut total = 1.0_f64;\n{body}\ntotal.to_string()\n}}\n");
        project.write(tune_tests::GAME, source);
        let time = build();
        report.figure(&format!("{literals} literals"), time, "s");
        time
    });
    report.check("Four times the literals", many / few, "x", AtMost(4.4));
}
