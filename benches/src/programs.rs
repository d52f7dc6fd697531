//! Whole programs under `--auto --release` with nothing edited, against their ordinary release builds.
//!
//! They are other people's, so `TUNE_BENCH_PROGRAMS` names a file that lists them. Each line has a workspace's
//! folder, a binary, a pattern for `--only` and the program's arguments, with spaces in between.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tune_tests::{Outcome, cli};

use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::seconds;

const ROUNDS: usize = 7;

pub fn run(report: &mut Report) {
    report.heading("A program with `--auto --release` / the ordinary one, nothing edited");
    let Some(list) = env::var_os("TUNE_BENCH_PROGRAMS") else {
        return println!("  skipped, since TUNE_BENCH_PROGRAMS names no list of programs");
    };
    let (mut with_all, mut with_few) = (Vec::new(), Vec::new());
    for line in fs::read_to_string(list).unwrap().lines() {
        let [folder, name, pattern, arguments @ ..] = &Vec::from_iter(line.split(' '))[..] else {
            panic!("`{line}` is not FOLDER BINARY PATTERN ARGUMENTS");
        };
        let [ordinary, all, few] = times(Path::new(folder), name, pattern, arguments);
        report.check(name, all / ordinary, "x", AtMost(1.3));
        report.figure("  with `--only`", few / ordinary, "x");
        with_all.push(all / ordinary);
        with_few.push(few / ordinary);
    }
    report.check("Geometric mean", geometric_mean(&with_all), "x", AtMost(1.1));
    report.check("  with `--only`", geometric_mean(&with_few), "x", AtMost(1.03));
}

/// The least seconds of the ordinary build, of `--auto` and of `--only`. They take turns, beside one host.
fn times(folder: &Path, name: &str, pattern: &str, arguments: &[&str]) -> [f64; 3] {
    let command = |program: &Path| {
        let mut command = Command::new(program);
        command.current_dir(folder).env("CARGO_TARGET_DIR", folder.join("target")).env("TUNE_ADDR", "127.0.0.1:0");
        command
    };
    let build = |program: &Path, options: &[&str], products: &str, copy: &str| -> PathBuf {
        Outcome::of(command(program).args(["build", "--release", "--bin", name]).args(options)).exits(0);
        let built = folder.join(products).join("release").join(name).with_extension(env::consts::EXE_EXTENSION);
        let copy = built.with_file_name(copy).with_extension(env::consts::EXE_EXTENSION);
        fs::copy(built, &copy).unwrap();
        copy
    };
    let programs = [
        build("cargo".as_ref(), &[], "target", "ordinary"),
        build(cli(), &["--auto"], "target/tune/auto", "all"),
        build(cli(), &["--only", pattern], "target/tune/auto", "few"),
    ];
    let mut host = command(cli()).arg("serve").stderr(Stdio::null()).spawn().unwrap();
    let mut least = [f64::MAX; 3];
    for _ in 0..ROUNDS {
        for (program, least) in programs.iter().zip(&mut least) {
            let mut run = command(program);
            run.args(arguments).stdout(Stdio::null()).stderr(Stdio::null());
            *least = least.min(seconds(|| assert!(run.status().unwrap().success())));
        }
    }
    host.kill().and_then(|()| host.wait()).unwrap();
    least
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
