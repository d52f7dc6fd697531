//! What becomes of `use` items when named colours are replaced.

use std::collections::BTreeSet;
use std::sync::Arc;

use tune_source::patch::{self, Patch};
use tune_source::{Document, Menu, Model, Palette, Renaming};

const NAMES: [&str; 4] = ["BLUE", "GOLD", "RED", "TEAL"];

/// `new` has a value for each name of the text in turn: another name, `#` for a constructor, or nothing.
fn renamed(text: &str, new: &[&str]) -> String {
    let model = Model::of("bevy_color", "Srgba").unwrap();
    let palette = Palette { model, type_path: "Srgba".into(), glob: "css".into(), swatches: Vec::new() };
    let menu = Menu { names: NAMES.map(String::from).into(), is_own: false, palette: Some(Arc::new(palette)) };
    let document = Document::rust(text.to_owned()).unwrap();
    let sites = document.sites.iter().filter(|site| site.is_name()).zip(new).filter(|(_, new)| !new.is_empty());
    let patches: Vec<_> = sites
        .map(|(site, &new)| match new {
            "#" => (site, Patch { span: site.start()..site.span.end, text: "Srgba::rgb(0.0, 0.0, 0.0)".into() }),
            name => (site, Patch { span: site.span.clone(), text: name.into() }),
        })
        .collect();
    let renamings: Vec<_> = patches.iter().map(|(site, patch)| Renaming { site, menu: &menu, patch }).collect();
    let imports = document.import_patches(&renamings, &BTreeSet::new());
    let narrowed: Vec<Patch> = imports.iter().map(|patch| patch.in_changed_lines(text)).collect();
    assert_eq!(patch::apply(text, &narrowed), patch::apply(text, &imports));
    patch::apply(text, patches.iter().map(|(_, patch)| patch).chain(&imports)).unwrap()
}

#[test]
fn a_use_item_keeps_its_layout() {
    for (before, code, new, after) in [
        ("use a::css::RED;\n", "RED", &["GOLD"][..], "use a::css::GOLD;\n"),
        ("use a::css::RED;\n", "RED, RED", &["GOLD"], "use a::css::{GOLD, RED};\n"),
        ("use a::css::{BLUE, TEAL};\n", "BLUE, TEAL", &["", "#"], "use a::css::BLUE;\n"),
        ("use a::css::{BLUE, RED};\n", "BLUE, RED", &["TEAL", "TEAL"], "use a::css::TEAL;\n"),
        ("use a::css::{BLUE, RED};\n", "BLUE, RED", &["RED", "BLUE"], "use a::css::{BLUE, RED};\n"),
        ("use b;\r\n#[cfg(all())]\r\nuse a::css::RED;\r\n", "RED", &["#"], "use b;\r\n"),
        ("#![deny(warnings)]\nuse a::css;\n", "css::RED", &["#"], "#![deny(warnings)]\n"),
        ("use a::css::{self, RED};\n", "RED, css::BLUE", &["#"], "use a::css::{self};\n"),
        ("use a::css::*;\nuse b::*;\n", "RED", &["#"], "use b::*;\n"),
        ("use a::css::*;\n", "RED, BLUE", &["#"], "use a::css::*;\n"),
        ("pub use a::css::RED;\n", "RED", &["#"], "pub use a::css::RED;\n"),
        ("use a::css::RED;\n", "RED, format!(\"{RED:?}\")", &["#"], "use a::css::RED;\n"),
        ("use a::css::RED; mod m { use super::RED; }\n", "RED", &["#"], "use a::css::RED; mod m { use super::RED; }\n"),
        ("use a::css::RED as ANGRY;\n", "ANGRY", &["GOLD"], "use a::css::GOLD;\n"),
        (
            "use a::{\n    css::{BLUE, RED},\n    prelude::*,\n};\n",
            "BLUE, RED",
            &["TEAL"],
            "use a::{\n    css::{RED, TEAL},\n    prelude::*,\n};\n",
        ),
        ("use a::{\n    // Why.\n    b,\n    css::RED,\n};\n", "RED", &["#"], "use a::{\n    // Why.\n    b,\n};\n"),
    ] {
        let text = renamed(&format!("{before}fn f() {{ g({code}) }}"), new);
        assert_eq!(text.split("fn f").next(), Some(after), "{before}");
    }
}

#[test]
fn an_inner_scope_needs_only_the_imports_that_it_sees() {
    for (inner, outer) in [
        ("mod m { use a::css::RED; fn f() { g(RED) } }", "GOLD"),
        ("mod m { use a::css::*; fn f() { g(RED) } }", "GOLD"),
        ("fn f() { use a::css::{BLUE, RED}; g(BLUE, RED) }", "GOLD"),
        ("mod m { use super::*; fn f() { g(RED) } }", "{GOLD, RED}"),
        ("mod m { use super::{f, RED}; }", "{GOLD, RED}"),
        ("mod m { fn f() { g(super::RED) } }", "{GOLD, RED}"),
    ] {
        let text = renamed(&format!("use a::css::RED; fn f() {{ g(RED) }} {inner}"), &["GOLD"]);
        assert_eq!(text, format!("use a::css::{outer}; fn f() {{ g(GOLD) }} {inner}"));
    }
}

#[test]
fn a_file_takes_from_above_what_it_does_not_import() {
    for (text, expected) in [
        ("fn f() { g(RED) }", &[][..]),
        ("use super::*; use a::css::BLUE; fn f() { g(RED, BLUE) }", &["RED"]),
        ("use crate::{GOLD, g}; fn f() { g(GOLD, super::TEAL) }", &["GOLD", "TEAL"]),
        ("use a::css::*; fn f() { g(RED) } mod m { use super::*; fn f() { g(BLUE) } }", &[]),
    ] {
        let names = Document::rust(text.to_owned()).unwrap().names_from_above(&[]);
        assert_eq!(Vec::from_iter(NAMES.into_iter().filter(|&name| names.iter().any(|it| it == name))), expected);
    }
}

#[test]
fn each_module_imports_just_the_names_that_it_has() {
    for seed in 0..500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut text, mut new) = (String::new(), Vec::new());
        for _ in 0..2 {
            let used: Vec<&str> = (0..random.usize(1..5)).map(|_| random.choice(NAMES).unwrap()).collect();
            new.extend(used.iter().map(|_| random.choice(["", "#", "#", "BLUE", "GOLD", "RED"]).unwrap()));
            let names = Vec::from_iter(BTreeSet::from_iter(used.clone()));
            let imports = match random.u8(..3) {
                0 => format!("use a::css::{{{}}};", names.join(", ")),
                1 => format!("use a::{{ /* a */ css::{{{},}}, b::c }};", names.join(" /* b */ ,\n")),
                _ => names.iter().map(|name| format!("use a::css::{name};\n")).collect(),
            };
            text += &format!("mod m {{\n{imports}\nfn f() {{ g({}) }}\n", used.join(", "));
        }
        // The second module is inside the first, or beside it.
        let text = if random.bool() { text + "}}" } else { text.replace("}\nmod m", "}}\nmod m") + "}" };
        let after = renamed(&text, &new);
        syn::parse_file(&after).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{after}"));
        for (imports, code) in after.split("mod m").filter_map(|module| module.split_once("fn f")) {
            for name in NAMES {
                assert_eq!(imports.matches(name).count(), usize::from(code.contains(name)), "seed {seed}:\n{after}");
            }
        }
    }
}
