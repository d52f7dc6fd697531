//! `load_over` keeps the base's value for what a file leaves out, or says why it cannot.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tune_runtime::Data;
use tune_tests::assert_mentions;

fn over<T>(base: T, extension: &str, text: &str) -> String
where
    T: Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("a.{extension}"));
    std::fs::write(&path, text).unwrap();
    Data::load_over(&path, base).map_or_else(|error| error.to_string(), |data| format!("{:?}", data.get()))
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Stats {
    name: String,
    #[serde(alias = "hp")]
    health: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<char>,
}

fn stats() -> Stats {
    Stats { name: "orc".to_owned(), health: 9, title: None }
}

#[test]
fn every_format_merges_at_every_depth() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Gait {
        Walk { pace: u8, rest: u8 },
        Fly { pace: u8, rest: u8 },
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Enemy {
        #[serde(alias = "body")]
        stats: Option<Stats>,
        gait: Gait,
        loot: BTreeMap<u8, u8>,
    }
    let base = || Enemy { stats: Some(stats()), gait: Gait::Walk { pace: 1, rest: 2 }, loot: [(1, 1), (2, 2)].into() };
    let expected = r#"Enemy { stats: Some(Stats { name: "orc", health: 5, title: None }), gait: Walk { pace: 7, rest: 2 }, loot: {1: 1, 2: 8} }"#;
    for (extension, text) in [
        ("json", r#"{"body": {"hp": 5, "typo": 1}, "gait": {"Walk": {"pace": 7}}, "loot": {"2": 8}}"#),
        ("ron", "Enemy(body: Some(Stats(hp: 5)), gait: Walk(pace: 7), loot: {0x02: 8})"),
        ("toml", "loot.2 = 8\nbody.hp = 5\n[gait.Walk]\npace = 7"),
        ("yaml", "_few: &few {hp: 5}\nbody: *few\ngait: !Walk\n  pace: 7\nloot: {2: 8}"),
    ] {
        assert_eq!(over(base(), extension, text), expected);
    }
    for (extension, empty) in [("ron", "()"), ("toml", ""), ("yaml", "# Nothing yet.")] {
        assert_eq!(over(base(), extension, empty), format!("{:?}", base()));
    }
    assert_mentions(&over(base(), "ron", "(gait: Fly(pace: 7))"), &["`gait`", "`rest`"]);
}

#[test]
fn a_tagged_variant_takes_nothing_from_another() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Gait {
        Walk {
            speed: u8,
            by: Stats,
        },
        Fly {
            #[serde(default)]
            speed: u8,
        },
        Swim {
            speed: u8,
        },
    }
    let walk = |text| over(Gait::Walk { speed: 3, by: stats() }, "json", text);
    assert_eq!(walk(r#"{"type": "Fly"}"#), "Fly { speed: 0 }");
    assert_mentions(&walk(r#"{"type": "Swim"}"#), &["missing field `speed`"]);
    let renamed = r#"Walk { speed: 3, by: Stats { name: "elf", health: 9, title: None } }"#;
    assert_eq!(walk(r#"{"by": {"name": "elf", "typo": 1}, "type": "Walk"}"#), renamed);
    let titled = r#"Walk { speed: 3, by: Stats { name: "orc", health: 1, title: Some('K') } }"#;
    assert_eq!(walk(r#"{"by": {"title": "K", "hp": 1}}"#), titled);

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "t", content = "c")]
    enum Side {
        Friend(Stats),
        Foe(Stats),
    }
    let friend = |text| over(Side::Friend(stats()), "yaml", text);
    assert_eq!(friend("c: {health: 1}"), r#"Friend(Stats { name: "orc", health: 1, title: None })"#);
    assert_eq!(friend("c: {health: 1}\nt: Foe"), r#"Foe(Stats { name: "", health: 1, title: None })"#);

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Flat {
        level: u8,
        #[serde(flatten)]
        gait: Gait,
        #[serde(default)]
        last: u8,
    }
    let flat = |text| over(Flat { level: 1, gait: Gait::Swim { speed: 3 }, last: 2 }, "toml", text);
    assert_eq!(flat("speed = 4\nother = 1"), "Flat { level: 1, gait: Swim { speed: 4 }, last: 2 }");
    assert_eq!(flat("type = 'Fly'\nlast = 5\nspeed = 1"), "Flat { level: 1, gait: Fly { speed: 1 }, last: 5 }");
    assert_mentions(&flat("type = 'Fly'\nspeed = 1"), &["`last`", "must give the field"]);
}

#[test]
fn an_untagged_variant_takes_nothing_from_another() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Damage {
        Fixed { amount: u8 },
        Dice { count: u8, sides: u8 },
    }
    let fixed = |text| over(Damage::Fixed { amount: 1 }, "json", text);
    assert_eq!(fixed(r#"{"count": 2, "sides": 6}"#), "Dice { count: 2, sides: 6 }");
    assert_mentions(&fixed(r#"{"count": 2}"#), &["did not match any variant"]);
    let dice = |text| over(Damage::Dice { count: 2, sides: 6 }, "json", text);
    assert_eq!(dice(r#"{"sides": 8, "_note": "more"}"#), "Dice { count: 2, sides: 8 }");
    assert_eq!(dice(r#"{"amount": 8}"#), "Fixed { amount: 8 }");
}

#[test]
fn a_base_that_serde_cannot_carry_is_refused() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Cached {
        #[serde(skip)]
        handle: u8,
    }
    assert_eq!(over(Cached { handle: 0 }, "json", "{}"), "Cached { handle: 0 }");
    assert_mentions(&over(Cached { handle: 1 }, "json", "{}"), &["cannot use the base", "`skip`"]);
}
