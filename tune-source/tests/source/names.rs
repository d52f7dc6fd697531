//! What the resolver finds for the names of a crate, in real files.

use std::fs;

use serde_json::json;
use tune_source::Document;
use tune_source::names::{Crates, Origin, Resolver};

/// `engine` passes on what `ecolor` has, under another name.
const LIBRARIES: [(&str, &str); 5] = [
    ("engine/lib.rs", "pub extern crate ink as color; mod input; pub mod prelude { pub use crate::{color::*, input::*}; }"),
    (
        "engine/input/mod.rs",
        r#"use crate::prelude::*; #[cfg(unix)] #[path = "a.rs"] mod keys; #[cfg(windows)] pub enum Key { Up, Down, Win }
        #[cfg(unix)] pub use keys::Key; pub const FAR: f32 = 1.0; enum Mode { Private, Other } made! { pub enum Made { A, B } }"#,
    ),
    ("engine/input/a.rs", "pub enum Key { /** Up. */ Up = 1, Down, Meta, #[doc(hidden)] Spare, Other(u8) }"),
    ("ecolor/lib.rs", "mod all; pub use all::*;"),
    (
        "ecolor/all.rs",
        "pub struct Color32; impl Color32 { pub const RED: Self = Self::from_rgb(0xff, 0, 0); const OWN: Self = Self::from_rgb(0, 0, 0);
            pub const MIST: Self = Self::from_rgba_premultiplied(0, 64, 0, 128); pub const SAME: Self = Self::RED; }
        pub struct Rgba; impl Rgba { pub const GREY: Self = Self { r: 0.2159, g: 0.2159, b: 0.2159, a: 1.0 }; }",
    ),
];

/// For each name in the crate's `main.rs`, the words of its menu or why it has none.
fn offers(main: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let own =
        [("game/main.rs", main), ("game/foes.rs", "use super::*; pub enum Foe { Orc, Elf } pub use Foe as Enemy;")];
    for (name, text) in LIBRARIES.into_iter().chain(own) {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    let package = |name: &str| {
        let library = json!({"name": name, "kind": ["lib"], "src_path": root.join(name).join("lib.rs")});
        json!({"id": name, "manifest_path": root.join(name).join("Cargo.toml"), "targets": [library]})
    };
    let node = |id, name, other| json!({"id": id, "deps": [{"name": name, "pkg": other}]});
    let resolve = json!({"nodes": [node("game", "engine", "engine"), node("engine", "ink", "ecolor")]});
    let packages = ["game", "engine", "ecolor"].map(package);
    let metadata = json!({"packages": packages, "workspace_members": ["game"], "resolve": resolve}).to_string();
    Crates::load(&root.join("cache"), "1", || Some(metadata));
    let mut resolver = Resolver::new(|| Crates::load(&root.join("cache"), "1", || None));

    let (document, file) = (Document::rust(main.to_owned()).unwrap(), root.join("game/main.rs"));
    let origin = Origin { package: &root.join("game"), root: &file, file: &file };
    let offers =
        document.sites.iter().filter(|site| site.is_name()).map(|site| resolver.offer(origin, &document, site));
    offers.map(|offer| offer.map_or_else(|refusal| format!("{refusal:?}"), |offer| offer.menu.spell())).collect()
}

#[test]
fn a_path_is_followed_through_crates_globs_aliases_and_blocks() {
    for (main, expected) in [
        (
            "use engine::prelude::*; fn f() { g(Key::Up, FAR, Mode::Other, Made::A) }",
            &["Up Down", "ForeignConstant", "Unknown", "Unknown"][..],
        ),
        (
            "use engine::prelude::*; enum Key { A, B } fn f() { Key::A; { enum Key { A, C } Key::A } }",
            &["A B @own", "A C @own"],
        ),
        ("mod foes; use foes::*; type T = Enemy; fn f() { (T::Orc, crate::foes::Foe::Elf) }", &["Orc Elf @own"; 2]),
        (
            "enum E { A, B(u8) } const C: u8 = 1; impl E { const DD: u8 = 1; fn f() { g(Self::A, Self::DD, E::B) } }",
            &["Alone", "NoSetting", "NoSetting"],
        ),
        (
            "enum E { A, Up, Down, Left } use E::*; use E::Left; struct Down; fn f() { g(Up, Down, Left, None) }",
            &["A Up Left @own", "NoSetting", "ImportedAlone", "NoSetting"],
        ),
        ("use std::cmp::Ordering; fn f() { g(Ordering::Less, f32::MAX, Option::None) }", &["NoSetting"; 3]),
        ("use a::X; mod a { pub use super::X; pub use super::a::*; } fn f() { X::A }", &["Unknown"]),
    ] {
        assert_eq!(offers(main), expected, "{main}");
    }
}

#[test]
fn a_palette_has_the_colours_of_its_type_in_srgb() {
    let found =
        offers("use engine::color::Color32; fn f() { g(Color32::RED, Color32::SAME, engine::prelude::Rgba::GREY) }");
    let expected = [
        "RED MIST @colours,ecolor,Color32,Color32, #ff0000 #00800080",
        "ForeignConstant",
        "GREY @colours,ecolor,Rgba,engine::prelude::Rgba, #808080",
    ];
    assert_eq!(found, expected);
}
