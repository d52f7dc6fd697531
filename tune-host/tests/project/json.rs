//! Edits to JSON files, as those change.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use tune_host::Project;
use tune_host::project::State;
use tune_host::store::Loaded;
use tune_source::{Format, data};

use crate::generated::{cases, reread, save, text};
use crate::sandbox::Sandbox;

fn with_loaded(text: &str, format: Format) -> Sandbox {
    let sandbox = Sandbox::new(&[("a.json", text)]);
    Loaded::enter(sandbox.open().workspace(), None, &[("a.json".to_owned(), format)]).unwrap();
    sandbox
}

#[test]
fn an_edit_never_lands_on_another_element() {
    let mut followed = 0;
    for seed in 0..cases(250) {
        let random = &mut Rng::with_seed(seed);
        // All have the same size, and some are alike in every way.
        let element = |mark: u32| json!({ "mark": mark, "units": [{ "size": 1 }, { "size": 1, "boss": true }] });
        let mut elements: Vec<Value> = (0..random.usize(2..14)).map(|_| element(random.u32(..9))).collect();
        let sandbox = with_loaded(&save(random, &json!({ "waves": elements })), Format::Data);
        let tuned = random.usize(..elements.len());
        let mark = elements[tuned]["mark"].clone();
        sandbox.set(&format!("waves[{tuned}].units[0].size"), "7");

        let (here, there) = (random.usize(..elements.len()), random.usize(..elements.len()));
        match random.u32(..5) {
            0 => random.shuffle(&mut elements),
            1 => elements.swap(tuned, there),
            2 => elements.insert(here, element(99)),
            3 => drop(elements.remove(here)),
            _ => elements.rotate_left(here),
        }
        sandbox.write("a.json", &save(random, &json!({ "waves": elements })));
        let applied = sandbox.apply();
        let after = reread(&sandbox.read("a.json"));
        let changed = after["waves"].as_array().unwrap().iter().zip(&elements).filter(|(new, old)| new != old);
        let changed: Vec<_> = changed.map(|(new, _)| (&new["mark"], &new["units"][0]["size"])).collect();
        match applied.conflicts.len() {
            0 => assert_eq!(changed, [(&mark, &json!(7))], "seed {seed}"),
            _ => assert_eq!((changed.len(), sandbox.pending().len()), (0, 1), "seed {seed}"),
        }
        followed += applied.written.len() as u64;
    }
    assert!(followed > cases(250) / 4, "only {followed} edits followed their elements");
}

#[test]
fn an_element_with_a_name_is_followed_through_any_change() {
    let sandbox = with_loaded(r#"[{"name": "orc", "hp": 5, "xp": 1}, {"name": "imp", "hp": 5}]"#, Format::Data);
    sandbox.set("[0].hp", "9");
    sandbox.write("a.json", r#"[{"name": "elf", "hp": 5}, {"hp": 5, "name": "imp"}, {"hp": 5, "name": "orc"}]"#);
    sandbox.apply();
    assert!(sandbox.read("a.json").ends_with(r#"{"hp": 5, "name": "imp"}, {"hp": 9, "name": "orc"}]"#));
}

#[test]
fn a_pasted_row_does_not_take_the_edit_of_a_deleted_one() {
    let cases = [
        (
            "[0].w",
            json!([{"x": 1, "y": 2, "w": 5}, {"x": 3, "y": 4, "w": 6}]),
            json!([{"x": 3, "y": 4, "w": 6}, {"x": 7, "y": 8, "w": 5}]),
        ),
        (
            "[0].at[1]",
            json!([{"foe": 1, "at": [1, 5]}, {"foe": 2}]),
            json!([{"foe": 2}, {"gold": 4, "key": 3, "at": [1, 5]}]),
        ),
        (
            "[0].hp[0]",
            json!([{"name": "orc", "hp": [5, 1], "xp": 1}]),
            json!([{"name": "troll", "hp": [5, 1], "xp": 3}]),
        ),
        ("orc.hp[0]", json!({"orc": {"hp": [5, 1], "xp": 1}}), json!({"troll": {"hp": [5, 1], "xp": 3}})),
    ];
    for (name, before, after) in cases {
        let sandbox = with_loaded(&format!("{before:#}"), Format::Data);
        sandbox.set(name, "9");
        sandbox.write("a.json", &format!("{after:#}"));
        assert_eq!(sandbox.apply().conflicts.len(), 1, "{name}");
        assert_eq!(reread(&sandbox.read("a.json")), after);
    }
}

#[test]
fn an_edit_does_not_move_to_a_file_of_the_same_shape() {
    let sandbox = with_loaded(r#"{"hp": 5}"#, Format::Data);
    sandbox.set("hp", "9");
    std::fs::rename(sandbox.path("a.json"), sandbox.path("b.json")).unwrap();
    Loaded::enter(sandbox.open().workspace(), None, &[("b.json".to_owned(), Format::Data)]).unwrap();
    assert!(matches!(sandbox.apply().conflicts[0].state, State::Conflict(_)));
    assert_eq!(sandbox.read("b.json"), r#"{"hp": 5}"#);
}

#[test]
fn the_list_of_loaded_files_is_read_as_it_was_first_stored() {
    let sandbox = Sandbox::new(&[("a.json", r#"{"k": ["x", "y"]}"#), ("b.json", r#"{"k": ["x"]}"#), ("c.json", "[1]")]);
    sandbox.write(".tune/loaded.json", r#"{"files":{"a.json":"catalog","b.json":"data"},"format":1}"#);
    let names: Vec<_> =
        sandbox.open().entries().map(|entry| format!("{} {}", entry.target.file, entry.target.name)).collect();
    assert_eq!(names, ["a.json k", "b.json k[0]"]);
}

#[test]
fn any_edits_to_a_catalog_are_applied_and_undone_exactly() {
    for seed in 0..cases(150) {
        let random = &mut Rng::with_seed(seed);
        let variants = |random: &mut Rng| (0..random.usize(1..4)).map(|_| text(random) + ".").collect::<Vec<_>>();
        let keys = (0..random.usize(0..4)).map(|key| format!("k{key}"));
        let mut expected: Value = keys.map(|key| (key, json!(variants(random)))).collect();
        let original = save(random, &expected);
        let sandbox = with_loaded(&original, Format::Catalog);

        let mut project = sandbox.open();
        let real = sandbox.path("a.json").canonicalize().unwrap();
        project.adopt_data(&real, Format::Catalog, &["new".into(), "a \"b\"".into(), "z".into()]).unwrap();
        for entry in Vec::from_iter(project.entries()) {
            let new = variants(random);
            if random.bool() {
                project.set(&[(entry.id, new.join(data::catalog::SEPARATOR))], None).unwrap();
                expected[&*entry.target.name] =
                    if entry.target.literal.is_empty() && new.len() == 1 { json!(new[0]) } else { json!(new) };
            }
        }
        let pending = sandbox.pending();
        assert!(sandbox.apply().conflicts.is_empty(), "seed {seed}");
        assert_eq!(reread(&sandbox.read("a.json")), expected, "seed {seed}");

        let undone = sandbox.open().undo_write().unwrap().unwrap_or_default();
        assert_eq!((undone.failures.len(), undone.kept.len()), (0, 0), "seed {seed}");
        assert_eq!(sandbox.read("a.json"), original, "seed {seed}");
        let sorted = |edits: Vec<String>| edits.into_iter().collect::<BTreeSet<_>>();
        assert_eq!(sorted(sandbox.pending()), sorted(pending), "seed {seed}");
    }
}

#[test]
fn a_key_that_was_added_by_hand_meanwhile_is_a_conflict() {
    let sandbox = with_loaded("{\n  \"a\": \"b\"\n}", Format::Catalog);
    let mut project = sandbox.open();
    project.adopt_data(&sandbox.path("a.json").canonicalize().unwrap(), Format::Catalog, &["new".into()]);
    project.set(&[(Project::find("new", project.entries()).unwrap().id, "ours".to_owned())], None).unwrap();
    sandbox.write("a.json", r#"{"new": "theirs"}"#);
    assert_eq!(sandbox.apply().conflicts.len(), 1);
    assert_eq!(sandbox.read("a.json"), r#"{"new": "theirs"}"#);
}
