//! The names and rows of literals that nobody wrapped one by one.

use tune_host::Project;
use tune_host::captions::{captions, wanted_parameters};
use tune_host::store::Parameters;
use tune_source::Document;

use crate::sandbox::Sandbox;

/// Each literal of a function with this body, by its full name. A minor one is in parentheses.
fn names(body: &str) -> Vec<String> {
    let declarations = "fn draw_box(left: f32, top: f32, _width: f32) {}
        impl Pen { fn new(size: f32, ink: u8) {} fn line<T: Into<(f32, f32)>>(&mut self, to: T, weight: f32) {} }
        impl Rope { fn line(self, to: u8, slack: f32) {} }";
    let text = format!("#[tunable]\nfn f() {{\n{body}\n}}\n{declarations}");
    let entries: Vec<_> = Sandbox::new(&[("src/lib.rs", &text)]).open().entries().collect();
    let name = |entry: &tune_host::project::Entry| match entry.caption.as_ref().unwrap().is_minor {
        true => format!("({})", entry.full_name()),
        false => entry.full_name(),
    };
    entries.iter().filter(|entry| entry.caption.is_some()).map(name).collect()
}

#[test]
fn an_argument_takes_its_parameters_name() {
    assert_eq!(names("draw_box(20.0, y, 800.0);"), ["draw_box left", "draw_box width"]);
    assert_eq!(names("let pen = Pen::new(px(2.0), 7);"), ["pen size", "pen ink"]);
    assert_eq!(names("pen.line(3, 4.0);"), ["line to", "line #2"], "only what both methods agree on");
    assert_eq!(names("unknown(3, 4); wait(5);"), ["unknown #1", "unknown #2", "wait"]);
}

#[test]
fn namesakes_take_what_tells_them_apart() {
    assert_eq!(names("if self.speed.length() >= 5.0 {}"), ["speed.length() >="]);
    assert_eq!(names("let x = w / 2.0 - self.h / 3.0;"), ["x · w /", "x · h /"]);
    assert_eq!(names("let a = A { hp: 3 }; let b = B { hp: 4 };"), ["hp · A", "hp · B"]);
    assert_eq!(names("if up { v = 3; } else { v = 4; }"), ["v · if up", "v · else"]);
    assert_eq!(names("let hp = match kind { Orc => 3, Elf => 4 };"), ["hp · Orc", "hp · Elf"]);
    assert_eq!(names("turn += 5; turn -= 5; for _ in 2..n {}"), ["turn +=", "turn -=", "for _"]);
    assert_eq!(names("let span: Range<i32> = 66..69;"), ["span · .._", "span · _.."]);
    assert_eq!(names("wait(5); wait(6);"), ["wait (1 of 2)", "wait (2 of 2)"]);
}

#[test]
fn twins_take_what_differs_around_them() {
    assert_eq!(names("if x < w / 2.0 || y + w / 2.0 >= top {}"), ["w / · x <", "w / · >= top"]);
    assert_eq!(names("let x = a * w / 2.0 + w / 3.0;"), ["x · * w /", "x · + w /"]);
    assert_eq!(names(r#"tab("Map").width(8); tab("Bag").width(9);"#), [r#"width · "Map""#, r#"width · "Bag""#]);
    assert_eq!(names("// Left.\nwait(5);\n// Right.\nwait(5);"), ["wait · Left", "wait · Right"]);
    assert_eq!(names("keep(age < 2); keep(age < 2 && !hit);"), ["age <", "age < · && !hit"]);
    assert_eq!(
        names("add(Rock { to: left, hp: 3 }); add(Rock { to: right, hp: 3 });"),
        ["hp · to: left", "hp · to: right"]
    );
}

#[test]
fn a_colour_or_a_vector_is_one_row() {
    assert_eq!(names("let blood = Color::srgb(1.0, 0.0, 0.15);"), ["blood.0", "blood.1", "blood.2"]);
    assert_eq!(names("let spawn = Vec2 { x: -100.0, y: 0.0 };"), ["spawn.x", "spawn.y"]);
    assert_eq!(names("draw_box(ivec2(3, 4), y, w);"), ["draw_box left.0", "draw_box left.1"]);
    assert_eq!(names("let at = Vec2::new(x, 3.0);"), ["at Vec2::new #2"]);
    assert_eq!(names("let all = vec![2, 3];"), ["all[0]", "all[1]"]);
    assert_eq!(names("let grid = [[a, 2], [3, b]];"), ["grid[0][1]", "grid[1][0]"]);
    assert_eq!(
        names("let id = spawn((Speed(3.0), Transform::from_xy(4.0, 5.0)));")[..2],
        ["Speed", "Transform::from_xy.0"]
    );
}

#[test]
fn a_field_that_is_one_is_not_minor() {
    assert_eq!(names("let mut i = 0; Sound { volume: 1.0 }; rows[2].go();"), ["(i)", "volume", "(rows[_])"]);
}

#[test]
fn a_caption_and_a_short_name_both_find_a_value() {
    let text = "#[tunable]\nfn f() { let sky = Color::rgb(0.4, 0.7, 1.0); let lift = 2.0; if up { lift = g * 3.0; } }";
    let sandbox = Sandbox::new(&[("src/lib.rs", text)]);
    let source = |name| Project::find(name, sandbox.open().entries()).map(|entry| entry.target.source).ok();
    assert_eq!(source("sky.1").as_deref(), Some("0.7"));
    assert_eq!(source("lift").as_deref(), Some("2.0"));
    assert_eq!(source("f::lift · g *"), Some("3.0".to_owned()));
    assert_eq!(source("sky"), None);
    let bounds = sandbox.open().entries().next().unwrap().caption.clone().unwrap().bounds;
    assert_eq!(bounds, (Some("0"), Some("1")));
}

#[test]
fn half_typed_source_gets_distinct_captions() {
    let whole = include_str!("../../../examples/window/src/main.rs").replace("tune!", "");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut text: Vec<char> = whole.chars().collect();
        for _ in 0..10 {
            let at = random.usize(..text.len() - 40);
            text.splice(at..at + random.usize(..40), random.choice(b"(){}[],;:|<>=.-1 ").map(|&byte| char::from(byte)));
        }
        let document = Document::rust(text.into_iter().collect()).unwrap();
        wanted_parameters(&document);
        let mut seen = std::collections::HashSet::new();
        for (site, caption) in document.sites.iter().zip(captions(&document, &Parameters::default())) {
            let Some(caption) = caption else { continue };
            let part = caption.row.map(|row| (row.first, row.part));
            assert!(seen.insert((&site.scope, caption.name, caption.is_minor, part)), "{}", document.text);
        }
    }
}
