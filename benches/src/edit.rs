//! The time from sending an edit to its being stored and readable, in a large project.

use tune_tests::Project;

use crate::large::{self, Client};
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::quantile;

const ROUNDS: usize = 20;
const EDITS: usize = 250;

pub fn run(report: &mut Report) {
    let project = large::project(100, include_str!("../programs/edit.rs"));
    project.depend_on(&(Project::runtime(r#"features = ["live-in-release"]"#) + "tiny_http = \"0.12.2\"\n"));
    // The optimised program is built with few optimisations of its own, which 10,000 sites would make slow.
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml") + &format!("[profile.release.package.{}]\nopt-level = 0\n", project.name()),
    );
    for (title, executable) in [("unoptimised", project.build()), ("optimised", project.build_release())] {
        let mut game = project.launch(&executable);
        let ids = large::ids(&game.api().values());
        let mut clients = [Client::new(&game.ask("serve")), Client::of(&mut game)];
        clients[1].set(ids.iter().step_by(10).map(|id| (id.as_str(), "99.5".to_owned())));
        Client::of(&mut game).watch();
        std::thread::sleep(std::time::Duration::from_secs(2));

        let mut samples = [const { Vec::new() }; 2];
        for round in 0..ROUNDS {
            for (client, samples) in clients.iter_mut().zip(&mut samples) {
                samples.extend((0..EDITS).map(|edit| client.set([(ids[round * 10].as_str(), format!("{edit}.25"))])));
            }
        }
        report
            .heading(&format!("An edit over HTTP, with {} values, 1,000 pending and a panel open, {title}", ids.len()));
        for (share, name) in [(0.5, "median"), (0.99, "p99")] {
            report.figure(&format!("bare server and file write, {name}"), quantile(&samples[0], share), "µs");
            report.figure(&format!("tune, {name}"), quantile(&samples[1], share), "µs");
        }
        report.check("tune / bare, p99", quantile(&samples[1], 0.99) / quantile(&samples[0], 0.99), "x", AtMost(3.0));
    }
}
