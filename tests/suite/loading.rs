//! `Data` in this process, where nothing is live and only `sync()` reloads.

use std::collections::BTreeMap;
use std::fs;

use serde::{Deserialize, Serialize};
use tune_runtime::{Data, LoadError};
use tune_tests::assert_mentions;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Enemy {
    speed: f32,
    damage: u8,
    name: String,
    gait: Gait,
    loot: Loot,
    resists: BTreeMap<u8, f64>,
    path: Vec<(i32, i32)>,
    title: Option<char>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Loot {
    gold: u64,
    chance: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Gait {
    #[default]
    Still,
    Walk {
        pace: u8,
        rest: u8,
    },
    Fly(f32),
}

fn load<T>(bytes: impl AsRef<[u8]>, open: impl Fn(&str) -> Result<Data<T>, LoadError>) -> Result<T, LoadError>
where
    T: Clone,
{
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my 敵.json");
    fs::write(&path, bytes).unwrap();
    open(path.to_str().unwrap()).map(|data| T::clone(&data.get()))
}

fn enemy(bytes: impl AsRef<[u8]>) -> Result<Enemy, LoadError> {
    load(bytes, |path| Data::load(path))
}

#[test]
fn a_file_as_people_save_it_loads_like_a_clean_one() {
    let clean = r#"{"speed": 1.5, "damage": 12, "name": "小鬼 é", "gait": {"Fly": 2}, "resists": {"3": 0.5}}"#;
    let expected = serde_json::from_str::<Enemy>(clean).unwrap();
    for saved in [
        clean.to_owned(),
        format!("\u{feff}{}\r\n", clean.replace(", ", ",\r\n\t")),
        format!("// A goblin.\n{}", clean.replace(", ", ", /* why */ ").replace("}}", "},}")),
        clean.replace("12", "12.0"),
        clean.replace("12", "1.2e1").replace('é', "\\u00e9"),
    ] {
        assert_eq!(enemy(&saved), Ok(expected.clone()), "{saved}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_place() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (deep, deepest) = ("[".repeat(129) + &"]".repeat(129), "[".repeat(100_000));
    let cases: [(&[u8], &str); 21] = [
        (b"{\n \"damage\": 300}", ":2:12: `damage`: expected a whole number from 0 to 255 (u8), found 300"),
        (br#"{"damage": 1.5}"#, ":1:12: `damage`: expected a whole number"),
        (br#"{"speed": "4"}"#, ":1:11: `speed`: expected f32, found the string \"4\"; remove the quotes"),
        (br#"{"speed": 1e39}"#, "`speed`: 1e39 does not fit f32"),
        (br#"{"path": [[0, 0], [1, null]]}"#, ":1:23: `path[1][1]`: expected i32, found null"),
        (br#"{"path": [[0, 0, 0]]}"#, "`path[0]`: expected 2 elements, found 3"),
        (br#"{"loot": {"gold": 1}}"#, ":1:10: `loot`: missing field `chance`"),
        (br#"{"gait": "Swim"}"#, "`gait`: unknown variant `Swim`"),
        (br#"{"resists": {"1": 0, "1": 1}}"#, ":1:22: `resists.1`: this key is given twice"),
        (br#"{"resists": {"1": 0, "01": 1}}"#, ":1:22: `resists.01`: write this key as \"1\""),
        (br#"{"speed": 1,5}"#, ":1:13: expected a key in double quotes, found `5`"),
        (br#"{'speed': 1}"#, "use straight double quotes"),
        (br#"{"speed": 4"#, ":1:12: expected `}`, found the end of the file"),
        (b"", "the file is empty"),
        (b"{\"name\": \"caf\xe9\"}", ":1:14: this is not UTF-8"),
        (&utf16, ":1:1: this is not UTF-8"),
        (deep.as_bytes(), ":1:129: it is nested deeper than 128 levels"),
        (deepest.as_bytes(), "it is nested deeper than 128 levels"),
        (br#"{"damage": 012}"#, ":1:12: a number cannot start with a zero"),
        (br#"{"path": [[1 000]]}"#, ":1:14: expected `,`, found `000`"),
        (b"{\"name\": \"a\tb\"}", ":1:12: a string cannot hold a tab"),
    ];
    for (bytes, message) in cases {
        assert_mentions(&enemy(bytes).unwrap_err().to_string(), &["my 敵.json", message]);
    }

    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(64 * 1024 * 1024 + 1).unwrap();
    assert_mentions(&Data::<Enemy>::load(huge.path()).unwrap_err().to_string(), &["larger than 64 MiB"]);
}

#[test]
fn numbers_load_exactly() {
    let mut random = fastrand::Rng::with_seed(6);
    let wide: Vec<f64> = (0..2000).map(|_| f64::from_bits(random.u64(..))).filter(|it| it.is_finite()).collect();
    assert_eq!(*Data::<Vec<f64>>::from_json(&format!("{wide:?}")).unwrap().get(), wide);
    // Through an f64 this would round twice, and end one step lower.
    assert_eq!(*Data::<f32>::from_json("1.00000005960464477539062501").unwrap().get(), 1.000_000_1);
    let ends = Data::<(u128, i64)>::from_json(&format!("[{}, {}.0]", u128::MAX, i64::MIN + 1)).unwrap();
    assert_eq!(*ends.get(), (u128::MAX, i64::MIN + 1));
}

#[test]
fn every_form_of_serde_attribute_reads_as_it_does_with_serde_json() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(tag = "type")]
    enum Tagged {
        Bolt { power: f32, range: i8 },
    }
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(untagged)]
    enum Either {
        Number(u8),
        Pair(bool, Option<String>),
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct All {
        spell: Tagged,
        either: Vec<Either>,
        #[serde(flatten)]
        rest: serde_json::Map<String, serde_json::Value>,
    }
    let json = r#"{"spell": {"power": 3, "type": "Bolt", "range": -2}, "either": [1, [true, null]], "x": [0.5, {}]}"#;
    assert_eq!(*Data::<All>::from_json(json).unwrap().get(), serde_json::from_str::<All>(json).unwrap());
}

#[test]
fn a_type_can_borrow_its_string_or_ask_for_bytes() {
    fn lengths<'de, D: serde::Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
        let (text, bytes) = <(&str, &[u8])>::deserialize(from)?;
        Ok(text.len() * 10 + bytes.len())
    }
    #[derive(Deserialize)]
    struct Lengths(#[serde(deserialize_with = "lengths")] usize);
    assert_eq!(Data::<Lengths>::from_json(r#"["ab", "é!"]"#).unwrap().get().0, 23);
}

#[test]
fn a_partial_file_merges_over_its_base_at_every_depth() {
    let base = Enemy {
        speed: f32::INFINITY,
        gait: Gait::Walk { pace: 1, rest: 2 },
        loot: Loot { gold: u64::MAX, chance: 0.1 },
        resists: BTreeMap::from([(1, 0.5)]),
        path: vec![(1, 1), (2, 2)],
        title: Some('K'),
        ..Enemy::default()
    };
    let over = |json: &str| load(json, |path| Data::load_over(path, base.clone()));
    assert_eq!(over("{}"), Ok(base.clone()));
    let merged = Enemy {
        gait: Gait::Walk { pace: 9, rest: 2 },
        loot: Loot { chance: 1.0, ..base.loot },
        resists: BTreeMap::from([(1, 0.5), (2, 2.0)]),
        path: vec![(5, 5)],
        title: None,
        ..base.clone()
    };
    let json = r#"{"gait": {"Walk": {"pace": 9}}, "loot": {"chance": 1}, "resists": {"2": 2},
        "path": [[5, 5]], "title": null}"#;
    assert_eq!(over(json), Ok(merged));
    assert_eq!(over(r#"{"gait": {"Fly": 3}}"#).unwrap().gait, Gait::Fly(3.0));
    let error = over("{\"loot\":\n{\"gold\": -1}}").unwrap_err();
    assert_eq!((error.position(), error.field()), (Some((2, 10)), Some("loot.gold")));
}

/// The only test in this process that calls `sync()`, whose report another would take.
#[test]
fn sync_sees_every_change_once_even_with_the_same_size_and_time() {
    let folder = tempfile::tempdir().unwrap();
    let (path, texture) = (folder.path().join("a.json"), folder.path().join("a.png"));
    let save = |path: &std::path::Path, text: &str| {
        fs::write(path, text).unwrap();
        fs::File::options().write(true).open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    let reloaded = || {
        let changes = tune_runtime::sync();
        let ours = changes.reloaded_files().filter(|file| file.starts_with(folder.path()));
        ours.map(|file| file.extension().unwrap().to_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    save(&path, r#"{"damage": 1}"#);
    let [slow, fast] = [1.0, 2.0].map(|speed| Data::load_over(&path, Enemy { speed, ..Enemy::default() }).unwrap());
    tune_runtime::watch_file(&texture);
    let snapshot = slow.get();
    for damage in 2..9 {
        save(&path, &format!(r#"{{"damage": {damage}}}"#));
        save(&texture, &damage.to_string());
        assert_eq!(reloaded(), ["json", "png"]);
        assert_eq!([&slow, &fast].map(|it| (it.get().speed, it.get().damage)), [(1.0, damage), (2.0, damage)]);
        assert_eq!(reloaded(), [""; 0]);
    }
    assert_eq!(snapshot.damage, 1);

    save(&path, r#"{"damage": "#);
    assert_eq!((reloaded().len(), slow.get().damage), (0, 8));
    assert!(Data::<Enemy>::load(&path).is_err());
    fs::remove_file(&path).unwrap();
    assert_eq!((reloaded().len(), slow.get().damage), (0, 8));
    save(&path, r#"{"speed": 5}"#);
    assert!(tune_runtime::sync().was_reloaded(&path));
    assert_eq!((slow.get().speed, slow.get().damage), (5.0, 0));

    // A file that could not be loaded is reported when it is repaired, or made, and then like any other.
    let (broken, absent) = (folder.path().join("b.ron"), folder.path().join("later/c.toml"));
    save(&broken, "(damage: oops)");
    assert!(Data::<Enemy>::load(&broken).is_err() && Data::<Enemy>::load(&absent).is_err());
    assert_eq!(reloaded(), [""; 0]);
    save(&broken, "(damage: 1)");
    fs::create_dir(folder.path().join("later")).unwrap();
    save(&absent, "damage = 2");
    assert_eq!(reloaded(), ["ron", "toml"]);
    let repaired = Data::<Enemy>::load(&broken).unwrap();
    save(&broken, "(damage: oops)");
    assert_eq!((reloaded().len(), repaired.get().damage), (0, 1));
    assert_eq!(tune_runtime::address(), None);
}
