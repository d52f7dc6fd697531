//! A patch changes its own value, as the format's crate reads it, and no other byte.

use fastrand::Rng;
use serde_json::{Value, json};
use tune_source::{Document, Format, Kind, Syntax, patch};

use super::{awkward_text, cases};

const SYNTAXES: [Syntax; 3] = [Syntax::Ron, Syntax::Toml, Syntax::Yaml];

fn scalar(random: &mut Rng, kind: Kind) -> Value {
    match kind {
        Kind::Bool => json!(random.bool()),
        Kind::Int => json!(random.i64(..) >> random.u32(0..64)),
        Kind::Float => json!(f64::from(random.i32(-9000..9000) * 2 + 1) / 16.0),
        _ => json!(awkward_text(random)),
    }
}

fn value(random: &mut Rng, depth: u32) -> Value {
    match random.usize(if depth == 0 { 6..7 } else { 0..if depth < 4 { 7 } else { 5 } }) {
        5 => (0..random.usize(1..4)).map(|_| value(random, depth + 1)).collect(),
        6 => (0..random.usize(1..5)).map(|key| (format!("k{key}"), value(random, depth + 1))).collect(),
        kind => scalar(random, [Kind::Bool, Kind::Int, Kind::Float, Kind::String, Kind::String][kind]),
    }
}

/// As its crate writes it, and then as an editor may save it.
fn save(random: &mut Rng, syntax: Syntax, value: &Value) -> String {
    let text = match (syntax, random.bool()) {
        (Syntax::Ron, true) => ron::to_string(value).unwrap(),
        (Syntax::Ron, false) => {
            let style = ron::ser::PrettyConfig::new().escape_strings(random.bool()).enumerate_arrays(true);
            format!("// Top.\n{}", ron::ser::to_string_pretty(value, style).unwrap())
        }
        (Syntax::Toml, true) => toml::to_string(value).unwrap(),
        (Syntax::Toml, false) => format!("# Top.\n{}", toml::to_string_pretty(value).unwrap()),
        // Readers of YAML disagree on whether these two end a line.
        (_, true) => value.to_string().replace('\u{85}', "\\u0085").replace('\u{2028}', "\\u2028"),
        (_, false) => {
            let value: Value = serde_json::from_str(&value.to_string().replace(['\u{85}', '\u{2028}'], "")).unwrap();
            format!("# Top.\n{}", yaml_serde::to_string(&value).unwrap())
        }
    };
    let text = if random.bool() { text.trim_end_matches('\n').to_owned() } else { text };
    let text = if random.bool() { text.replace('\n', "\r\n") } else { text };
    if random.bool() { format!("\u{feff}{text}") } else { text }
}

fn reread(syntax: Syntax, text: &str) -> Result<Value, String> {
    let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    match syntax {
        Syntax::Ron => ron::from_str(text).map_err(|error| error.to_string()),
        Syntax::Toml => toml::from_str(text).map_err(|error| error.to_string()),
        _ => yaml_serde::from_str(text).map_err(|error| error.to_string()),
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[test]
fn every_value_is_found_and_a_patch_changes_only_its_own() {
    for (seed, syntax) in (0..cases(900)).zip(SYNTAXES.into_iter().cycle()) {
        let random = &mut Rng::with_seed(seed);
        let generated = value(random, 0);
        let text = save(random, syntax, &generated);
        let mut expected = reread(syntax, &text).unwrap();
        let document = Document::data(text.clone(), syntax).unwrap_or_else(|error| panic!("{error} in {text:?}"));
        let (mut patches, mut values) = (Vec::new(), Vec::new());
        for site in &document.sites {
            let pointer = format!("/{}", site.name.replace(['.', '['], "/").replace(']', ""));
            let (held, literal) = (expected.pointer_mut(&pointer).unwrap(), site.literal.as_ref().unwrap());
            assert_eq!(literal.value, plain(held), "seed {seed}: {} in {text:?}", site.name);
            if random.bool() {
                *held = scalar(random, literal.kind);
                patches.push(document.patch(site, literal.kind, &plain(held)));
                assert_eq!(patches.last().unwrap().span, site.span);
            }
            values.push((literal.kind, plain(held)));
        }
        let patched = patch::apply(&text, &patches).unwrap();
        assert_eq!(reread(syntax, &patched), Ok(expected), "seed {seed}: {text:?} became {patched:?}");
        let has_bare_lf = |text: &str| text.replace("\r\n", "").contains('\n');
        let has_only_crlf = text.contains("\r\n") && !has_bare_lf(&text);
        assert!(!(has_only_crlf && has_bare_lf(&patched)), "seed {seed}: {text:?} became {patched:?}");
        let ids = |document: &Document| document.sites.iter().map(|site| site.anchor.id("a")).collect::<Vec<_>>();
        let after = document.with_text(patched).unwrap();
        assert_eq!(ids(&document), ids(&after), "seed {seed}: {text:?}");
        for (site, (kind, value)) in after.sites.iter().zip(values) {
            assert!(after.holds(site, kind, &value), "seed {seed}: {value:?} in {:?}", after.text);
            let other = if kind.is_number() { "0.3".to_owned() } else { value + "x" };
            assert!(!after.holds(site, kind, &other), "seed {seed}: {other:?} in {:?}", after.text);
        }
    }
}

#[test]
fn damaged_text_never_panics() {
    for (seed, syntax) in (0..cases(3000)).zip(SYNTAXES.into_iter().cycle()) {
        let random = &mut Rng::with_seed(seed);
        let generated = value(random, 0);
        let mut text = save(random, syntax, &generated);
        for _ in 0..random.usize(1..3) {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            text.replace_range(at..text.ceil_char_boundary(at + random.usize(0..3)), &awkward_text(random));
        }
        match Document::data(text.clone(), syntax) {
            Ok(document) => document.sites.iter().for_each(|site| drop(document.patch(site, Kind::String, "a\nb"))),
            Err(reason) if syntax != Syntax::Yaml => assert!(reread(syntax, &text).is_err(), "{reason} in {text:?}"),
            Err(reason) => assert!(reason.starts_with("line "), "{reason}"),
        }
        let _ = tune_runtime::Data::<Value>::from_text(format!("a.{}", syntax.name()), &text);
    }
}

#[test]
fn a_value_keeps_its_authors_spelling() {
    use {Kind::*, Syntax::*};
    for (syntax, original, kind, value, expected) in [
        (Ron, "0x0B", Int, "10", "0x0A"),
        (Ron, "1_000u32", Int, "25000", "25_000u32"),
        (Ron, ".5", Float, "2.0", "2.0"),
        (Ron, "Bat", String, "Slime", "Slime"),
        (Ron, "Bat", String, "fire-bat", "r#fire-bat"),
        (Ron, "Bat", String, "None", "r#None"),
        (Ron, "Bat", String, "a, b", "\"a, b\""),
        (Ron, "r#\"a\"#", String, "say \"hi\"", "r#\"say \"hi\"\"#"),
        (Ron, "'a'", Char, "'", "'\\''"),
        (Toml, "+30", Float, "45.0", "+45"),
        (Toml, "0xff", Float, "16.0", "0x10"),
        (Toml, "0xff", Int, "-1", "-1"),
        (Toml, "0xff", Float, "0.5", "0.5"),
        (Toml, "'a'", String, "b\\c", "'b\\c'"),
        (Yaml, "True", Bool, "false", "False"),
        (Yaml, "Bat", String, "Big bat", "Big bat"),
        (Yaml, "Bat", String, "no", "\"no\""),
        (Yaml, "'a'", String, "it's", "'it''s'"),
        (Yaml, "> # why\n  a\n  b", String, "c\nd\n", "> # why\n  c\n\n  d"),
        (Yaml, "| # why\n  a", String, " c", "\" c\" # why"),
    ] {
        assert_eq!(Format::Data.spell(syntax, kind, original, value), expected);
    }
}

#[test]
fn values_are_named_by_their_paths_and_colours_and_vectors_share_rows() {
    let listed = |syntax, text: &str| {
        let document = Document::data(text.to_owned(), syntax).unwrap();
        let show = |site: &tune_source::Site| {
            let row = site.row.as_ref().map(|row| format!("@{}{}", row.call, row.first)).unwrap_or_default();
            format!("{}={}{row}", site.name, document.spelling(site))
        };
        document.sites.iter().map(show).collect::<Vec<_>>().join(" ")
    };
    let ron =
        "#![enable(implicit_some)] /* a /* b */ */ Top(r#a: Some(Meters(5.0)), b: None, c: {(1, 2): Fly(x: 1, y: 2)},
        d: Rgb(1, 2, 3), e: 1..=5, f: [inf, b\"x\", ()], skyColor: (0, 0, 1), post: (1, 2))";
    assert_eq!(
        listed(Syntax::Ron, ron),
        "a=5.0 c.(1, 2).x=1@vec1 c.(1, 2).y=2@vec1 d[0]=1@Rgb3 d[1]=2@Rgb3 d[2]=3@Rgb3 e.start=1 e.end=5 \
         skyColor[0]=0@color8 skyColor[1]=0@color8 skyColor[2]=1@color8 post[0]=1 post[1]=2"
    );
    let toml = "z = nan\nsize.y = 1\nday = 2020-01-01\nsize.x = 2\n[[a]]\nb = 1\n[c]\nd = 'e'\n[[a]]\nb = 2";
    assert_eq!(listed(Syntax::Toml, toml), "size.y=1@vec0 size.x=2@vec0 a[0].b=1 c.d='e' a[1].b=2");
    let yaml = "a: &n 1\nb: *n\nc: !Fly 2.5\nd:\ne: !!str 3\nf: [.inf, 007]\n1: |\n  x\n\n";
    assert_eq!(listed(Syntax::Yaml, yaml), "a=1 c=2.5 e=3 f[1]=007 1=|\n  x");
}
