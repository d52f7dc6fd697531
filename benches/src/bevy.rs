//! The frames of an optimised Bevy game under `--auto`, with nothing edited and during a drag.

use tune_tests::{Game, Project};

use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::medians;

/// `--auto` shares the dependencies of the `dev` profile with the ordinary build.
const MANIFEST: &str = r#"bevy = { version = "0.19", default-features = false, features = ["std"] }

[profile.dev.package."*"]
opt-level = 3
debug-assertions = false
"#;

pub fn run(report: &mut Report) {
    let project = Project::new(include_str!("../programs/swarm.rs"));
    project.depend_on(&format!("{MANIFEST}\n[profile.dev.package.{}]\nopt-level = 3\n", project.name()));
    let programs = [project.build(), project.build_auto()];
    let mut dragged = Vec::new();
    for count in [1_000, 10_000] {
        project.tune(&["reset"]).exits(0);
        let [mut ordinary, mut live] =
            programs.each_ref().map(|it| Game::start(project.command(it).env("BEES", count.to_string())));
        let [plain, idle, ratio] = medians(200, |_| {
            let [plain, idle] = [&mut ordinary, &mut live].map(|game| frames(game, 20).0);
            [plain, idle, idle / plain]
        });
        // A frame that was slow leaves the edit to the end of the drag, and so must not count.
        let [drag] = medians(60, |step| {
            live.set("SIZE", &format!("{step}.5"));
            let (time, size) = frames(&mut live, 1);
            [if size == step as f64 + 0.5 { time } else { f64::INFINITY }]
        });
        report.heading(&format!("A Bevy frame with {count} entities from one set-up system"));
        report.figure("ordinary", plain, "ms");
        report.figure("`--auto`, nothing edited", idle, "ms");
        report.check("  over the ordinary one", ratio, "x", AtMost(1.03));
        match dragged[..] {
            [smaller] => {
                report.figure("during a drag", drag, "ms");
                report.check("  over that of a tenth as many", drag / smaller, "x", AtMost(12.0));
            }
            _ => report.check("during a drag", drag, "ms", AtMost(1000.0 / 60.0)),
        }
        dragged.push(drag);
    }
}

/// The median time of some frames, and the size of the bees after them.
fn frames(game: &mut Game, count: u32) -> (f64, f64) {
    let answer = game.ask(&count.to_string());
    let (time, size) = answer.split_once(' ').unwrap();
    (time.parse().unwrap(), size.parse().unwrap())
}
