//! JSON files: spans, patches and identity, checked against serde_json on generated files.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use tune_source::project::State;
use tune_source::store::Loaded;
use tune_source::{Document, Format, Kind, Project, json, patch};

use crate::sandbox::{Sandbox, cases};

fn text(random: &mut Rng) -> String {
    let pieces =
        ["a", "Z", " ", "\"", "\\", "\n", "\t", "/", "//", "é", "語", "😀", "{", "]", ",", "\u{7}", "\u{202e}"];
    (0..random.usize(0..5)).map(|_| random.choice(pieces).unwrap()).collect()
}

fn value(random: &mut Rng, depth: u32) -> Value {
    match random.u32(if depth == 0 {
        5..7
    } else if depth < 4 {
        0..7
    } else {
        0..5
    }) {
        0 => json!(random.bool()),
        1 => json!(random.i64(..) >> random.u32(0..64)),
        2 => json!(f64::from(random.i32(-9000..9000)) / 8.0),
        3 => json!(text(random)),
        4 => Value::Null,
        5 => (0..random.usize(0..4)).map(|_| value(random, depth + 1)).collect(),
        _ => (0..random.usize(0..4)).map(|key| (format!("k{key}"), value(random, depth + 1))).collect(),
    }
}

/// One of the ways in which editors lay a file out.
fn save(random: &mut Rng, value: &Value) -> String {
    let text = if random.bool() { format!("{value:#}\n") } else { value.to_string() };
    let text = if random.bool() { text.replace('\n', "\r\n") } else { text };
    if random.bool() { format!("\u{feff}{text}") } else { text }
}

fn reread(text: &str) -> Value {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_else(|error| panic!("{error} in {text}"))
}

fn pointer(name: &str) -> String {
    format!("/{}", name.replace(['.', '['], "/").replace(']', "").trim_start_matches('/'))
}

#[test]
fn every_value_is_found_and_a_patch_changes_only_its_own() {
    for seed in 0..cases(300) {
        let random = &mut Rng::with_seed(seed);
        let before = value(random, 0);
        let document = Document::data(save(random, &before)).unwrap();
        let (mut expected, mut patches) = (before.clone(), Vec::new());
        for site in &document.sites {
            assert_eq!(before.pointer(&pointer(&site.name)), Some(&reread(document.spelling(site))), "seed {seed}");
            assert_eq!(json::position(&document.text, site.span.start), (site.line as usize, site.column as usize));
            let kind = site.literal.as_ref().unwrap().kind;
            let new = match kind {
                Kind::Int => json!(random.i64(..)),
                Kind::Float => json!(f64::from(random.i32(..)) / 64.0),
                Kind::Bool => json!(random.bool()),
                _ => json!(text(random)),
            };
            if random.bool() {
                patches.push(document.patch(site, kind, &new.as_str().map_or_else(|| new.to_string(), str::to_owned)));
                *expected.pointer_mut(&pointer(&site.name)).unwrap() = new;
            }
        }
        let after = Document::data(patch::apply(&document.text, &patches).unwrap()).unwrap();
        assert_eq!(reread(&after.text), expected, "seed {seed}");
        let ids = |document: &Document| document.sites.iter().map(|site| site.anchor.id("a")).collect::<Vec<_>>();
        assert_eq!(ids(&document), ids(&after), "seed {seed}");
        assert_eq!(ids(&after).into_iter().collect::<BTreeSet<_>>().len(), after.sites.len(), "seed {seed}");
    }
}

#[test]
fn damaged_text_never_panics_and_valid_text_is_never_refused() {
    for seed in 0..cases(3000) {
        let random = &mut Rng::with_seed(seed);
        let mut characters: Vec<char> = value(random, 0).to_string().chars().collect();
        for _ in 0..random.usize(1..3) {
            let (at, new) = (random.usize(..characters.len()), "\"\\u/*-.e0,:[]{}é\n".chars().nth(random.usize(..17)));
            characters[at] = new.unwrap();
        }
        let damaged: String = characters.into_iter().take(random.usize(1..200)).collect();
        match json::parse(&damaged) {
            Ok(_) => drop(Document::data(damaged)),
            Err(fault) => {
                assert!(damaged.is_char_boundary(fault.offset), "{damaged}");
                assert!(serde_json::from_str::<Value>(&damaged).is_err(), "{damaged}: {fault:?}");
            }
        }
    }
}

#[test]
fn a_value_keeps_its_authors_spelling() {
    for (original, kind, value, expected) in [
        ("30", Kind::Float, "45.0", "45"),
        ("30", Kind::Float, "45.5", "45.5"),
        ("30.0", Kind::Float, "45.0", "45.0"),
        ("12.0", Kind::Int, "18446744073709551615", "18446744073709551615.0"),
        ("1e-3", Kind::Float, "0.002", "2e-3"),
        ("1E+3", Kind::Float, "-2500.0", "-2.5E+3"),
        ("1", Kind::Float, "1e30", "1e30"),
        (r#""caf\u00e9""#, Kind::String, "é😀", r#""\u00e9\ud83d\ude00""#),
        (r#""bell\u0007""#, Kind::String, "é", r#""é""#),
    ] {
        assert_eq!(Format::Data.spell(kind, original, value), expected);
    }
}

fn with_loaded(text: &str, format: Format) -> Sandbox {
    let sandbox = Sandbox::new(&[("a.json", text)]);
    Loaded::enter(sandbox.open().workspace(), &[("a.json".to_owned(), format)]).unwrap();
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
fn an_edit_does_not_move_to_a_file_of_the_same_shape() {
    let sandbox = with_loaded(r#"{"hp": 5}"#, Format::Data);
    sandbox.set("hp", "9");
    std::fs::rename(sandbox.path("a.json"), sandbox.path("b.json")).unwrap();
    Loaded::enter(sandbox.open().workspace(), &[("b.json".to_owned(), Format::Data)]).unwrap();
    assert!(matches!(sandbox.apply().conflicts[0].state, State::Conflict(_)));
    assert_eq!(sandbox.read("b.json"), r#"{"hp": 5}"#);
}

#[test]
fn the_list_of_loaded_files_is_read_as_it_was_first_stored() {
    let sandbox = Sandbox::new(&[("a.json", r#"{"k": ["x", "y"]}"#), ("b.json", r#"{"k": ["x"]}"#), ("c.json", "[1]")]);
    sandbox.write(".tune/loaded.json", r#"{"files":{"a.json":"catalog","b.json":"data"},"format":1}"#);
    let names: Vec<_> = sandbox.open().entries().iter().map(|entry| format!("{} {}", entry.file, entry.name)).collect();
    assert_eq!(names, ["a.json k", "b.json k[0]"]);
}

#[test]
fn variants_keep_their_layout_and_comments() {
    let listed = "[\r\n\t\"a\", // first\r\n\t\"\\u0062\",\r\n\t\"c\"\r\n]";
    for (original, variants, expected) in [
        (r#""a""#, "a|b", r#"["a", "b"]"#),
        (r#"["a"]"#, "a|b", r#"["a", "b"]"#),
        (r#"["a","b"]"#, "a|b|c", r#"["a","b","c"]"#),
        (r#"["a", "b"]"#, "b", r#"["b"]"#),
        ("[]", "a", r#"["a"]"#),
        ("[\n  \"a\"\n]", "a|b", "[\n  \"a\",\n  \"b\"\n]"),
        (listed, "a|b|c|d", &listed.replace("\"c\"", "\"c\",\r\n\t\"d\"")),
        (listed, "a|b", &listed.replace(",\r\n\t\"c\"", "")),
        (listed, "x|b|c", &listed.replace("\"a\"", "\"x\"")),
    ] {
        let value = variants.replace('|', json::catalog::SEPARATOR);
        assert_eq!(Format::Catalog.spell(Kind::String, original, &value), expected);
    }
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
        for entry in project.entries() {
            let new = variants(random);
            if random.bool() {
                project.set(&[(entry.id, new.join(json::catalog::SEPARATOR))], None).unwrap();
                expected[&*entry.name] =
                    if entry.literal.is_empty() && new.len() == 1 { json!(new[0]) } else { json!(new) };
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
