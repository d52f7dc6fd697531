//! Hot loops in an optimised build, against the ordinary build of the same source.

use tune_tests::{Game, Project};

use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::quantile;

const SOURCE: &str = include_str!("../programs/kernels.rs");
const ROUNDS: usize = 31;
/// Each kernel, with a literal in its loop and what that is changed to.
const KERNELS: [(&str, &str, &str); 8] = [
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
    report.heading(&format!("A kernel with {title} / the ordinary one, nothing edited"));
    for (kernel, ..) in KERNELS {
        report.check(kernel, ratio(kernel, &mut live, ordinary), "x", AtMost(1.1));
    }
    report.heading(&format!("A kernel with {title} / the ordinary one, with an edit in its loop"));
    for (kernel, old, new) in KERNELS {
        let listed = project.listed();
        let value = listed.iter().find(|value| value["literal"] == old).expect("the literal is listed");
        project.tune(&["set", value["id"].as_str().unwrap(), new]).exits(0);
        report.check(kernel, ratio(kernel, &mut live, ordinary), "x", AtMost(1.5));
    }
}

/// The programs take turns, so that a busy moment of the machine slows both.
fn ratio(kernel: &str, live: &mut Game, ordinary: &mut Game) -> f64 {
    let time = |game: &mut Game| game.ask(kernel).parse::<f64>().unwrap();
    let ratios: Vec<f64> = (0..ROUNDS).map(|_| time(live) / time(ordinary)).collect();
    quantile(&ratios, 0.5)
}
