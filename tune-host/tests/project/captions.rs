//! The names and rows of literals that nobody wrapped one by one.

use tune_host::Project;
use tune_host::api::Value;
use tune_host::captions::{captions, wanted_parameters};
use tune_host::project::Entry;
use tune_host::store::{Covered, Parameters};
use tune_source::{Document, Site};

use crate::sandbox::Sandbox;

/// Each literal of a function with this body, by its full name. A minor one is in parentheses.
fn names(body: &str) -> Vec<String> {
    let name = |entry: Entry| match entry.caption.as_ref().unwrap().is_minor {
        true => format!("({})", entry.full_name()),
        false => entry.full_name(),
    };
    entries(body).into_iter().map(name).collect()
}

fn entries(body: &str) -> Vec<Entry> {
    let declarations = "fn draw_box(left: f32, top: f32, _width: f32) {}
        impl Pen { fn new(size: f32, ink: u8) {} fn line<T: Into<(f32, f32)>>(&mut self, to: T, weight: f32) {} }
        impl Rope { fn line(self, to: u8, slack: f32) {} }";
    let text = format!("#[tunable]\nfn f() {{\n{body}\n}}\n{declarations}");
    Sandbox::new(&[("src/lib.rs", &text)]).open().entries().filter(|entry| entry.caption.is_some()).collect()
}

/// What the panel shows for each number of an `--auto` build, once `set` is known to take its name.
fn shown(body: &str) -> Vec<String> {
    let sandbox = Sandbox::new(&[("src/lib.rs", &format!("const A: u8 = 2;\nfn f() {{\n{body}\n}}"))]);
    sandbox.list_as_auto(&["src/lib.rs"]);
    cover(&sandbox, "src/lib.rs", |_| false);
    let project = sandbox.open();
    let show = |entry: Entry| {
        assert_eq!(Project::find(&entry.full_name(), project.entries()).unwrap().id, entry.id);
        entry.caption.as_ref().unwrap().shown.clone().unwrap_or_else(|| entry.full_name())
    };
    project.entries().skip(1).map(show).collect()
}

/// Says that the last build would have taken any literal of a file but those that it `passed`.
fn cover(sandbox: &Sandbox, file: &str, passed: impl Fn(&Site) -> bool) {
    let document = Document::rust(sandbox.read(file)).unwrap();
    let mut covered = Covered::default();
    covered.add(file, document.sites.iter().filter(|site| passed(site)));
    let mut project = sandbox.open();
    covered.save(&project.lock().unwrap(), &project.workspace().store_folder()).unwrap();
}

#[test]
fn a_number_that_nothing_names_shows_its_code() {
    assert_eq!(shown("self.0 = 0.75;"), ["self.0 = ‹0.75›"]);
    assert_eq!(shown("update(2.0 / 60.0);"), ["update(‹2.0› / 60.0)", "update(2.0 / ‹60.0›)"]);
    assert_eq!(names("update(2.0 / 60.0);"), ["update(? / _)", "update(_ / ?)"]);
    assert_eq!(
        shown("if pick::<u8>(2, 7) == 9 { go() }"),
        ["pick #1 · if pick::<u8>(‹2›, 7) == 9", "pick #2 · if pick::<u8>(2, ‹7›) == 9", "if pick::<u8>(2, 7) == ‹9›"]
    );
    assert_eq!(
        shown("let tint = match heat { 2 => RED, 3..=5 => BLUE, _ => GREY };"),
        ["‹2› => RED", "‹3›..=5 => BLUE", "3..=‹5› => BLUE"]
    );
    assert_eq!(shown("if alive && fuel > 2.5 && !paused { go() }"), ["fuel > ‹2.5›"]);
    assert_eq!(shown("for _ in first..10 { go() }"), ["for _ in first..‹10›"]);
    assert_eq!(shown("fn margin() -> u32 { 7 } go(); 2.5"), ["margin", "f"]);
    assert_eq!(shown("if up { 3 } else { 4 }"), ["if up { ‹3› } else", "else { ‹4› }"]);
    assert_eq!(
        shown("if the_first_long_name + the_second_long_name * 2 > the_third_long_name + the_last {}"),
        ["…the_second_long_name * ‹2› > the_third_long_name…"]
    );
}

#[test]
fn a_number_that_is_part_of_a_value_shows_its_code_too() {
    assert_eq!(shown("let speed = 4.0; let x = width / 2.0;"), ["speed", "x · width / ‹2.0›"]);
    assert_eq!(shown("Node { left: px(20) };"), ["left · px(‹20›)"]);
    assert_eq!(shown("let cells = [EMPTY; 16];"), ["cells length · [EMPTY; ‹16›]"]);
    assert_eq!(shown("let hp = match level { 2 => 30, _ => base };"), ["‹2› => 30", "hp · 2 => ‹30›"]);
}

#[test]
fn a_wrapped_tuple_field_is_named_with_its_owner() {
    let sandbox = Sandbox::new(&[("src/lib.rs", "fn f() { self.0 = tune!(0.75); }")]);
    assert_eq!(sandbox.open().entries().next().unwrap().name(), "self.0");
}

#[test]
fn a_call_that_only_has_to_do_with_colours_is_none() {
    let is_colour = |call: &str| entries(&format!("{call}(0.5, 0.2, 0.9);"))[0].row().is_some();
    for call in ["color_ramp", "ColorCurve::new", "Color::mix", "tint_between"] {
        assert!(!is_colour(call), "{call}");
    }
    for call in ["Color::new", "set_colour", "color_u8", "Color32::from_rgb", "Srgba::new", "hsl"] {
        assert!(is_colour(call), "{call}");
    }
}

#[test]
fn the_control_of_an_integer_divisor_stops_short_of_zero() {
    let code = "#[tunable] fn f() {
        let period = 5; let other = 5; let a = frame / 6; let b = frame % (rate * 7); let c = frame / rate * 8;
        d /= 2; let e = all.step_by(3); let g = frame / -4; let h = x / 2.0; let i = tick % self.clock.period;
    }
    fn g() { let j = frame / tune!(6); let k = frame / tune!(6, range = 2..=9); let l = frame % config::BEAT; }";
    let constants = "#[tunable] const BEAT: u32 = 4; #[tunable] const LIVES: u32 = 3;";
    let sandbox = Sandbox::new(&[("src/config.rs", constants), ("src/lib.rs", code)]);
    let limits = |entry: Entry| {
        let value = serde_json::to_value(Value::new(&entry)).unwrap();
        let [min, max] = ["min", "max"].map(|limit| value[limit].as_str().unwrap_or_default());
        format!("{} {min}..{max}", entry.name())
    };
    assert_eq!(
        sandbox.open().entries().map(limits).collect::<Vec<_>>().join(", "),
        "BEAT 1.., LIVES .., period 1.., other .., a 1.., b 1.., c .., d /= 1.., e 1.., g ..-1, h .., j 1.., k 2..9"
    );
}

#[test]
fn a_literal_that_a_save_adds_is_listed_unless_the_build_would_pass_it_over() {
    let text = "const TABLE: [u8; 2] = [5, 6];\nfn f() { let speed = 4.0; }";
    let sandbox = Sandbox::new(&[("src/lib.rs", "fn f() { let speed = 4.0; }"), ("src/other.rs", "")]);
    sandbox.list_as_auto(&["src/lib.rs"]);
    sandbox.write("src/lib.rs", text);
    cover(&sandbox, "src/lib.rs", |site| &*site.name == "TABLE");
    let added = "let lift = 2.0; assert!(lift < 9.0); unsafe { poke(3) } }";
    sandbox.write("src/lib.rs", &text.replace("[5, 6]", "[5, 6, 7]").replace('}', added));
    sandbox.write("src/other.rs", "fn g() { let unbuilt = 3; }");
    assert_eq!(sandbox.open().entries().map(|entry| entry.full_name()).collect::<Vec<_>>(), ["speed", "lift"]);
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
    assert_eq!(names("turn += 5; turn -= 5; for _ in 2..n {}"), ["turn +=", "turn -=", "for _ in ?..n"]);
    assert_eq!(names("let span: Range<i32> = 66..69;"), ["span · ?.._", "span · _..?"]);
    assert_eq!(names("wait(5); wait(6);"), ["wait (1 of 2)", "wait (2 of 2)"]);
}

#[test]
fn twins_take_what_differs_around_them() {
    assert_eq!(names("if x < w / 2.0 || y + w / 2.0 >= top {}"), ["if x < w / ?", "y + w / ? >= top"]);
    assert_eq!(names("let x = a * w / 2.0 + w / 3.0;"), ["x · a * w / ? + w / _", "x · a * w / _ + w / ?"]);
    assert_eq!(names(r#"tab("Map").width(8); tab("Bag").width(9);"#), [r#"width · "Map""#, r#"width · "Bag""#]);
    assert_eq!(names("// Left.\nwait(5);\n// Right.\nwait(5);"), ["wait · Left", "wait · Right"]);
    assert_eq!(
        names(r#"add([(Text("Map"), Font { size: 8 }), (Text("Bag"), Font { size: 8 })]);"#),
        [r#"size · "Map""#, r#"size · "Bag""#]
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
    assert_eq!(names("let mut i = 0; Sound { volume: 1.0 }; rows[2].go();"), ["(i)", "volume", "(rows[?].go())"]);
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
    assert_eq!(bounds, (Some("0".into()), Some("1".into())));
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
