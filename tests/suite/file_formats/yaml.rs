//! YAML's many ways to write a scalar, each of which a patch keeps.

use fastrand::Rng;
use serde_json::{Value, json};
use tune_runtime::Data;
use tune_source::{Document, Kind, Syntax, patch};

use super::cases;

/// `text` with its first value changed.
fn with(text: &str, kind: Kind, change: impl Fn(&str) -> String) -> String {
    let document = Document::data(text.to_owned(), Syntax::Yaml).unwrap();
    let site = &document.sites[0];
    let value = change(&site.literal.as_ref().unwrap().value);
    let after = document.with_text(patch::apply(text, [&document.patch(site, kind, &value)]).unwrap()).unwrap();
    assert!(after.holds(&after.sites[0], kind, &value), "{value:?} in {:?}", after.text);
    after.text
}

fn read(text: &str) -> Value {
    yaml_serde::from_str(text).unwrap_or_else(|error| panic!("{error} in {text:?}"))
}

/// A file whose first value has several lines, and the word `OLD` once.
fn long_scalar(random: &mut Rng) -> String {
    let styles = [">", ">-", ">+", ">2", "> # why", "|", "|-", "|2-", "", "'", "\""];
    let style = random.choice(styles).unwrap();
    let is_block = style.starts_with(['>', '|']);
    let mut body = "first".to_owned();
    let (count, gaps) = (random.usize(2..30), [" ", " ", " ", " ", "  ", "\n", "\n", "\n\n", "\n  ", " \n"]);
    let changed = random.usize(..count);
    for index in 0..count {
        body += random.choice(&gaps[..if style == "\"" { 7 } else { 10 }]).unwrap();
        body += if index == changed { "OLD" } else { random.choice(["a", "a", "the", "sea,", "été"]).unwrap() };
    }
    let body = body.replace('\n', "\n    ").replace("\n    \n", "\n\n");
    let scalar = if is_block { format!("{style}\n    {body}") } else { format!("{style}{body}{style}") };
    let text = format!("top:\n  a: {scalar}{}", random.choice(["", "\n", "\n  b: 1\n"]).unwrap());
    if random.bool() { text.replace('\n', "\r\n") } else { text }
}

#[test]
fn a_changed_word_changes_nothing_else_in_any_style() {
    for seed in 0..cases(2000) {
        let random = &mut Rng::with_seed(seed);
        let (text, new) = (long_scalar(random), random.choice(["new", "a", "two words"]).unwrap());
        assert_eq!(with(&text, Kind::String, |old| old.replace("OLD", new)), text.replace("OLD", new), "seed {seed}");
    }
}

#[test]
fn a_rewritten_block_keeps_its_style_and_reads_back() {
    for seed in 0..cases(2000) {
        let random = &mut Rng::with_seed(seed);
        let text = long_scalar(random);
        let piece = |_| random.choice([" a", " the", " - x", " #x", ": ", "\nb", "\n\nb", "\n  c"]).unwrap();
        let value = format!("first{} last", (0..seed % 20).map(piece).collect::<String>());
        let written = with(&text, Kind::String, |_| value.clone());
        assert_eq!(read(&written)["top"]["a"], value, "seed {seed}: {written:?}");
        let style = |text: &str| text.chars().find(|mark| matches!(mark, '>' | '|'));
        assert_eq!(style(&written), style(&text), "seed {seed}: {written:?}");
    }
}

#[test]
fn plain_text_is_quoted_only_where_it_must_be() {
    for value in
        ["Hello, world?", "3 lives", "a:b", "50%", "x[0] {y}", "say \"hi\"", "C#", "-x", "../a.png", "¿Qué? 😀"]
    {
        assert_eq!(with("a: b # c\n", Kind::String, |_| value.to_owned()), format!("a: {value} # c\n"));
    }
    for (before, value, after) in [
        ("a: b", "x: y", "a: \"x: y\""),
        ("a: b", "3", "a: \"3\""),
        ("a: b", "no", "a: \"no\""),
        ("a: yes", "no", "a: no"),
        ("a: 1.10", "1.20", "a: 1.20"),
        ("a: &x [b]", "c, d", "a: &x [\"c, d\"]"),
        ("a: !T {b: c}", "3 lives", "a: !T {b: 3 lives}"),
    ] {
        assert_eq!(with(before, Kind::String, |_| value.to_owned()), after);
    }
    let marks: Vec<char> = "ab1 -?:,[]{}#&*!|>'\"%@`~=<.\\".chars().collect();
    for seed in 0..cases(6000) {
        let random = &mut Rng::with_seed(seed);
        let value: String = (0..random.usize(1..5)).map(|_| *random.choice(&marks).unwrap()).collect();
        let files = [("a: b\n", json!({"a": value})), ("- b", json!([value])), ("[b, 1]", json!([value, 1]))];
        let (text, expected) = random.choice(files).unwrap();
        assert_eq!(read(&with(text, Kind::String, |_| value.clone())), expected, "seed {seed}");
    }
}

#[test]
fn a_tag_says_what_a_quoted_scalar_is() {
    let text = "- !!int \"3\"\n- !!float '2.5'\n- !!bool \"true\"\n- !!str 4\n- !!null '~'\n";
    let loaded = Data::<(u8, f32, bool, String, Value)>::from_text("a.yaml", text).unwrap();
    assert_eq!(*loaded.get(), (3, 2.5, true, "4".to_owned(), Value::Null));
    let document = Document::data(text.to_owned(), Syntax::Yaml).unwrap();
    let kinds: Vec<Kind> = document.sites.iter().map(|site| site.literal.as_ref().unwrap().kind).collect();
    assert_eq!(kinds, [Kind::Int, Kind::Float, Kind::Bool, Kind::String]);
    assert_eq!(with(text, Kind::Float, |_| "12.0".to_owned()), text.replace('3', "12"));
    assert_eq!(with("!!bool 'True'", Kind::Bool, |_| "false".to_owned()), "!!bool 'False'");
}
