//! What the scanner finds, and what it calls it.

use tune_source::{Document, Position, Site};

use crate::generated::cases;

fn describe(text: &str, show: impl Fn(&Document, &Site) -> Option<String>) -> String {
    let document = Document::rust(text.to_owned()).unwrap();
    document.sites.iter().filter_map(|site| show(&document, site)).collect::<Vec<_>>().join(" ")
}

fn live(body: &str) -> String {
    describe(&format!("#[tunable] fn f(a: [u8; 9]) {{ {body} }}"), |document, site| {
        site.is_wrapped().then(|| document.spelling(site).to_owned())
    })
}

#[test]
fn labels_come_from_the_code_around() {
    let text = r#"impl Trait for Player<T> { fn jump(&mut self) -> f32 {
        let mut speed: f32 = clamp(tune!(1.0));
        self.vel.y -= tune!(2.0);
        player.health = tune!(3);
        spawn(Foe { size: tune!(4.0), at: Vec2::new(tune!(5.0), 0.0) });
        sleep(Duration::from_millis(tune!(6)));
        if distance < tune!(7.0) && LIMIT >= tune!(7.5) {}
        let r#type = tune!(8, name = "Kind of foe");
        match kind { Kind::Orc => tune!(9.0), _ => tune!(10.0) }
    } }"#;
    let names = describe(text, |_, site| site.is_wrapped().then(|| format!("{}|", site.name)));
    assert_eq!(
        names,
        "speed| vel.y| health| size| at| Duration::from_millis| distance <| LIMIT >=| Kind of foe| Kind::Orc| jump|"
    );
    assert!(describe(text, |_, site| Some(site.scope.to_string())).split(' ').all(|scope| scope == "Player::jump"));
}

#[test]
fn comments_strings_and_tests_hold_no_sites() {
    let text = "#!/usr/bin/env cargo\n/* tune!(1) /* tune!(2) */ tune!(3) */ // tune!(4)\nfn f<'a>() { r#\"tune!(5)\"#; '\"'; tune!(6); }\n\
                #[cfg(test)] mod tests { fn t() { tune!(7); } }";
    assert_eq!(describe(text, |document, site| site.is_wrapped().then(|| document.spelling(site).to_owned())), "6");
}

#[test]
fn columns_count_characters_after_the_byte_order_mark() {
    let text = "\u{feff}fn é() { tune!(-1);\r\n\t\"🦀\"; t::tune![ 2 ] }";
    assert_eq!(
        describe(text, |_, site| site.is_wrapped().then(|| format!("{}:{}", site.line, site.column))),
        "1:16 2:17"
    );
}

#[test]
fn a_sign_belongs_to_the_literal_only_where_it_negates_it() {
    assert_eq!(live("a - 1; b * -2; -3.0f32.abs(); f(-4) - 5; return -6"), "1 -2 3.0f32 -4 5 -6");
}

#[test]
fn literals_that_must_be_constant_are_left_alone() {
    assert_eq!(live("match x { 1..=4 | 9 if y > 2 => 3, 'a' => 4, _ => 5 }"), "2 3 4 5");
    assert_eq!(live("let [a, 0]: [u8; 2] = [1; 2]; vec![3; 4]; t.0.1"), "1 3 4");
    assert_eq!(live(r#"println!("{}", 1); assert!(a > 2, "no"); concat!("a", 3); unknown!(4)"#), "1");
    assert_eq!(live("f::<3, 4>(1); <A<5>>::new(2); |x: [u8; 6]| -> B<7> { 8 }; a << 9"), "1 2 8 9");
    assert_eq!(
        live("if let Some(1) = f(2) {} while let 3 = 4 {} for 5 in 6..7 {} matches!(8, 9 if a == 10)"),
        "2 4 6 7 8 10"
    );
    assert_eq!(live("const A: u8 = 1; static B: u8 = 2; const { 3 }; &[4, 5]; &6; [7].iter(); &[x, 8]; &mut 9"), "8 9");
}

#[test]
fn a_closure_in_a_static_runs_later() {
    let text = "static A: u8 = tune!(1); static B: LazyLock<u8> = LazyLock::new(|| tune!(2)); thread_local! { static C: u8 = tune!(3); }";
    assert_eq!(describe(text, |_, site| Some((site.position == Position::Free).to_string())), "false true true");
}

#[test]
fn annotations_and_casts_declare_types() {
    let text = "fn f() { let a: u8 = tune!(1); let b: u8 = g(tune!(2)); tune!(3) as u64; (tune!(4, log)) as char; tune!(5) as f32; g(6) as u8; }";
    assert_eq!(describe(text, |_, site| Some(site.declared.map_or("?", |ty| ty.name()).to_owned())), "u8 ? u64 u8 ? ?");
}

#[test]
fn a_cast_reaches_its_literal_whatever_the_type_is_called() {
    let declared = |code: &str| {
        describe(&format!("fn f() {{ g({code}); }}"), |_, site| {
            Some(site.declared.map_or("-", |ty| ty.name()).to_owned())
        })
    };
    for (code, types) in [
        ("5_000_000_000 as Id", "i64"),
        ("!(0xffff_ffff_ffff_ffff) as ids::Id", "i128"),
        ("0x1_0000_0000 as *const u8", "i64"),
        ("5 as Id", "-"),
        ("(!5) as core::primitive::u64", "u64"),
        ("{ h(1); 5 } as u64", "- u64"),
        ("(a + 5) as u64", "-"),
        ("(a - 5) as u64", "-"),
        ("h(5) as u64, m!(5) as u64, a[5] as u64, (5, a).1 as u64", "- - - -"),
        ("if a { b } else { 5 } as u64", "-"),
        ("(if a { b } else { 5 }) as u64", "-"),
        ("(h({ 5 })) as u64", "-"),
    ] {
        assert_eq!(declared(code), types, "{code}");
    }
}

#[test]
fn types_patterns_and_conditions_are_told_from_values() {
    assert_eq!(live("let a: Box<dyn Iterator<Item = Row<101>>> = g(1);"), "1");
    assert_eq!(live("let a = match if b > 4 { 5 } else { 6 } { 102 => 7, _ => 8 };"), "4 5 6 7 8");
    let text = "#[cfg_attr(debug_assertions, inline, tune_runtime::tunable(group = \"G\"))] fn f() { g(1) }\n\
                #[cfg(all(unix, test))] fn t() { tune!(2) } #[cfg(any(unix, test))] fn u() { tune!(3) }";
    assert_eq!(describe(text, |document, site| site.is_wrapped().then(|| document.spelling(site).to_owned())), "1 3");
}

#[test]
fn input_past_a_limit_is_refused() {
    assert!(Document::rust(format!("{}1{}", "{".repeat(256), "}".repeat(256))).is_ok());
    assert!(Document::rust("(".repeat(100_000)).unwrap_err().contains("256 levels"));
    assert!(Document::rust(" ".repeat(Document::MAX_RUST_BYTES + 1)).unwrap_err().contains("16 MiB"));
}

#[test]
fn no_text_makes_the_scanner_panic() {
    let pieces: Vec<&str> = "tune ! ( ) ( ) [ ] { } { } # tunable fn const static impl mod let match if for as => = : :: ; , . .. < > | || & - \
                             1 2.0 1e \" \"a\" ' 'a' r#\" \"# \\ /* */ // x X get macro_rules vec matches println $ é \n \n \u{feff} pub extern ->"
        .split(' ')
        .collect();
    for seed in 0..cases(3000) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let piece = |rng: &mut fastrand::Rng| {
            format!("{}{}", pieces[rng.usize(..pieces.len())], if rng.u8(..4) > 0 { " " } else { "" })
        };
        let text: String = (0..rng.usize(..40)).map(|_| piece(&mut rng)).collect();
        let document =
            std::panic::catch_unwind(|| Document::rust(text.clone())).unwrap_or_else(|_| panic!("{text:?}")).unwrap();
        assert!(document.sites.is_sorted_by(|left, right| left.span.end <= right.span.start), "{text:?}");
        for (index, site) in document.sites.iter().enumerate() {
            assert_eq!(document.locate_compiled(&site.anchor), Some(index), "{text:?}");
            assert!(document.line_span(site.line).start <= site.span.start && document.code(site).len() <= 200);
        }
    }
}

#[test]
fn only_our_text_macro_wraps_its_template() {
    for (imports, call, is_ours) in [
        ("use tune_runtime::{Tokens, text};", "text", true),
        ("use tune_runtime::*;", "text", true),
        ("use ::tune_runtime::text as line; use iced::widget::text;", "line", true),
        ("use iced::widget::text;", "tune_runtime::text", true),
        ("use tune_runtime::tune; use iced::widget::{row, text};", "text", false),
        ("use tune_runtime::*; use iced::widget::text;", "text", false),
        ("use tune_runtime::text;", "iced::widget::text", false),
        ("use tune_runtime::*; macro_rules! text { ($($all:tt)*) => {} }", "text", false),
        ("// use tune_runtime::text;\n", "text", false),
    ] {
        let source = format!("{imports} fn f() {{ {call}!(\"{{A}}\", &tokens.with(\"A\", 3)); }}");
        let document = tune_source::Document::rust(source).unwrap();
        let wrapped: Vec<_> = document.sites.iter().filter(|site| site.is_wrapped()).collect();
        let spellings: Vec<_> = wrapped.iter().map(|site| document.spelling(site)).collect();
        assert_eq!(spellings, &["\"{A}\""][..usize::from(is_ours)], "{imports}");
    }
}

#[test]
fn patterns_and_lengths_are_sites_that_change_no_other_id() {
    let text = "fn f(n: i8) -> f32 { let cells = [0.5; 16]; match n { -1 | 2..=9 => 1.5, _ if matches!(n, 20) => 2.5, _ => 3.5 } }";
    let fixed = describe(text, |document, site| {
        site.position.is_structure().then(|| format!("{}={},", site.name, document.spelling(site)))
    });
    assert_eq!(fixed, "cells length=16, f pattern=-1, f pattern=2, f pattern=9, f pattern=20,");

    // Stored edits name these ids, which a scanner that passed over patterns and lengths gave.
    let ids = describe(text, |_, site| (!site.position.is_structure()).then(|| site.anchor.id("a.rs").to_string()));
    assert_eq!(ids, "a24f5ab0ebb6 92646605bd0e 13bda7ea5330 978291b2d0cb");
}
