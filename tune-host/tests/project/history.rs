//! The panel's undo brings an edit that was out of force back as it was.

use tune_host::Project;
use tune_host::project::State;
use tune_source::Id;

use crate::sandbox::Sandbox;

const FILE: &str = "src/game.rs";
const GAME: &str = "fn f() {\n    let speed = tune!(4.0);\n    let lives = tune!(3);\n}\n";

type Mishap = fn(&Sandbox);

/// The ways in which the edit of `speed` goes out of force.
const MISHAPS: [(&str, Mishap); 5] = [
    ("set aside", |sandbox| {
        let mut running = sandbox.open();
        sandbox.write(FILE, &GAME.replace("4.0", "6.0"));
        running.rescan();
        running.settle().unwrap();
    }),
    ("rejected", |sandbox| {
        let mut project = sandbox.open();
        project.flag(&[(project.pending()[0].id, "7.25".to_owned(), "it breaks the build".to_owned())]).unwrap();
    }),
    ("typed over", |sandbox| sandbox.write(FILE, &GAME.replace("4.0", "6.0"))),
    ("in changed code", |sandbox| sandbox.write(FILE, &GAME.replace("(4.0)", "(4.0) * boost"))),
    ("deleted", |sandbox| sandbox.write(FILE, &GAME.replace("    let speed = tune!(4.0);\n", ""))),
];

type Step = fn(&mut Project, Id);

const STEPS: [(&str, Step); 6] = [
    ("reset", |project, _| assert_eq!(project.reset(None), Ok(1))),
    ("drop", |project, id| assert_eq!(project.reset(Some(&[id])), Ok(1))),
    ("another preset", |project, _| drop(project.load_preset("lives").unwrap())),
    ("its own preset", |project, _| drop(project.load_preset("speed").unwrap())),
    ("set", |project, id| project.set(&[(id, "8".to_owned())], None).unwrap()),
    ("drag to its value", |project, id| {
        for value in ["8", "7.25"] {
            project.set(&[(id, value.to_owned())], Some("drag")).unwrap();
        }
    }),
];

fn tuned() -> Sandbox {
    let sandbox = Sandbox::new(&[(FILE, GAME)]);
    for (name, value) in [("lives", "5"), ("speed", "7.25")] {
        sandbox.open().reset(None).unwrap();
        sandbox.set(name, value);
        sandbox.open().save_preset(name).unwrap();
    }
    sandbox
}

fn states(sandbox: &Sandbox) -> Vec<(String, State)> {
    sandbox.open().entries().map(|entry| (entry.value, entry.state)).collect()
}

#[test]
fn undo_and_redo_go_between_the_same_two_states() {
    for (mishap, happen) in MISHAPS {
        for (step, take) in STEPS {
            let sandbox = tuned();
            happen(&sandbox);
            let (source, before) = (sandbox.read(FILE), states(&sandbox));
            let mut project = sandbox.open();
            let id = project.pending()[0].id;
            take(&mut project, id);
            let after = states(&sandbox);

            sandbox.open().step_back().unwrap();
            assert_eq!(states(&sandbox), before, "{mishap}, {step}, undo");
            sandbox.open().step_forward().unwrap();
            assert_eq!(states(&sandbox), after, "{mishap}, {step}, redo");
            sandbox.open().step_back().unwrap();
            assert_eq!(states(&sandbox), before, "{mishap}, {step}, undo again");
            sandbox.apply();
            assert_eq!(sandbox.read(FILE), source, "{mishap}, {step}");
        }
    }
}

#[test]
fn a_dropped_conflict_keeps_the_text_that_it_was_made_in() {
    let sandbox = tuned();
    sandbox.write(FILE, &GAME.replace("4.0", "6.0"));
    sandbox.open().reset(None).unwrap();
    // Only the old text lets an edit follow this.
    sandbox.write(FILE, &GAME.replace("speed", "pace"));
    sandbox.set("lives", "9");
    (0..2).for_each(|_| sandbox.open().step_back().unwrap());
    assert_eq!(sandbox.pending(), ["pace=7.25"]);
}

#[test]
fn undo_after_apply_gives_the_value_that_was_in_force() {
    let sandbox = tuned();
    sandbox.write(FILE, &GAME.replace("4.0", "6.0"));
    sandbox.set("speed", "8");
    sandbox.apply();
    sandbox.open().step_back().unwrap();
    assert_eq!(sandbox.pending(), ["speed=6.0"]);
}
