//! A file means what its format's crate says, and an error says where it is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tune_runtime::{Catalog, Data};
use tune_tests::assert_mentions;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Level {
    waves: Vec<Wave>,
    reach: Option<Meters>,
    spells: Vec<Spell>,
    doors: BTreeMap<String, (char, bool)>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Wave {
    kind: Kind,
    size: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Meters(f32);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Slime,
    Bat(f32),
    Pack(u8, u8),
    Boss { health: u32 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Spell {
    Bolt { power: Either },
    Heal,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Either {
    Fixed(u8),
    Dice { sides: u8 },
}

#[test]
fn what_a_crate_writes_loads_as_it_was_with_any_line_ends() {
    let kinds = [Kind::Slime, Kind::Bat(0.1), Kind::Pack(1, 2), Kind::Boss { health: 9 }];
    let level = Level {
        waves: kinds.into_iter().map(|kind| Wave { kind, size: 255 }).collect(),
        reach: Some(Meters(f32::INFINITY)),
        spells: vec![
            Spell::Heal,
            Spell::Bolt { power: Either::Fixed(1) },
            Spell::Bolt { power: Either::Dice { sides: 6 } },
        ],
        doors: BTreeMap::from([("a.b".to_owned(), ('é', true))]),
    };
    let terse = ron::ser::PrettyConfig::new()
        .extensions(ron::extensions::Extensions::IMPLICIT_SOME | ron::extensions::Extensions::UNWRAP_NEWTYPES);
    for (name, text) in [
        ("a.ron", ron::ser::to_string_pretty(&level, Default::default()).map(|text| format!("Level{text}")).unwrap()),
        ("a.level.RON", ron::ser::to_string_pretty(&level, terse).unwrap()),
        ("a.toml", toml::to_string(&level).unwrap()),
        ("a.yml", yaml_serde::to_string(&level).unwrap()),
    ] {
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            assert_eq!(*Data::<Level>::from_text(name, &text).unwrap().get(), level, "{text}");
        }
    }
}

#[test]
fn a_string_of_several_lines_is_the_same_in_a_checkout_with_crlf() {
    for (name, text) in [
        ("a.ron", "{\n\"a\": \"one\ntwo\\r\\n\"\n}"),
        ("a.toml", "a = \"\"\"\none\ntwo\\r\\n\"\"\"\n"),
        ("a.yaml", "a: \"one\n\n  two\\r\\n\"\n"),
    ] {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            let read = Data::<BTreeMap<String, String>>::from_text(name, &text).unwrap().get();
            assert_eq!(read["a"], "one\ntwo\r\n", "{text:?}");
        }
    }
}

#[test]
fn an_error_has_its_line_column_and_field() {
    let deep = "[".repeat(100_000);
    for (name, text, message) in [
        ("a.ron", "(waves: [\n (kind: Slime, size: 300)])", "a.ron:2:22: `waves[0].size`: "),
        ("a.ron", "(waves: [(kind: Boss(health: -1), size: 1)])", "a.ron:1:30: `waves[0].kind.health`: "),
        ("a.ron", "(waves: [Wave(kind: Slime)])", "a.ron:1:10: `waves[0]`: Unexpected missing field named `size`"),
        ("a.ron", "(\n  wavse: [])", "a.ron:2:3: `wavse`: "),
        ("a.ron", "\u{feff}(waves: []\n reach: None)", "a.ron:2:2: Expected comma"),
        ("a.ron", &deep, "nested deeper than 128 levels"),
        (
            "a.toml",
            "[[waves]]\nkind = 'Slime'\nsize = 300",
            "a.toml:3:8: `waves[0].size`: invalid value: integer `300`",
        ),
        ("a.toml", "\u{feff}reach = 1\n[[waves]]\nsize = 3", "a.toml:2:1: `waves[0]`: missing field `kind`"),
        ("a.toml", "reach = 1\nreach = 2", "a.toml:2:1: duplicate key"),
        ("a.yaml", "waves:\n- kind: Slime\n  size: 300", "a.yaml:3:9: `waves[0].size`: invalid value: integer `300`"),
        ("a.yaml", "waves:\n- kind: Slime\n", "a.yaml:2:3: `waves[0]`: missing field `size`"),
        ("a.yaml", "reach: 1\n---\nreach: 2", "a.yaml:2:1: a file can hold only one YAML document"),
        ("a.yaml", "waves: [\nreach: 1", "a.yaml:1:8: "),
        ("a.xml", "<level/>", "`.xml` is no known format, so it was read as JSON"),
        ("a.ftl", "a = b", "load it with `Catalog::load`"),
    ] {
        assert_mentions(&Data::<Level>::from_text(name, text).unwrap_err().to_string(), &[message]);
    }
    assert_mentions(&Catalog::from_text("en.toml", "").unwrap_err().to_string(), &["JSON or Fluent"]);
}
