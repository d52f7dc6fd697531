//! JSON files: spans and patches, checked against serde_json on generated files.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use tune_source::{Document, Format, Kind, Syntax, data, json, patch};

use crate::generated::{cases, reread, save, text};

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

fn pointer(name: &str) -> String {
    format!("/{}", name.replace(['.', '['], "/").replace(']', "").trim_start_matches('/'))
}

#[test]
fn every_value_is_found_and_a_patch_changes_only_its_own() {
    for seed in 0..cases(300) {
        let random = &mut Rng::with_seed(seed);
        let before = value(random, 0);
        let document = Document::data(save(random, &before), Syntax::Json).unwrap();
        let (mut expected, mut patches) = (before.clone(), Vec::new());
        for site in &document.sites {
            assert_eq!(before.pointer(&pointer(&site.name)), Some(&reread(document.spelling(site))), "seed {seed}");
            assert_eq!(data::position(&document.text, site.span.start), (site.line as usize, site.column as usize));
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
        let after = Document::data(patch::apply(&document.text, &patches).unwrap(), Syntax::Json).unwrap();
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
            Ok(_) => drop(Document::data(damaged, Syntax::Json)),
            Err(fault) => {
                assert!(damaged.is_char_boundary(fault.offset), "{damaged}");
                assert!(serde_json::from_str::<Value>(&damaged).is_err(), "{damaged}: {fault:?}");
            }
        }
    }
}

#[test]
fn a_file_past_a_limit_is_not_listed_and_a_far_larger_one_is_not_even_parsed() {
    let scan = |text: String| Document::data(text, Syntax::Json).map(|document| document.sites.len());
    let too_many = Err(tune_source::data::TOO_MANY_VALUES.to_owned());
    assert_eq!(scan(format!("[{}]", "0,\n\n\n".repeat(50_000))), Ok(50_000));
    assert_eq!(scan(format!("[{}]", "0,".repeat(50_001))), too_many);
    // A parse would say that the bracket is never closed.
    for separator in [",", "\n"] {
        assert_eq!(scan(format!("[{}", separator.repeat(200_001))), too_many);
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
        assert_eq!(Format::Data.spell(Syntax::Json, kind, original, value), expected);
    }
}

#[test]
fn variants_keep_their_layout_and_comments() {
    let listed = "[\r\n\t\"a\", // first\r\n\t\"\\u0062\",\r\n\t\"c\"\r\n]";
    let noted = "[\n  \"a\", // 1\n  // 2\n  \"b\" // 3\n]";
    for (original, variants, expected) in [
        (r#""a""#, "a|b", r#"["a", "b"]"#),
        (r#"["a"]"#, "a|b", r#"["a", "b"]"#),
        (r#"["a","b"]"#, "a|b|c", r#"["a","b","c"]"#),
        (r#"["a", "b"]"#, "b", r#"["b"]"#),
        ("[]", "a", r#"["a"]"#),
        ("[\n  \"a\"\n]", "a|b", "[\n  \"a\",\n  \"b\"\n]"),
        (listed, "a|b|c|d", &listed.replace("\"c\"", "\"c\",\r\n\t\"d\"")),
        (listed, "a|b", &listed.replace(",\r\n\t\"c\"", "")),
        (listed, "b|c", &listed.replace("\"a\", // first\r\n\t", "")),
        (noted, "a|b|c", "[\n  \"a\", // 1\n  // 2\n  \"b\", // 3\n  \"c\"\n]"),
        (noted, "c|a|b", "[\n  \"c\",\n  \"a\", // 1\n  // 2\n  \"b\" // 3\n]"),
        (noted, "a", "[\n  \"a\" // 1\n]"),
        ("[\"a\", // 1\n]", "a|b", "[\"a\", // 1\n \"b\",\n]"),
        (r#"["a" /* 1, */]"#, "a|b", r#"["a", /* 1, */ "b"]"#),
        (listed, "x|b|c", &listed.replace("\"a\"", "\"x\"")),
    ] {
        let value = variants.replace('|', data::catalog::SEPARATOR);
        assert_eq!(Format::Catalog.spell(Syntax::Json, Kind::String, original, &value), expected);
    }
}

#[test]
fn what_serde_json_writes_reads_back_the_same() {
    for seed in 0..cases(500) {
        let random = &mut Rng::with_seed(seed);
        let (key, value) = (text(random), format!("{}{}{}", text(random), char::from(random.u8(..128)), text(random)));
        let written = json!({ &key: [&value, ""], "count": seed }).to_string();
        let read = json::parse(&written).unwrap();
        assert_eq!(read[&key].as_array().unwrap()[0].as_str(), Some(&*value), "seed {seed}");
        assert_eq!((read["count"].as_u64(), read["missing"]["too"].as_u64()), (Some(seed), None));
    }
}
