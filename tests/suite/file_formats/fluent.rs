//! Fluent's bad entries, a game's own functions, and the indent of a text's lines.

use fastrand::Rng;
use tune_runtime::fluent::{FluentValue, Functions};
use tune_runtime::{Catalog, Tokens};
use tune_source::{Document, Kind, Syntax};

use super::catalogs::{SHOP, with};
use super::{awkward_text, cases};

fn shown(text: &str, key: &str) -> String {
    Catalog::from_text("pl.ftl", text).unwrap().text(key, &Tokens::new().with("n", 1))
}

#[test]
fn a_bad_entry_is_reported_and_the_rest_is_loaded() {
    let english = Catalog::from_text("en.ftl", "b = English").unwrap();
    for (entry, b, problem) in [
        ("b = x\nb = y\n  .t = z", "x", "3:1: `b`: this name is given twice"),
        ("b = x\n  .t = y\n  .t = z", "x", "4:3: `b.t`: this name is given twice"),
        ("-b = x\nb = y", "English", "3:1: `b`: this name is given twice"),
        ("b =", "English", "2:1: `b`: it has no text"),
        ("b = { $ }", "English", "2:8: `b`: Expected"),
        ("b = { \"\\u00é\" }", "English", "2:12: `b`: Invalid unicode escape"),
        ("b = x\n  .t =", "x", "3:3: `b.t`: this attribute is empty"),
        ("b = x\n<<<", "x", "3:1: Expected"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let text = format!("\u{feff}a = C:\\Ué\n{entry}\nc = last\n").replace('\n', line_end);
            let catalog = Catalog::from_text("fr.ftl", &text).unwrap().with_fallback(english.clone());
            assert_eq!(["a", "b", "c"].map(|key| catalog.text(key, &Tokens::new())), ["C:\\Ué", b, "last"], "{entry}");
            let problems = catalog.problems();
            let is_reported =
                matches!(&problems[..], [only] if only.to_string().starts_with(&format!("fr.ftl:{problem}")));
            assert!(is_reported, "{entry}: {problems:?}");
        }
    }
}

#[test]
fn keys_are_written_around_bad_entries() {
    let text = "a = x\na = y\nempty =\nlast = z\nbroken = { $ }\n";
    let values = [("a", "1"), ("empty", "2"), ("new", "3"), ("broken.title", "4")];
    assert_eq!(with(Syntax::Fluent, text, &values), "a = 1\na = y\nempty = 2\nlast = z\nnew = 3\nbroken = { $ }\n");
}

#[test]
fn merge_markers_are_bad_entries_to_a_game_and_take_no_edit() {
    let text = "a = x\n<<<<<<< HEAD\nb = ours\n=======\nb = theirs\n>>>>>>> other\n";
    assert_eq!([shown(text, "a"), shown(text, "b")], ["x", "ours"]);
    assert!(Document::catalog(text.to_owned(), Syntax::Fluent, Vec::new()).is_err());
}

#[test]
fn a_damaged_file_shows_what_fluent_bundle_makes_of_it() {
    for seed in 0..cases(1500) {
        let (random, mut text) = (&mut Rng::with_seed(seed), SHOP.to_owned());
        for _ in 0..random.usize(1..4) {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            let entry = random.choice(["\nsign = again\n", "\ncoins =\n", "\n  .title = x\n", "}", "="]).unwrap();
            let piece = if random.bool() { entry.to_owned() } else { awkward_text(random).replace('\r', "") };
            text.replace_range(at..text.ceil_char_boundary(at + random.usize(0..3)), &piece);
        }
        let mut bundle = fluent_bundle::FluentBundle::new(vec!["pl".parse().unwrap()]);
        bundle.set_use_isolating(false);
        let parsed = fluent_bundle::FluentResource::try_new(text.clone());
        let is_broken = parsed.is_err();
        let has_repeats = bundle.add_resource(parsed.unwrap_or_else(|(partial, _)| partial)).is_err();
        let catalog = Catalog::from_text("pl.ftl", &text).unwrap();
        assert!(!(is_broken || has_repeats) || !catalog.problems().is_empty(), "seed {seed}: {text}");
        for (id, attribute) in [("coins", None), ("sign", None), ("sign", Some("title")), ("button", Some("label"))] {
            let key = attribute.map_or(id.to_owned(), |name| format!("{id}.{name}"));
            let pattern = bundle.get_message(id).and_then(|message| match attribute {
                Some(name) => message.get_attribute(name).map(|attribute| attribute.value()),
                None => message.value(),
            });
            let expected = pattern.map_or(key.clone(), |it| bundle.format_pattern(it, None, &mut Vec::new()).into());
            assert_eq!(catalog.text(&key, &Tokens::new()), expected, "seed {seed}: {text}");
        }
        Document::catalog(text, Syntax::Fluent, vec!["sign.new".into(), "coins".into()]).unwrap();
    }
}

#[test]
fn a_game_adds_functions_and_can_replace_number() {
    let repeat = Functions::new().with("REPEAT", |positional, named| match (positional, named.get("times")) {
        ([FluentValue::String(text)], Some(FluentValue::Number(times))) => text.repeat(times.value as usize).into(),
        _ => FluentValue::Error,
    });
    let text = "a = { REPEAT($word, times: 2) } { NUMBER(1, minimumFractionDigits: 1) }";
    let show = |functions: &Functions| {
        Catalog::from_text_with_functions("en.ftl", text, functions)
            .unwrap()
            .text("a", &Tokens::new().with("word", "ho"))
    };
    assert_eq!(show(&repeat), "hoho 1.0");
    assert_eq!(show(&repeat.with("NUMBER", |_, _| "one".into())), "hoho one");
    assert_eq!(show(&Functions::new()), "{REPEAT()} 1.0");
}

#[test]
fn later_lines_keep_their_indent() {
    let olds = ["a = x\n", "a = x\n  y\n", "a =\n    x\n", "a =\r\n x\r\n  y\r\n", "a = { $n ->\n *[other] x\n}\n"];
    for seed in 0..cases(1000) {
        let random = &mut Rng::with_seed(seed);
        let flush = random.usize(0..2);
        let line = |index| match random.usize(if index <= flush { 2..3 } else { 0..6 }) {
            0 => "{ $n }".to_owned(),
            1 => "\nafter a gap".to_owned(),
            _ => " ".repeat(if index == flush { 0 } else { random.usize(0..4) }) + "some words",
        };
        let value = (0..2 + seed as usize % 3).map(line).collect::<Vec<_>>().join("\n");
        let written = with(Syntax::Fluent, random.choice(olds).unwrap(), &[("a", &value)]);
        assert_eq!(shown(&written, "a"), value.replace("{ $n }", "1"), "seed {seed}: {written:?}");
        let document = Document::catalog(written, Syntax::Fluent, Vec::new()).unwrap();
        assert_eq!(document.sites[0].literal.as_ref().unwrap().value, value, "seed {seed}");
        assert!(!document.holds(&document.sites[0], Kind::String, &value.replace("\n", "\n     ")), "seed {seed}");
    }
    assert_eq!(with(Syntax::Fluent, "a = x\n", &[("a", "Buy:\n  rope")]), "a = \n    Buy:\n      rope\n");
    assert!(Syntax::Fluent.check_text("[Buy]\n  rope").is_err());
}

#[test]
fn a_changed_word_changes_nothing_else_in_any_layout() {
    for text in [
        "a = old\n    second\n      third\n",
        "a =\n      old\n    second\n",
        "a = { $n ->\n    [one] old\n      more\n   *[other] y\n}\n",
        "a = First\n    old { $n ->\n *[other] y\n}\n",
        "a =\n    { $n ->\n       *[other] old\n    }\n",
    ] {
        let document = Document::catalog(text.to_owned(), Syntax::Fluent, Vec::new()).unwrap();
        let value = document.sites[0].literal.as_ref().unwrap().value.replace("old", "new");
        assert_eq!(with(Syntax::Fluent, text, &[("a", &value)]), text.replace("old", "new"));
    }
}
