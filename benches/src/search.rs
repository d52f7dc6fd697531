//! What `optimize` and `rank` add to the time of their runs, and what they claim.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, thread};

use serde_json::Value;
use tune_tests::{Outcome, Project};

use crate::optimised_cli;
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::timing::{medians, seconds};

const ROUNDS: usize = 5;

/// Takes as many steps as its argument says. Each reads `drag`, and `more` is code that adds to `score`.
fn simulation(more: &str) -> Project {
    let project = Project::plain("");
    let main = format!(
        r#"fn main() {{
    let steps: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut score: f64 = std::hint::black_box(Default::default());
    for step in u64::MIN..steps {{
        let drag = 0.5;
        score = (score * drag + step as f64).sqrt();
    }}
    {more}
    println!("score: {{score}}");
}}
"#
    );
    project.write("src/main.rs", main);
    project
}

/// `words` are a command and its arguments, with spaces between them.
fn json_of(mut cli: Command, words: &str) -> Value {
    let mut words: Vec<&str> = words.split(' ').collect();
    words.splice(1..1, ["--release", "--message-format", "json", "--maximize", r"score: (\S+)"]);
    serde_json::from_str(&Outcome::of(cli.args(words)).exits(0).stdout).unwrap()
}

/// The seconds of a search, and how many runs it made.
fn search(project: &Project, cli: &Path, options: &str, steps: u32) -> [f64; 2] {
    let _ = std::fs::remove_dir_all(project.path(".tune/searches"));
    project.tune(&["reset"]).exits(0);
    // With a seed, no trial is spared because an equal one has run.
    let words = format!("optimize --vary drag=0..1 {options} -- {steps} {{seed}}");
    let mut verdict = Value::Null;
    let time = seconds(|| verdict = json_of(project.command(cli), &words));
    [time, verdict["trials"].as_f64().unwrap() + verdict["checks"].as_f64().unwrap()]
}

/// The seconds of one trial. The start of the command, which a search with no trials has too, is left out.
fn pace(project: &Project, cli: &Path, jobs: u32, steps: u32) -> f64 {
    let trials = if steps == 0 { 1000 } else { 100 };
    let [short, long] = [0, trials].map(|trials| search(project, cli, &format!("-j {jobs} --trials {trials}"), steps));
    (long[0] - short[0]) / (long[1] - short[1])
}

/// The mean seconds of some runs of a program.
fn ordinary(program: &Path, steps: u32, runs: u32) -> f64 {
    let mut command = Command::new(program);
    command.arg(steps.to_string()).stdout(Stdio::null());
    seconds(|| (0..runs).for_each(|_| assert!(command.status().unwrap().success()))) / f64::from(runs)
}

pub fn trials(report: &mut Report) {
    report.heading("One trial of a search, against one run of the ordinary release build");
    let (project, cli) = (simulation(""), optimised_cli());
    let program = project.build_release();
    for (label, steps) in [("No work", 0), ("2 million steps", 2_000_000)] {
        let [plain, trial] = medians(ROUNDS, |_| [ordinary(&program, steps, 50), pace(&project, &cli, 1, steps)]);
        report.figure(&format!("{label}: ordinary"), plain * 1e3, "ms");
        report.check(&format!("{label}: trial"), trial * 1e3, "ms", AtMost(plain * 1e3 * 1.05 + 2.0));
    }
}

pub fn jobs(report: &mut Report) {
    const STEPS: u32 = 2_000_000;
    report.heading("Trials a second with two jobs, over those with one");
    let (project, cli) = (simulation(""), optimised_cli());
    let program = project.build_release();
    let [machine, ours] = medians(ROUNDS, |_| {
        let alone = ordinary(&program, STEPS, 25);
        let together = thread::scope(|scope| {
            let other = scope.spawn(|| ordinary(&program, STEPS, 25));
            ordinary(&program, STEPS, 25).max(other.join().unwrap())
        });
        [2.0 * alone / together, pace(&project, &cli, 1, STEPS) / pace(&project, &cli, 2, STEPS)]
    });
    report.figure("The ordinary program", machine, "x");
    report.check("optimize", ours, "x", AtLeast(1.9));
}

pub fn rank(report: &mut Report) {
    const STEPS: u32 = 4_000_000;
    // Each value is nudged both ways, and the baseline runs three times.
    const RUNS: u32 = 2 * 200 + 3;
    report.heading("Ranking 200 values with one job, the whole command but for its build");
    let weights: String = (1..200).map(|it| format!("let weight_{it} = {it}.5;\nscore += weight_{it};\n")).collect();
    let (project, cli) = (simulation(&weights), optimised_cli());
    let program = project.build_release();
    let rank = |steps: u32| {
        let ranked = json_of(project.command(&cli), &format!("rank -j 1 -- {steps}"));
        assert_eq!(ranked["values"].as_array().unwrap().len(), 200);
    };
    rank(1);
    let [own, ranking] = medians(3, |_| [ordinary(&program, STEPS, 100) * f64::from(RUNS), seconds(|| rank(STEPS))]);
    report.figure("As many ordinary runs", own, "s");
    report.figure("rank", ranking, "s");
    report.check("rank / runs", ranking / own, "x", AtMost(1.1));
}

pub fn noise(report: &mut Report) {
    const SEARCHES: usize = 200;
    const NOISE: &str = "let gain: f64 = 2.0;
    let mut hasher = std::hash::DefaultHasher::new();
    std::hash::Hash::hash(&(std::env::args().next_back(), gain.to_bits()), &mut hasher);
    score += f64::from(std::hash::Hasher::finish(&hasher) as u16);";
    report.heading("Searches of 100 trials on pure noise");
    let (project, cli) = (simulation(NOISE), optimised_cli());
    let claims_gain = |_: &usize| {
        let verdict = json_of(project.command(&cli), "optimize --vary gain=0..10 --trials 100 --fresh -- 0 {seed}");
        project.tune(&["reset"]).exits(0);
        verdict["confirmed"] == true
    };
    let claims = (0..SEARCHES).filter(claims_gain).count();
    report.check(&format!("Of {SEARCHES}, claim a gain"), claims as f64 * 100.0 / SEARCHES as f64, "%", AtMost(5.0));
}

/// Hanabi is somebody else's, so `TUNE_BENCH_HANABI` names a checkout of WuTheFWasThat/hanabi.rs at `ef77311`.
pub fn hanabi(report: &mut Report) {
    /// Lines of `information.rs`, whose numbers are the strategy's and leave the rules alone.
    const RANGES: [&str; 8] =
        ["635=0.1..1", "638=0.05..1", "718=5..30", "782=1..=8", "882=0.2..1", "905=0..=7", "935=0..60", "936=0..60"];
    report.heading("The confirmed gain of ten minutes of Hanabi, with two jobs");
    let Some(folder) = env::var_os("TUNE_BENCH_HANABI").map(PathBuf::from) else {
        return println!("  skipped, since TUNE_BENCH_HANABI names no checkout");
    };
    let cli = || {
        let mut cli = Command::new(optimised_cli());
        cli.current_dir(&folder).env("CARGO_TARGET_DIR", folder.join("target")).env("TUNE_ADDR", "127.0.0.1:0");
        cli
    };
    let vary = RANGES.map(|range| format!("--vary information.rs:{range}")).join(" ");
    let verdict = json_of(cli(), &format!("optimize {vary} --fresh --time 10m -j 2 -- -n 80 -s {{seed}} -p 2 -g info"));
    Outcome::of(cli().arg("reset")).exits(0);
    let figure = |key: &str| verdict["figures"][key].as_f64().filter(|_| verdict["confirmed"] == true).unwrap_or(0.0);
    report.check("Gain, in points", figure("gain"), "", AtLeast(0.46));
    report.figure("Its margin", figure("margin"), "");
}
