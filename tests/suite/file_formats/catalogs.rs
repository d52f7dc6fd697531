//! Nested and Fluent catalogs: what they render, and how they are patched.

use fastrand::Rng;
use tune_runtime::{Catalog, Tokens};
use tune_source::data::catalog::NO_TEXT;
use tune_source::{Document, Kind, Syntax, patch};
use tune_tests::assert_mentions;

use super::{awkward_text, cases};

pub const SHOP: &str = "### The shop.

-shop = Stall
    .gender = inanimate
# Shown at the till.
coins = { $name } ma { $count ->
    [one] monetę
    [few] { $count } monety
   *[many] { $count } monet
}

sign =
    Witaj w { -shop }!
      Dziś { coins }
    .title = Szyld
button =
    .label = Kup
# The end.
";

/// `text` with these keys set.
pub fn with(syntax: Syntax, text: &str, values: &[(&str, &str)]) -> String {
    let document =
        Document::catalog(text.to_owned(), syntax, values.iter().map(|&(key, _)| key.into()).collect()).unwrap();
    let patch = |(index, site): (usize, &tune_source::Site)| {
        let (_, value) = values.iter().find(|(key, _)| **key == *site.name)?;
        Some((index, document.patch(site, Kind::String, value)))
    };
    let mut patches: Vec<_> = document.sites.iter().enumerate().filter_map(patch).collect();
    document.fit(patches.iter_mut().map(|(index, patch)| (*index, patch)));
    patch::apply(text, patches.iter().map(|(_, patch)| patch)).unwrap()
}

#[test]
fn objects_nest_and_null_uses_the_fallback() {
    let english =
        Catalog::from_json(r#"{"menu.play": "Play", "menu": {"quit": "Quit", "deep": {"er": ["x"]}}}"#).unwrap();
    let french = r#"{"_note": "a", "_note": ["b", 1], "menu": {"play": "Jouer", "quit": null}}"#;
    let french = Catalog::from_json(french).unwrap().with_fallback(english);
    let texts = ["menu.play", "menu.quit", "menu.deep.er", "menu"].map(|key| french.text(key, &Tokens::new()));
    assert_eq!(texts, ["Jouer", "Quit", "x", "menu"]);
    let twice = Catalog::from_json(r#"{"a.b": "x", "a": {"b": "y"}}"#).unwrap_err();
    assert_eq!((twice.position(), twice.field()), (Some((1, 20)), Some("a.b")));
}

#[test]
fn a_new_key_goes_into_its_object_and_takes_nobodys_comment() {
    for (before, after) in [
        (
            "{\n  \"m\": {\n    \"x\": \"\"\n  }\n}",
            "{\n  \"m\": {\n    \"x\": \"\",\n    \"a\": \"1\",\n    \"b.c\": \"2\"\n  }\n}",
        ),
        ("{\n  \"m\": {}\n}", "{\n  \"m\": {\n    \"a\": \"1\",\n    \"b.c\": \"2\"\n  }\n}"),
        (r#"{"m": {"a": null, "b": {"x": ""}}}"#, r#"{"m": {"a": "1", "b": {"x": "", "c": "2"}}}"#),
        ("{\r\n\t\"x\": \"\", // x\r\n}", "{\r\n\t\"x\": \"\", // x\r\n\t\"m.a\": \"1\",\r\n\t\"m.b.c\": \"2\",\r\n}"),
        ("{ // top\n \"x\": \"\" // x\n}", "{ // top\n \"m.a\": \"1\",\n \"m.b.c\": \"2\",\n \"x\": \"\" // x\n}"),
    ] {
        assert_eq!(with(Syntax::Json, before, &[("m.a", "1"), ("m.b.c", "2")]), after);
    }
}

#[test]
fn fluent_has_the_plurals_of_the_language_that_its_path_names() {
    let tokens = |count: &str| Tokens::new().with("name", "007").with("count", count);
    for path in ["pl.ftl", "text/pl_PL/ui/menus.ftl", "en/shop.pl.ftl"] {
        let shop = Catalog::from_text(path, &format!("\u{feff}{}", SHOP.replace('\n', "\r\n"))).unwrap();
        let coins = ["1", "3", "5"].map(|count| shop.text("coins", &tokens(count)));
        assert_eq!(coins, ["007 ma monetę", "007 ma 3 monety", "007 ma 5 monet"]);
        let others = ["sign", "sign.title", "button", "-shop"].map(|key| shop.text(key, &tokens("1")));
        assert_eq!(others, ["Witaj w Stall!\n  Dziś 007 ma monetę", "Szyld", "button", "-shop"]);
    }
    let deep = format!("a = {}", "{".repeat(100_000));
    for (text, message) in [
        (SHOP, "shop.ftl:8:5: its plurals need a language"),
        ("# Notes\ra = x\r", "shop.ftl:1:8: its lines end in CR alone"),
        (&deep, "nested deeper than 128 levels"),
    ] {
        assert_mentions(&Catalog::from_text("shop.ftl", text).unwrap_err().to_string(), &[message]);
    }
}

#[test]
fn a_fluent_message_keeps_its_layout_and_a_new_one_finds_its_place() {
    let values =
        [("sign", "A\nB"), ("-shop", ""), ("button", "C"), ("button.tip", "D"), ("new.a", "E"), ("new.b", "F\nG")];
    let expected = SHOP
        .replace("Witaj w { -shop }!\n      Dziś { coins }", "A\n    B")
        .replace("Stall", r#"{ "" }"#)
        .replace("button =", "button = C")
        .replace("Kup", "Kup\n    .tip = D\nnew =\n    .a = E\n    .b = F\n    G");
    assert_eq!(with(Syntax::Fluent, SHOP, &values), expected);
    assert_eq!(with(Syntax::Fluent, "a = b\n", &[("a", "Prix :\u{a0}")]), "a = Prix :\u{a0}\n");
    assert_eq!(with(Syntax::Fluent, "# Notes\n", &[("a", "b"), ("no id", "c")]), "# Notes\n\na = b\n");
}

#[test]
fn a_fluent_key_that_was_added_can_be_taken_out_again() {
    let keys = ["button", "button.tip", "new", "new.a", "new.b", "other"];
    for shop in [SHOP.to_owned(), SHOP.replace('\n', "\r\n")] {
        let chosen = |bits: usize, value| -> Vec<(&str, &str)> {
            (0..keys.len()).filter(|index| bits >> index & 1 == 1).map(|index| (keys[index], value)).collect()
        };
        let full = with(Syntax::Fluent, &shop, &chosen(0b111111, "A\nB"));
        for removed in 0..64 {
            let expected = with(Syntax::Fluent, &shop, &chosen(!removed, "A\nB"));
            assert_eq!(with(Syntax::Fluent, &full, &chosen(removed, NO_TEXT)), expected, "{removed:06b}");
        }
    }
    let swapped = with(Syntax::Fluent, "a = b\nc = d\n", &[("c", NO_TEXT), ("c.e", "f")]);
    assert_eq!(swapped, "a = b\nc =\n    .e = f\n");
}

#[test]
fn a_fluent_patch_changes_only_its_own_message_or_is_refused() {
    let document = Document::catalog(SHOP.to_owned(), Syntax::Fluent, Vec::new()).unwrap();
    let texts = |document: &Document| -> Vec<_> {
        document.sites.iter().map(|site| (site.name.clone(), site.literal.clone().unwrap().value)).collect()
    };
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut written = 0;
    for seed in 0..cases(2000) {
        let random = &mut Rng::with_seed(seed);
        let middle =
            random.choice(["", "\nother = x", "\n.attribute = x", "\n# x", "{ $n }", "\n[x]", "\n\n"]).unwrap();
        let value = format!("{}{middle}{}", awkward_text(random), awkward_text(random));
        if Syntax::Fluent.check_text(&value).is_err() || value.trim().is_empty() {
            continue;
        }
        written += 1;
        let (mut expected, index) = (texts(&document), random.usize(..document.sites.len()));
        let patched = with(Syntax::Fluent, SHOP, &[(&expected[index].0, &value)]);
        let entries = |text| fluent_syntax::parser::parse(text).map(|resource| resource.body.len()).ok();
        assert_eq!(entries(&*patched), entries(SHOP), "seed {seed}: {patched}");
        let after = document.with_text(patched).unwrap();
        assert!(after.holds(&after.sites[index], Kind::String, &value), "seed {seed}: {value:?} in {:?}", after.text);
        let found = texts(&after);
        assert_eq!(words(&found[index].1), words(&value), "seed {seed}");
        expected[index].1.clone_from(&found[index].1);
        assert_eq!(found, expected, "seed {seed}");
    }
    assert!(written > 500, "{written}");
}
