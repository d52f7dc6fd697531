//! The cost of reading a live value in a hot loop.

use tune_tests::{Game, Project};

use crate::INLINE_TWEAK;
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::timing::medians;

const ROUNDS: usize = 101;

pub fn run(report: &mut Report) {
    let project = Project::new(include_str!("../programs/read.rs"));
    project.write("src/game/tweaked.rs", include_str!("../programs/read_tweaked.rs"));
    project.depend_on(&(Project::runtime(r#"features = ["live-in-release"]"#) + INLINE_TWEAK));
    let (optimised, unoptimised) = (project.build_release(), project.build());

    for (title, executable, threads, lead) in [
        ("optimised", &optimised, 1, 50.0),
        ("optimised, on two threads", &optimised, 2, 100.0),
        ("unoptimised", &unoptimised, 1, 30.0),
    ] {
        let mut game = project.launch(executable);
        // An edit in force proves that the site is live.
        game.set("drag", "0.75");
        assert_eq!(game.show(), "0.75");

        let [literal, tune, inline_tweak] =
            time_loops(&mut game, ["sum_literal", "sum_tune", "sum_inline_tweak"], threads);
        report.heading(&format!("A step of `total += VALUE`, {title}"));
        report.figure("bare literal", literal, "ns");
        report.figure("tune!", tune, "ns");
        report.figure("inline_tweak", inline_tweak, "ns");
        report.check("inline_tweak / tune!", inline_tweak / tune, "x", AtLeast(lead));
    }

    let mut game = project.launch(&optimised);
    let [literal, tune, inline_tweak] =
        time_loops(&mut game, ["damped_literal", "damped_tune", "damped_inline_tweak"], 1);
    report.heading("A step of `velocity = velocity * VALUE + 0.25`, optimised");
    report.figure("bare literal", literal, "ns");
    report.figure("tune!", tune, "ns");
    report.figure("inline_tweak", inline_tweak, "ns");
    report.check("tune! / bare literal", tune / literal, "x", AtMost(1.1));

    let loops = ["slice_literal", "slice_inside", "slice_before"];
    let [literal, inside, before] = time_loops(&mut game, loops, 1);
    report.heading("An element of a loop that the compiler can vectorise, optimised");
    report.figure("bare literal", literal, "ns");
    report.figure("tune! inside the loop", inside, "ns");
    report.figure("tune! before the loop", before, "ns");
}

fn time_loops(game: &mut Game, loops: [&str; 3], threads: u32) -> [f64; 3] {
    medians(ROUNDS, |_| loops.map(|name| game.ask(&format!("{name} {threads}")).parse().unwrap()))
}
