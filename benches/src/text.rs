//! Rendering a line with tokens, beside `format!` and repeated `str::replace`.

use tune_tests::Project;

use crate::report::Report;
use crate::report::Target::AtMost;

pub fn run(report: &mut Report) {
    let project = Project::new(include_str!("../programs/text.rs"));
    project.depend_on(&Project::runtime(r#"default-features = false, features = ["data"]"#));
    let game = project.launch(&project.build_release());
    let times: Vec<f64> = game.first.split(' ').map(|time| time.parse().unwrap()).collect();

    report.heading("Rendering a line with four tokens, release build");
    let ways = ["format!", "str::replace, four times", "text!", "Catalog::text", "text!, with new Tokens"];
    ways.iter().zip(&times).for_each(|(way, &time)| report.figure(way, time, "ns"));
    report.check("text! / format!", times[2] / times[0], "x", AtMost(2.0));
    report.check("Catalog::text / format!", times[3] / times[0], "x", AtMost(2.0));
}
