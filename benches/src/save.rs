//! The time from saving a changed literal to the running program reading it.

use std::thread;
use std::time::{Duration, Instant};

use tune_tests::{Project, program};

use crate::INLINE_TWEAK;
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::timing::quantile;

const SAVES: u32 = 31;

/// Reads the named value every millisecond, like a fast game loop, until it is the awaited one.
const WAIT: &str = r#"let (file, awaited) = input.split_once(' ').unwrap_or(("tuned", "0"));
    loop {
        let values = [tuned::get(), tweaked::get()];
        if values[usize::from(file == "tweaked")].to_string() == awaited {
            return String::new();
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }"#;

/// A file of about 500 lines, with 50 other sites.
fn source(wrapper: &str, literal: u32) -> String {
    let filler = "    let n = n.wrapping_mul(31).rotate_left(5);\n".repeat(7);
    let others: String =
        (0..50).map(|index| format!("fn f{index}(n: u32) -> u32 {{\n{filler}    n + {wrapper}!(7)\n}}\n")).collect();
    format!("pub fn get() -> u32 {{\n    {wrapper}!({literal})\n}}\n{others}")
}

pub fn run(report: &mut Report) {
    let rivals = [("tuned", "tune_runtime::tune"), ("tweaked", "inline_tweak::tweak")];
    let project = Project::new(&(program(WAIT) + "mod tuned;\nmod tweaked;\n"));
    project.depend_on(&(Project::runtime("") + INLINE_TWEAK));
    for (file, wrapper) in rivals {
        project.write(format!("src/game/{file}.rs"), source(wrapper, 0));
    }
    let mut game = project.start();

    let mut random = fastrand::Rng::with_seed(1);
    let [tune, inline_tweak] = rivals.map(|(file, wrapper)| {
        let delays = (1..=SAVES).map(|literal| {
            // inline_tweak looks at the file every half second, so saves fall anywhere in that cycle.
            thread::sleep(Duration::from_millis(random.u64(20..500)));
            let source = source(wrapper, literal);
            let saved = Instant::now();
            project.write(format!("src/game/{file}.rs"), source);
            game.ask(&format!("{file} {literal}"));
            saved.elapsed().as_secs_f64() * 1000.0
        });
        delays.collect::<Vec<_>>()
    });

    report.heading("From a save to the program's read, unoptimised");
    report.check("tune!, median", quantile(&tune, 0.5), "ms", AtMost(50.0));
    report.figure("tune!, slowest", quantile(&tune, 1.0), "ms");
    report.figure("inline_tweak, median", quantile(&inline_tweak, 0.5), "ms");
    report.figure("inline_tweak, slowest", quantile(&inline_tweak, 1.0), "ms");
    report.check("inline_tweak / tune!", quantile(&inline_tweak, 0.5) / quantile(&tune, 0.5), "x", AtLeast(5.0));
}
