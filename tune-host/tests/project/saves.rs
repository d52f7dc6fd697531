//! What becomes of edits, history and presets when files are saved, switched or written by tune.

use tune_host::Project;
use tune_host::project::{Selection, State};
use tune_host::store::Loaded;
use tune_source::Format;

use crate::sandbox::Sandbox;

const FILE: &str = "src/game.rs";
const GAME: &str = "fn f() {\n    let speed = tune!(4.0);\n    let lives = tune!(3);\n}\n";

/// Saves a file while a program runs.
fn save(sandbox: &Sandbox, running: &mut Project, name: &str, text: &str) {
    sandbox.write(name, text);
    notice(running);
}

fn notice(running: &mut Project) {
    running.rescan();
    running.settle().unwrap();
}

fn repository() -> Sandbox {
    let sandbox = Sandbox::new(&[(FILE, GAME)]);
    for words in [&["init"][..], &["add", "."], &["commit", "-m", "one"]] {
        assert!(sandbox.git(words));
    }
    sandbox
}

fn values(project: &Project) -> Vec<String> {
    project.entries().map(|entry| entry.value).collect()
}

#[test]
fn edits_are_in_force_again_after_a_stash_and_a_pop() {
    let sandbox = repository();
    let draft = GAME.replace("4.0", "5.0").replace("(3)", "(2)");
    sandbox.write(FILE, &draft);
    sandbox.set("speed", "7.25");
    sandbox.set("lives", "3");
    let mut running = sandbox.open();

    assert!(sandbox.git(&["stash"]));
    notice(&mut running);
    assert_eq!(values(&running), ["4.0", "3"]);
    assert!(sandbox.git(&["stash", "pop"]));
    notice(&mut running);
    assert_eq!(values(&running), ["7.25", "3"]);
    assert_eq!(running.steps()[0].as_deref(), Some("lives"), "the switch is no step of the history");
    sandbox.apply();
    assert_eq!(sandbox.read(FILE), GAME.replace("4.0", "7.25"));
}

#[test]
fn a_typed_literal_wins_until_its_edit_is_brought_back() {
    let sandbox = repository();
    sandbox.set("speed", "9");
    let mut running = sandbox.open();
    save(&sandbox, &mut running, FILE, &GAME.replace("4.0", "2.25"));
    save(&sandbox, &mut running, FILE, GAME);
    let [entry] = &running.pending()[..] else { panic!("the edit was lost") };
    assert!(matches!(&entry.state, State::Aside(aside) if aside.tuned == "9.0"));
    assert_eq!(entry.value, "4.0");

    let applied = sandbox.open().apply(&Selection { force: true, ..Selection::default() }).unwrap();
    assert_eq!((applied.written.len(), applied.conflicts.len()), (0, 0));
    assert_eq!(running.accept(&[entry.id]), Ok(1));
    assert_eq!(sandbox.pending(), ["speed=9.0"]);
    assert_eq!(sandbox.read(FILE), GAME);
}

#[test]
fn the_panels_undo_brings_back_an_edit_that_was_typed_over_or_dropped() {
    let sandbox = Sandbox::new(&[(FILE, GAME)]);
    sandbox.set("speed", "9");
    let mut running = sandbox.open();
    save(&sandbox, &mut running, FILE, &GAME.replace("4.0", "2.25"));
    assert_eq!(values(&running), ["2.25", "3"]);
    running.step_back().unwrap();
    assert_eq!(values(&running), ["9.0", "3"]);
    running.reset(None).unwrap();
    running.step_back().unwrap();
    assert_eq!(sandbox.pending(), ["speed=9.0"]);
}

#[test]
fn an_accepted_match_carries_the_history_with_it() {
    let sandbox = Sandbox::new(&[(FILE, GAME)]);
    sandbox.set("speed", "9");
    let changed = GAME.replace("tune!(4.0)", "boost * tune!(4.0)");
    sandbox.write(FILE, &changed);
    let mut project = sandbox.open();
    let entry = project.pending().remove(0);
    let line = entry.state.conflict().unwrap().line.clone().unwrap();
    assert_eq!((line.number, &*line.code), (2, "let speed = boost * tune!(4.0);"));

    project.accept(&[entry.id]).unwrap();
    assert_eq!((values(&project), sandbox.read(FILE)), (vec!["9.0".to_owned(), "3".to_owned()], changed));
    project.step_back().unwrap();
    assert_eq!(sandbox.pending(), [""; 0]);
}

#[test]
fn history_and_presets_keep_their_elements_through_a_write_that_looks_like_a_shuffle() {
    let rust = (FILE, "fn f() { let xp = tune!([10, 20, 30]); }");
    for (name, text) in [rust, ("xp.json", "[10, 20, 30]")] {
        let sandbox = Sandbox::new(&[(name, text)]);
        Loaded::enter(sandbox.open().workspace(), None, &[(name.to_owned(), Format::Data)]).unwrap();
        let set = |numbers: [&str; 2]| {
            let mut project = sandbox.open();
            let ids = project.entries().map(|entry| entry.id);
            project.set(&ids.zip(numbers.map(str::to_owned)).collect::<Vec<_>>(), None).unwrap();
        };
        let numbers = |project: &Project| values(project).iter().map(|it| it.parse().unwrap()).collect::<Vec<f32>>();
        set(["11", "21"]);
        sandbox.open().save_preset("hard").unwrap();
        set(["20", "10"]);
        sandbox.apply();

        let mut project = sandbox.open();
        project.step_back().unwrap();
        assert_eq!(numbers(&project), [11.0, 21.0, 30.0], "undo in {name}");
        project.reset(None).unwrap();
        assert_eq!(project.load_preset("hard").unwrap().conflicts.len(), 0);
        assert_eq!(numbers(&project), [11.0, 21.0, 30.0], "preset in {name}");
    }
}

#[test]
fn a_saved_variant_joins_the_pending_ones_of_its_key() {
    let cases = [
        (r#"["Ow", "Ouch!", "Hey"]"#, Some(r#"["Argh", "Ouch!", "Hey", "No"]"#)),
        (r#"["Oh", "Ow", "Ouch", "Hey"]"#, Some(r#"["Oh", "Argh", "Ouch", "Hey", "No"]"#)),
        (r#"["Ow", "Hey"]"#, Some(r#"["Argh", "Hey", "No"]"#)),
        (r#"["Oww", "Ouch", "Hey"]"#, None),
    ];
    for (saved, merged) in cases {
        for is_running in [false, true] {
            let sandbox = Sandbox::new(&[("en.json", r#"{"hurt": ["Ow", "Ouch", "Hey"]}"#)]);
            Loaded::enter(sandbox.open().workspace(), None, &[("en.json".to_owned(), Format::Catalog)]).unwrap();
            sandbox.set("hurt", "Argh\u{1e}Ouch\u{1e}Hey\u{1e}No");
            let mut running = sandbox.open();
            sandbox.write("en.json", &format!(r#"{{"hurt": {saved}}}"#));
            if is_running {
                notice(&mut running);
            }
            sandbox.apply();
            assert_eq!(sandbox.read("en.json"), format!(r#"{{"hurt": {}}}"#, merged.unwrap_or(saved)));
            assert_eq!(sandbox.pending().len(), usize::from(merged.is_none()));
        }
    }
}

#[test]
fn a_journal_means_the_same_however_an_editor_ends_its_lines() {
    let saves: [fn(&str) -> String; 5] = [
        |text| format!("{text}\n"),
        |text| text.trim_end().to_owned(),
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| format!("\n{}", text.replacen('\n', "\n\n", 1)),
    ];
    for saved in saves {
        let sandbox = Sandbox::new(&[(FILE, GAME)]);
        sandbox.set("speed", "9");
        let mut running = sandbox.open();
        sandbox.write(".tune/edits.jsonl", &saved(&sandbox.read(".tune/edits.jsonl")));
        let fresh = sandbox.open();
        assert_eq!((fresh.has_nothing_to_restore(), fresh.store_problem()), (false, None));
        assert_eq!(sandbox.pending(), ["speed=9.0"]);

        let second = running.entries().nth(1).unwrap().id;
        running.set(&[(second, "6".to_owned())], None).unwrap();
        assert_eq!(sandbox.pending(), ["speed=9.0", "lives=6"]);
        assert_eq!(sandbox.open().store_problem(), None);
    }
}

#[test]
fn only_the_texts_that_are_needed_are_kept() {
    let sandbox = Sandbox::new(&[(FILE, GAME)]);
    sandbox.set("speed", "9");
    let mut running = sandbox.open();
    for line in 0..30 {
        save(&sandbox, &mut running, FILE, &format!("// {line}\n{GAME}"));
    }
    assert_eq!(std::fs::read_dir(sandbox.path(".tune/texts")).unwrap().count(), 2, "the history's and the edit's");
}
