//! `text!` and catalogs: rendering in this process, and editing in a running program.

use fastrand::Rng;
use serde_json::json;
use tune_runtime::{Catalog, Tokens, text};
use tune_tests::{Project, assert_mentions, eventually, named};

#[test]
fn tokens_fill_in_any_order_and_mistakes_show_as_written() {
    let tokens = Tokens::new().with("A", "old").with("NAME", "{GOLD}").with("GOLD", Some(7)).with("A", None::<u8>);
    assert_eq!(text!("{GOLD} for {NAME}{A}, {GOLD}", &tokens), "7 for {GOLD}, 7");
    assert_eq!(text!(r"{{{GOLD}}} }}{{", &tokens), "{7} }{");
    assert_eq!(text!("{gold} {} {GOLD] {{GOLD} } {é {GOLD}", &tokens), "{gold} {} {GOLD] {GOLD} } {é 7");
    assert_eq!(text!("{"), "{");
    assert_eq!(tokens.iter().collect::<Vec<_>>(), [("NAME", "{GOLD}"), ("GOLD", "7"), ("A", "")]);
    assert_eq!(tune_runtime::origin_of("7 for {GOLD}, 7"), None);
}

#[test]
fn no_template_and_no_tokens_can_panic() {
    let random = &mut Rng::with_seed(7);
    let mut text = |most| -> String {
        (0..random.usize(..most)).map(|_| random.choice(['{', '{', '}', '}', 'A', 'é', '😀', '\0']).unwrap()).collect()
    };
    for _ in 0..20_000 {
        let (template, name, value) = (text(12), text(3), text(4));
        let mut tokens = Tokens::new().with(&text(3), text(4)).with(&name, text(4)).with(&text(3), text(4));
        tokens.set(&name, &value);
        assert_eq!(tokens.get(&name), Some(&*value));
        assert!(tokens.render(&template).len() <= template.len() * 6, "{template:?} {tokens:?}");

        let escaped = template.replace('{', "{{").replace('}', "}}");
        assert_eq!(tokens.render(&escaped), template);
        if !name.contains(['{', '}']) {
            assert_eq!(tokens.render(&format!("{escaped}{{{name}}}{escaped}")), format!("{template}{value}{template}"));
        }
    }
}

#[test]
fn a_catalog_picks_variants_and_falls_back() {
    let english = Catalog::from_json(r#"{"hi": "Hi", "bye": "Bye {N}", "cry": ["a", "b", "c"]}"#).unwrap();
    let french = Catalog::from_json(r#"{"hi": "Salut", "bye": []}"#).unwrap().with_fallback(english);
    let tokens = Tokens::new().with("N", 1);
    assert_eq!(["hi", "bye", "{N}"].map(|key| french.text(key, &tokens)), ["Salut", "Bye 1", "{N}"]);
    assert_eq!([french.contains("bye"), french.contains("what")], [true, false]);

    let picks: String = (0..600).map(|_| french.text("cry", &tokens)).collect();
    assert!(["a", "b", "c"].iter().all(|variant| picks.matches(variant).count() > 120), "{picks}");
    let seeded: String = (0..12).map(|seed| french.text_with_seed("cry", &tokens, seed)).collect();
    assert_eq!(seeded, "ccbacaabaaca");

    for (json, message) in [
        (r#"{"a": ["x", 3]}"#, "1:13: `a[1]`: expected text in double quotes"),
        (r#"{"a": "x", "a": "y"}"#, "1:12: `a`: this key is given twice"),
        ("[]", "a catalog is an object"),
    ] {
        assert_mentions(&Catalog::from_json(json).unwrap_err().to_string(), &[message]);
    }
}

const GAME: &str = r#"use std::sync::LazyLock;
use tune_runtime::{Catalog, Tokens, edit_text, origin_of, text};
static STRINGS: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::load("fr.json").unwrap().with_fallback(Catalog::load("en.json").unwrap()));
pub fn show(input: &str) -> String {
    let tokens = Tokens::new().with("NAME", "Mara").with("DAYS", 3);
    match input.split_once(' ').unwrap_or(("key", "hi")) {
        ("key", key) => STRINGS.text_with_seed(key, &tokens, 0),
        ("origin", line) => format!("{:?}", origin_of(line).map(|it| format!("{:?} {} {:?}", it.key(), it.template(), it.tokens().get("DAYS")))),
        ("edit", line) => edit_text(line).to_string(),
        ("flood", _) => (0..2500).map(|count| text!("line {N}", &Tokens::new().with("N", count))).last().unwrap(),
        _ => { let banner = text!("Day {DYAS} }", &tokens); banner }
    }
}
mod widgets;"#;
const WIDGETS: &str = r#"macro_rules! text { ($words:literal) => { $words } }
fn draw() { tune_runtime::frame(); text!("theirs"); }"#;
const FRENCH: &str = "{\r\n\t\"hi\": \"Salut {NAME}\"\r\n}\r\n";

fn project() -> Project {
    let project = Project::new(GAME);
    project.write("src/game/widgets.rs", WIDGETS);
    project.write("fr.json", FRENCH);
    project.write("en.json", r#"{"hi": "Hi", "bye": "Bye {NAME}"}"#);
    project
}

#[test]
fn list_shows_variants_as_text_in_straight_columns() {
    let project = project();
    let long = "la ".repeat(40);
    project.write("en.json", format!("{{\"hi\": [\n  \"Hi\",\n  \"Yo\"\n], \"song\": \"{long}\", \"bye\": \"再见\"}}"));
    project.start().ask("key bye");
    let listed = project.tune(&["list"]).exits(0).stdout;
    assert_mentions(&listed, &[r#" "Hi" | "Yo" "#, "再见"]);
    // Each of those two letters takes two columns.
    let place_column = |line: &str| line[..line.rfind("  ").unwrap()].replace("再见", "....").chars().count();
    let columns: std::collections::HashSet<usize> = listed.lines().map(place_column).collect();
    assert_eq!(columns.len(), 1, "{listed}");
}

#[test]
fn a_line_leads_back_to_its_string_and_each_mistake_is_reported_once() {
    let project = project();
    let sources: Vec<_> = project.listed().iter().map(|value| value["source"].clone()).collect();
    assert_eq!(sources, ["line {N}", "Day {DYAS} }"]);

    let mut game = project.start();
    assert_eq!(game.value("banner")["text"], json!({ "tokens": null, "lines": [] }));
    for _ in 0..3 {
        assert_eq!(["banner ", "key bye", "key hj"].map(|input| game.ask(input)), ["Day {DYAS} }", "Bye Mara", "hj"]);
    }
    assert_eq!(game.ask("origin Bye Mara"), r#"Some("Some(\"bye\") Bye {NAME} Some(\"3\")")"#);
    let banner = game.value("banner");
    assert_eq!(banner["text"], json!({ "tokens": [["NAME", "Mara"], ["DAYS", "3"]], "lines": ["Day {DYAS} }"] }));

    let events = game.api().events();
    assert_eq!(["edit Day {DYAS} }", "edit never shown"].map(|input| game.ask(input)), ["true", "false"]);
    events.until(|event| event.data["status"]["editing"]["id"] == banner["id"]);

    game.ask("flood ");
    assert_eq!(game.ask("origin Bye Mara"), "None");
    assert_mentions(&game.ask("origin line 1500"), &["None line {N}"]);
    let messages = game.finish();
    let reports: Vec<_> = messages.iter().skip(1).filter(|line| !line.contains("ready to edit")).collect();
    assert_eq!(
        reports,
        [
            &tune_tests::native("tune: src/game.rs:12: there is no token `{DYAS}`; did you mean `{DAYS}`?"),
            &tune_tests::native("tune: src/game.rs:12: a stray `}` shows as written; for a brace, write `}}`"),
            "tune: fr.json: there is no key `hj`; did you mean `hi`?",
        ]
    );
}

#[test]
fn a_filled_in_key_and_a_new_variant_survive_a_restart_and_are_applied() {
    let project = project();
    let executable = project.build();
    let mut game = project.launch(&executable);
    assert_eq!([game.first.clone(), game.ask("key bye")], ["Salut Mara", "Bye Mara"]);
    let api = game.api();
    let french = || api.values().into_iter().filter(|value| value["file"] == "fr.json").collect::<Vec<_>>();
    eventually(|| french().len(), 2);
    let [hi, bye] = ["hi", "bye"].map(|key| named(&french(), key)["id"].as_str().unwrap().to_owned());
    api.set(&[(&hi, "Salut {NAME}\u{1e}Coucou"), (&bye, "À plus, \"{NAME}\"")]).expect(200);
    assert_eq!([&api.value(&bye)["read"], &api.value(&bye)["state"]], ["stale", "edited"]);
    assert_eq!(game.ask("key bye"), "À plus, \"Mara\"");
    assert_eq!(api.value(&bye)["read"], "current");
    game.kill();

    let mut game = project.launch(&executable);
    assert_eq!(game.ask("key bye"), "À plus, \"Mara\"");
    assert_mentions(&project.tune(&["status"]).exits(0).stdout, &[r#""Salut {NAME}" | "Coucou""#]);
    project.tune(&["apply"]).exits(0);
    let written = "[\"Salut {NAME}\", \"Coucou\"],\r\n\t\"bye\": \"À plus, \\\"{NAME}\\\"\"";
    assert_eq!(project.read("fr.json"), FRENCH.replace("\"Salut {NAME}\"", written));
    project.tune(&["undo"]).exits(0);
    assert_eq!(project.read("fr.json"), FRENCH);
    project.tune(&["reset"]).exits(0);
    eventually(|| game.ask("key bye"), "Bye Mara");

    // The variant that the game does not show has the mistake.
    game.ask("key hi");
    eventually(|| game.api().value(&hi)["text"]["tokens"][0][0].clone(), json!("NAME"));
    game.api().set(&[(&hi, "{NAME}\u{1e}{DYAS} {{NOBODY}}")]).expect(200);
    let warned = project.tune(&["apply"]).exits(0).stderr;
    assert_mentions(&warned, &["`hi` at fr.json:2", "uses `{DYAS}`", "did you mean `{DAYS}`?"]);
    assert_eq!(warned.matches("no such token").count(), 1, "{warned}");
}
