//! Kills the program and the command line at random moments of editing and applying.
//!
//! `TUNE_TEST_KILLS` sets the number of kills, and `TUNE_TEST_SEED` their order and timing.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{env, thread};

use fastrand::Rng;
use serde_json::json;
use tune_tests::{Project, named};

/// One site in each of several files, so that an apply can be cut off between two of them.
const SITES: usize = 3;

/// The number is in a string, since the kills would land in the compiler's check of an integer.
fn module(site: usize, literal: u32) -> String {
    let padding = "// Makes the file take a while to write.\n".repeat(500);
    format!(
        "pub fn get() -> u32 {{\n    let v{site} = tune_runtime::tune!(\"{literal}\");\n    v{site}.parse().unwrap()\n}}\n{padding}"
    )
}

fn file(site: usize) -> String {
    format!("src/game/m{site}.rs")
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().expect(name))
}

/// Every batch sets all the sites to the next whole number.
struct Trial {
    project: Project,
    random: Rng,
    acknowledged: u32,
    attempted: u32,
}

impl Trial {
    fn kill_the_program(&mut self, executable: &Path) {
        let mut game = self.project.launch(executable);
        assert_eq!(game.first, format!("{:?}", [self.acknowledged; SITES]), "the first read after a kill");
        let api = game.api();
        let ids: Vec<String> = api.values().iter().map(|value| value["id"].as_str().unwrap().to_owned()).collect();
        let delay = Duration::from_micros(self.random.u64(..60_000));
        thread::scope(|scope| {
            scope.spawn(move || {
                thread::sleep(delay);
                game.kill();
            });
            loop {
                self.attempted += 1;
                let set: serde_json::Map<_, _> =
                    ids.iter().map(|id| (id.clone(), json!(self.attempted.to_string()))).collect();
                let Ok(reply) = api.request("POST", "/api/values", json!({"set": set}).to_string().as_bytes()) else {
                    break;
                };
                reply.expect(200);
                self.acknowledged = self.attempted;
                if self.random.bool() {
                    let Ok(reply) = api.request("POST", "/api/apply", b"{}") else {
                        break;
                    };
                    assert_eq!(reply.expect(200)["conflicts"], json!([]));
                }
            }
        });
    }

    /// Returns whether the kill came before the command had finished.
    fn kill_an_apply(&mut self) -> bool {
        self.attempted += 1;
        let mut duration = Duration::ZERO;
        for site in 0..SITES {
            let start = Instant::now();
            self.project.tune(&["set", &format!("v{site}"), &self.attempted.to_string()]).exits(0);
            duration = start.elapsed();
        }
        self.acknowledged = self.attempted;

        // Most of a command's time goes on starting up, so the clock starts at its first write.
        let store = self.project.path(".tune/edits.jsonl");
        let stamps = || {
            let paths = [store.clone(), self.project.path("src/game")];
            paths.map(|path| path.metadata().and_then(|metadata| metadata.modified()).ok())
        };
        let before = stamps();
        let mut apply = self.project.tune_command(&["apply"]).stderr(Stdio::null()).spawn().unwrap();
        while stamps() == before && apply.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(100));
        }
        thread::sleep(duration.mul_f64(self.random.f64().powi(3) / 4.0));
        apply.kill().unwrap();
        apply.wait().unwrap().code().is_none()
    }

    fn check(&mut self) {
        let values = self.project.listed();
        assert_eq!(values.len(), SITES, "{values:#?}");
        let number = |site: usize, field: &str| -> u32 {
            named(&values, &format!("v{site}"))[field].as_str().unwrap().parse().unwrap()
        };
        let in_force = number(0, "value");
        assert!(
            [self.acknowledged, self.attempted].contains(&in_force),
            "{} was acknowledged: {values:#?}",
            self.acknowledged
        );
        for site in 0..SITES {
            assert_eq!(number(site, "value"), in_force, "a batch was torn: {values:#?}");
            assert!(self.project.read(file(site)) == module(site, number(site, "source")), "{} is damaged", file(site));
        }
        self.acknowledged = in_force;
    }

    fn finish_the_job(&self) {
        self.project.tune(&["apply"]).exits(0);
        for site in 0..SITES {
            assert!(self.project.read(file(site)) == module(site, self.acknowledged), "{} is not applied", file(site));
        }
        let files: Vec<_> = self.project.path("src/game").read_dir().unwrap().collect();
        assert_eq!(files.len(), SITES, "a draft was left behind: {files:?}");
    }
}

#[test]
fn kills_lose_no_edit_and_damage_no_file() {
    let project = Project::new(
        "mod m0;\nmod m1;\nmod m2;\n\
         pub fn show(input: &str) -> String { format!(\"{:?}\", [m0::get(), m1::get(), m2::get()]) }\n",
    );
    for site in 0..SITES {
        project.write(file(site), module(site, 0));
    }
    let executable = project.build();
    let random = Rng::with_seed(setting("TUNE_TEST_SEED", 1));
    let mut trial = Trial { project, random, acknowledged: 0, attempted: 0 };

    let (mut of_the_program, mut of_the_command) = (0, 0);
    while of_the_program + of_the_command < setting("TUNE_TEST_KILLS", 12) {
        if trial.random.u8(..3) > 0 {
            trial.kill_the_program(&executable);
            of_the_program += 1;
        } else {
            of_the_command += u64::from(trial.kill_an_apply());
        }
        trial.check();
        // Otherwise the next kill lands on top of whatever this one left.
        if trial.random.bool() {
            trial.finish_the_job();
        }
    }
    trial.finish_the_job();
    println!(
        "{of_the_program} kills of the program and {of_the_command} of an apply, over {} batches",
        trial.attempted
    );
}
