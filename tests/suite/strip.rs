//! `cargo tune strip` on wrappers that were written by hand.

use tune_tests::{GAME, Project, assert_mentions, native, program};

/// Each is a whole file, before and after.
#[track_caller]
fn assert_strips(cases: &[(String, String)]) {
    let project = Project::new(&(0..cases.len()).map(|index| format!("mod m{index};\n")).collect::<String>());
    let file = |index| format!("src/game/m{index}.rs");
    cases.iter().enumerate().for_each(|(index, (before, _))| project.write(file(index), before));
    project.tune(&["strip", "--no-verify"]).exits(0);
    cases.iter().enumerate().for_each(|(index, (_, after))| assert_eq!(project.read(file(index)), *after));
}

#[test]
fn parentheses_stay_only_where_the_meaning_needs_them() {
    let cases = [
        ("tune!(1.0 + 2.0) * 3.0", "(1.0 + 2.0) * 3.0"),
        ("let a = tune!(1.0 / 60.0, step = 0.1); f(tune!(1 + 2), 3)", "let a = 1.0 / 60.0; f(1 + 2, 3)"),
        ("a >= tune!(true || b)", "a >= (true || b)"),
        ("tune!(-2.0f32, range = -5.0..=5.0).abs() * tune!(-1.0)", "(-2.0f32).abs() * -1.0"),
        ("a<tune!(-1) && a-tune!(-1) > 0", "a< -1 && a- -1 > 0"),
        ("tune!(1.)..tune!(2.)", "(1.)..2."),
        ("tune!(1)as u8 + tune!(2 as u8).pow(2)", "1 as u8 + (2 as u8).pow(2)"),
        ("tune!(Rgb::<f32>::new(0.1, 0.2, 0.3), color).dim()", "Rgb::<f32>::new(0.1, 0.2, 0.3).dim()"),
        ("if tune!(P { x: 1 }) == p {}", "if (P { x: 1 }) == p {}"),
        ("for i in tune!(0..4) {}", "for i in 0..4 {}"),
        ("tune!(f(tune!(1 + 1) * 2))", "f((1 + 1) * 2)"),
        ("vec![::tune_runtime::tune![1], tune!{ \"tune!(2)\" }]", "vec![1, \"tune!(2)\"]"),
        ("tune!(\n    4.0, // fast\n    log,\n)", "4.0"),
        ("tune!(4.0 /* m/s */)", "4.0 /* m/s */"),
        ("// tune!(1)\ntext!(\"Hi\", &tokens)", "// tune!(1)\ntext!(\"Hi\", &tokens)"),
    ];
    let function = |body| format!("fn f() {{\n{body}\n}}\n");
    assert_strips(&cases.map(|(before, after)| (function(before), function(after))));
}

#[test]
fn imports_attributes_and_getters_go_and_the_rest_stays() {
    let cases = [
        ("use a::b;\n\nuse tune_runtime::tune;\n\nfn f() { tune!(1) }", "use a::b;\n\nfn f() { 1 }"),
        ("use tune_runtime::{text, tunable, tune};\n", "use tune_runtime::text;\n"),
        (
            "use tune_runtime::{\n    tune,\n    Data,\n    text,\n    tunable,\n};",
            "use tune_runtime::{\n    Data,\n    text,\n};",
        ),
        (
            "#![allow(unused)]\r\n#[cfg(unix)]\r\npub(crate) use tune_runtime::tune as t;\r\nfn f() { t!(1) }",
            "#![allow(unused)]\r\nfn f() { 1 }",
        ),
        ("use {std::fmt, tune_runtime::{tune}};", "use std::fmt;"),
        ("use tune_runtime::*;\nfn f() { tune!(1) }", "fn f() { 1 }"),
        ("use tune_runtime::*;\nfn f() { frame(); tune!(1) }", "use tune_runtime::*;\nfn f() { frame(); 1 }"),
        ("use tune_runtime::*;\nfn f(_: Origin) { tune!(1) }", "use tune_runtime::*;\nfn f(_: Origin) { 1 }"),
        ("use crate::prelude::tune;\nfn f() { tune!(1) }", "fn f() { 1 }"),
        ("use crate::radio::tune;\nfn f() { tune(1) }", "use crate::radio::tune;\nfn f() { tune(1) }"),
        (
            "impl A {\n    #[tunable(group = \"A\")]\n    #[inline]\n    fn f() {}\n}",
            "impl A {\n    #[inline]\n    fn f() {}\n}",
        ),
        (
            "#[tunable] const A: NonZeroU8 = n(1);\nmod b { const A: NonZeroU8 = n(2); fn f() { A.get() } }\nfn f() { A\n  .get().get() }",
            "const A: NonZeroU8 = n(1);\nmod b { const A: NonZeroU8 = n(2); fn f() { A.get() } }\nfn f() { A.get() }",
        ),
        (
            "use tune_runtime::Choice;\n#[derive(Clone, Choice, Copy)]\nenum A {}\n#[derive(tune_runtime::Choice)]\nenum B {}",
            "#[derive(Clone, Copy)]\nenum A {}\nenum B {}",
        ),
    ];
    assert_strips(&cases.map(|(before, after)| (before.to_owned(), after.to_owned())));
}

#[test]
fn a_derive_that_stays_keeps_its_import() {
    let project = Project::new("use tune_runtime::*;\n#[derive(Choice)]\nenum A {}\nfn f() { tune!(1) }");
    let expected = project.source().replace("tune!(1)", "1");
    project.tune(&["strip", "--no-verify", GAME]).exits(0);
    assert_eq!(project.source(), expected);
}

#[test]
fn pending_edits_outlive_their_wrappers() {
    let source = program(r#"let x = tune!(1.0); let y = -tune!(1.0); let z = tune!(1.0); format!("{x} {y} {z}")"#);
    let project = Project::new(&source);
    project.tune(&["set", "x", "2"]).exits(0);
    project.tune(&["set", "y", "3"]).exits(0);
    project.tune(&["strip"]).exits(0);
    project.tune(&["undo"]).exits(0);
    assert_eq!((project.source(), project.start().first.as_str()), (source, "2 -3 1"));

    assert_mentions(&project.tune(&["strip"]).exits(0).stderr, &["Kept 2 pending edits"]);
    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.source(), &["let x = 2.0; let y = -3.0; let z = 1.0;"]);
    project.tune(&["undo"]).exits(0);
    assert_mentions(&project.source(), &["let x = 1.0; let y = -1.0;"]);
}

#[test]
fn check_lists_wrappers_and_writes_nothing() {
    let project = Project::showing("tune!(4).to_string()");
    let before = project.source();
    assert_eq!(project.tune(&["strip", "--check"]).exits(1).stdout, "src/game.rs:4: tune!(4).to_string()\n");
    project.tune(&["strip", "--check", "src/main.rs"]).exits(0);
    assert_eq!(project.source(), before);
    assert!(!project.path(".tune").exists());
    project.write(GAME, "// tune!(4)\n");
    project.tune(&["strip", "--check"]).exits(0);
}

#[test]
fn code_that_needs_its_wrapper_is_refused_whole() {
    let source = "#[tune_runtime::tunable]\nconst A: u8 = 1;\npub fn show(_: &str) -> String { let a = A; a.get().to_string() }\n";
    let project = Project::new(source);
    let refusal = project.tune(&["strip"]).exits(101).stderr;
    assert_mentions(&refusal, &["would not compile", &native(GAME), "--no-verify"]);
    assert_eq!(refusal.matches("no method named `get`").count(), 1);
    assert_eq!(project.source(), source);
}
