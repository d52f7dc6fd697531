//! One case for each rule of site identity. `«»` marks the tuned literal, before and after.

use tune_host::project::{Selection, State};
use tune_source::{Alignment, Document};

use crate::sandbox::Sandbox;

fn unmark(text: &str, literal: Option<&str>) -> String {
    let Some((before, rest)) = text.split_once('«') else { return text.to_owned() };
    let (old, after) = rest.split_once('»').unwrap();
    format!("{before}{}{after}", literal.unwrap_or(old))
}

/// Tunes the marked literal of `src/a.rs` to 7.5.
fn tuned(before: &str, others: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(others);
    sandbox.write("src/a.rs", &unmark(before, None));
    let mut project = sandbox.open();
    let is_marked = |place: tune_host::project::Place| {
        &*place.file.name == "src/a.rs" && Some(place.site().span.start) == before.find('«')
    };
    let entry = project.entries().find(|entry| is_marked(entry.place.clone().unwrap())).unwrap();
    project.set(&[(entry.id, "7.5".to_owned())], None).unwrap();
    sandbox
}

#[track_caller]
fn follows(before: &str, after: &str) {
    let sandbox = tuned(before, &[]);
    sandbox.write("src/a.rs", &unmark(after, None));
    assert_eq!(sandbox.apply().conflicts.len(), 0);
    assert_eq!(sandbox.read("src/a.rs"), unmark(after, Some("7.5")));
}

/// With a mark in `after`, `--force` must write there. Without one it must write nothing.
#[track_caller]
fn refuses(before: &str, after: &str) {
    let sandbox = tuned(before, &[]);
    sandbox.write("src/a.rs", &unmark(after, None));
    let conflicts = sandbox.apply().conflicts;
    assert!(
        matches!(&conflicts[..], [only] if matches!(&only.state, State::Conflict(conflict) if conflict.tuned == "7.5"))
    );
    assert_eq!(sandbox.read("src/a.rs"), unmark(after, None));
    sandbox.open().apply(&Selection { force: true, ..Selection::default() }).unwrap();
    assert_eq!(sandbox.read("src/a.rs"), unmark(after, Some("7.5")));
}

#[test]
fn neighbours_may_change() {
    follows("fn f() { let y = tune!(«1.0»); }", "fn f() { let mut y: f32 = tune!(«1.0»); }");
    follows("fn f() { a(Foo { x: tune!(«1.0») }); }", "fn f() { a(Foo { w: tune!(1.0), x: tune!(«1.0»), y: 2 }); }");
    follows("fn f() { v += tune!(«1.0»); }", "fn f(dt: f32) { if on { v += tune!(«1.0», range = 0.0..=9.0); } }");
    follows(
        r#"fn f() { [Foe { name: "orc", hp: tune!(«1.0») }, Foe { name: "elf", hp: tune!(1.0) }] }"#,
        r#"fn f() { [Foe { name: "imp", hp: tune!(1.0) }, Foe { name: "elf", hp: tune!(1.0) }, Foe { name: "orc", hp: tune!(«1.0») }] }"#,
    );
    follows(
        "fn f() { match n { 1 => tune!(1.0), 2 => tune!(«1.0») } }",
        "fn f() { match n { 2 => { tune!(«1.0») } 1 => tune!(1.0), } }",
    );
}

#[test]
fn another_argument_may_be_replaced() {
    for statement in [
        "draw(@, RED);",
        "draw(RED, @);",
        "draw(x, y, @, 1.0, RED);",
        "draw(size * @, RED);",
        "let glow = @ + brightness(RED);",
        "let dot = Dot::new(@, RED);",
        "canvas.at(x).circle(@, RED).show();",
        "spawn((Radius(@), Ink(RED)));",
        "spawn(Dot { radius: @, ink: RED });",
        "if lit { draw(@, RED) } else { draw(3.0, BLUE) }",
        "draw(3.0, BLUE); draw(@, RED); draw(4.0, BLUE);",
    ] {
        let before = format!("fn f() {{ a(); {} b(); }}", statement.replace('@', "tune!(«1.0»)"));
        for other in ["GOLD", "palette::GOLD", "rgb(0.9, 0.8, 0.1)", "\"gold\""] {
            follows(&before, &before.replace("RED", other));
        }
    }
    refuses("fn f() { draw(tune!(«1.0»), RED); }", "fn f() { fill(tune!(«1.0»), GOLD); }");
    refuses("fn f() { draw(tune!(«1.0»), RED); draw(tune!(1.0), BLUE); }", "fn f() { draw(tune!(1.0), GOLD); }");
}

#[test]
fn the_renamed_twin_of_a_deleted_item_does_not_take_the_edit() {
    for item in [
        "fn NAME(p: &mut P) {\nlet speed = @;\np.go(speed);\n}\n",
        "fn NAME() -> f32 { @ }\n",
        "#[tunable] const NAME: f32 = 1.0 * @;\n",
        "struct NAME;\nimpl NAME {\nfn speed() -> f32 {\n@\n}\n}\n",
    ] {
        let named = |name: &str, value: &str| item.replace("NAME", name).replace('@', value);
        let (own, other) = (named("walk", "tune!(«1.0»)"), named("swim", "tune!(1.0)"));
        let renamed = named("dive", "tune!(1.0)");
        // The twin's old name may live on, and callers may come first.
        for (above, below) in [("", ""), ("", "fn g() { fish.swim(); }"), ("fn main() { go(USED); }\n", "")] {
            let file = |used: &str, items: &[&str]| format!("{}{}{below}", above.replace("USED", used), items.concat());
            for before in [file("walk", &[&own, &other]), file("walk", &[&other, &own])] {
                let (sandbox, after) = (tuned(&before, &[]), file("dive", &[&renamed]));
                sandbox.write("src/a.rs", &after);
                assert_eq!(sandbox.apply().conflicts.len(), 1, "{before}");
                assert_eq!(sandbox.read("src/a.rs"), after);
            }
        }
    }
    // These two only start alike, so the rest tells which one was renamed.
    let item = |name: &str, value: &str, last: &str| {
        format!("fn {name}() {{\nlet speed = tune!({value});\ngo(speed);\n{last}();\n}}\n")
    };
    follows(&(item("walk", "1.0", "rest") + &item("swim", "«1.0»", "gasp")), &item("dive", "«1.0»", "gasp"));
    refuses(&(item("walk", "«1.0»", "rest") + &item("swim", "1.0", "gasp")), &item("dive", "1.0", "gasp"));
}

#[test]
fn a_pasted_look_alike_does_not_take_the_edit() {
    let (red, green) =
        (r#".with(Lamp { power: tune!(«1.0»), tint: "red" })"#, r#".with(Lamp { power: tune!(1.0), tint: "green" })"#);
    let pairs = [
        (format!("room(){red}"), format!("room(){green}{red}")),
        (
            "if n == 1 { tune!(«2.0») } else { 3.0 }".into(),
            "if n == 0 { tune!(2.0) } else if n == 1 { tune!(«2.0») } else { 3.0 }".into(),
        ),
        ("(Mass(tune!(«1.0»)), Drag(tune!(1.0)))".into(), "(Drag(tune!(1.0)), Mass(tune!(«1.0»)))".into()),
        (
            "mix(a * tune!(«1.0»), b * tune!(1.0))".into(),
            "mix(c * tune!(1.0), a * tune!(«1.0»), b * tune!(1.0))".into(),
        ),
        (
            "#[cfg(unix)] let v = tune!(«1.0»); #[cfg(windows)] let v = tune!(1.0);".into(),
            "#[cfg(windows)] let v = tune!(1.0); #[cfg(unix)] let v = tune!(«1.0»);".into(),
        ),
    ];
    for (before, after) in pairs {
        let (before, after) = (format!("fn f() {{ {before} }}"), format!("fn f() {{ {after} }}"));
        follows(&before, &after);

        // With no stored text, as for a teammate's preset, the edit may be refused but not misplaced.
        if !before.contains("cfg") {
            let sandbox = tuned(&before, &[]);
            std::fs::remove_dir_all(sandbox.path(".tune/texts")).unwrap();
            sandbox.write("src/a.rs", &unmark(&after, None));
            let is_written = !sandbox.apply().written.is_empty();
            assert_eq!(sandbox.read("src/a.rs"), unmark(&after, is_written.then_some("7.5")));
        }
    }
}

#[test]
fn a_pasted_node_does_not_take_the_edit_of_a_deleted_one() {
    let arm = |name: &str, hp: &str, speed: u32| format!("{name} => Stats {{\nhp: {hp},\nspeed: {speed},\n}},\n");
    let (orc, elf, troll) = (arm("Orc", "@", 2), arm("Elf", "4.0", 3), arm("Troll", "@", 9));
    let pairs = [
        (format!("match foe {{\n{orc}{elf}}}"), format!("match foe {{\n{elf}{troll}}}")),
        (format!("match foe {{\n{orc}{elf}}}"), format!("match foe {{\n{troll}{elf}}}")),
        ("spawn((\nPlayer,\nDepth(@),\n));\na();".into(), "a();\nspawn((\nCamera,\nDepth(@),\n));".into()),
        ("if left {\nv.x = @;\n}\na();".into(), "a();\nif dash && ready() {\nplay(it);\nv.x = @;\n}".into()),
        ("let ball = Body {\nmass: @,\n};\ng(ball);".into(), "let wall = Body {\nmass: @,\nfixed,\n};".into()),
        ("a(A { x,\nmass: @,\n});\nb(B { y });".into(), "a(A { x });\nb(B { y,\nmass: @,\n});".into()),
        ("x.scale(@);\na();".into(), "a();\nx.child.scale(@);".into()),
        ("rect(\n@,\n5.0,\n9.0,\n)".into(), "rect(\n9.0,\n4.0,\n@,\n)".into()),
    ];
    for (before, after) in pairs {
        let function = |body: &str| format!("fn f() {{\n{}\n}}", body.replace('@', "tune!(«1.0»)"));
        refuses(&function(&before), &function(&after));
    }
}

#[test]
fn attributes_tell_twins_apart_but_may_change() {
    let (own, other) = ("tune!(«1.0»)", "tune!(1.0)");
    for (around, twin) in [("@", "fn f() { v = @; }"), ("fn f() { @ }", "add(@);"), ("fn f() { [@] }", "Lamp(@),")] {
        let code = |attribute: &str, value: &str| format!("{attribute}\n{}\n", twin.replace('@', value));
        let file = |parts: &[&str]| around.replace('@', &parts.concat());
        let (server, client) = (code("#[on::server]", own), code("#[on::client]", other));
        follows(&file(&[&server, &client]), &file(&[&client, &server]));
        follows(&file(&[&server]), &file(&[&client, &server]));
        follows(&file(&[&server, &client]), &file(&[&code("#[on::client]", "tune!(2.0)"), &server]));
        follows(&file(&[&code("", own)]), &file(&[&code("#[allow(unused)]", own)]));
    }
}

#[test]
fn a_block_that_comes_or_goes_does_not_mix_up_the_branches_in_it() {
    let branch =
        |test: &str, links: &str| format!("if {test} {{\nadd(node, inputs(jump, held)\n{links}\n.collect());\n}}\n");
    let (own, other) = (".take(tune!(«1.0»))", ".take(tune!(1.0))");
    let walk = |links: &str, fall: &str| {
        let jumps = [branch("up", ".skip(tune!(3.0)).rev().cycle()"), branch("right", links)].concat();
        format!("for node in nodes {{\nif on_ground {{\n{jumps}}}\n{}}}", branch("falls", fall))
    };
    let plain = |body: String| format!("fn f() {{\n{body}\n}}");
    let wrapped = |body: String| plain(format!("if ready {{\n{body}\n}}"));
    let deleted = ".skip(tune!(4.0))";
    for fall in [other, ".rev()\n.take(tune!(1.0))"] {
        for (before, after) in [
            (plain(walk(own, other)), wrapped(walk(deleted, fall))),
            (wrapped(walk(other, own)), plain(walk(fall, deleted))),
        ] {
            let sandbox = tuned(&before, &[]);
            sandbox.write("src/a.rs", &after);
            assert_eq!(sandbox.apply().conflicts.len(), 1, "{after}");
            assert_eq!(sandbox.read("src/a.rs"), after);
        }
        follows(&plain(walk(own, other)), &wrapped(walk(own, fall)));
    }
}

#[test]
fn a_changed_look_alike_does_not_take_the_edit_of_a_changed_original() {
    let rock = |way: &str, speed: &str, turn: &str| {
        format!("add(Rock {{\nway: at({way}),\nspeed: any({speed}),\nturn: any({turn}),\nsize: @,\n}});\n")
    };
    let (rising, falling) = ("tune!(2.0), tune!(3.0)", "tune!(3.0), tune!(2.0)");
    let own = "if age == @ { play(walk); }";
    let pairs = [
        (
            rock("x, y", rising, "a, b") + &rock("y, x", rising, "a, b"),
            rock("x, y", rising, "a") + &rock("y, x", falling, "a, b"),
        ),
        (own.to_owned(), format!("if other {{ play(walk); }} else {own}\nif age == @ {{ play(run); }}")),
    ];
    for (before, after) in pairs {
        let function =
            |body: &str| format!("fn f() {{\n{}\n}}", body.replacen('@', "tune!(«1.0»)", 1).replace('@', "tune!(1.0)"));
        let sandbox = tuned(&function(&before), &[]);
        sandbox.write("src/a.rs", &unmark(&function(&after), None));
        let is_written = !sandbox.apply().written.is_empty();
        assert_eq!(sandbox.read("src/a.rs"), unmark(&function(&after), is_written.then_some("7.5")));
    }
}

#[test]
fn a_program_does_not_read_the_value_of_a_branch_that_replaced_its_own() {
    let scan = |key: &str, speed: &str| {
        let text = format!("fn f() {{ if pressed({key}) {{ v = tune!({speed}); }} }}");
        Document::rust(text).unwrap()
    };
    let read = |new: Document| Alignment::new(&scan("Left", "1.0"), &new).for_program(|_| true);
    assert_eq!(read(scan("Left", "9.0")), [Some(0)]);
    assert_eq!(read(scan("Dash", "9.0")), [None]);
}

#[test]
fn a_conflict_tells_whether_the_source_is_broken() {
    for (saved, is_broken) in [("fn f() { let y = tune!(1.0e); }", true), ("fn f() {}", false)] {
        let sandbox = tuned("fn f() { let y = tune!(«1.0»); }", &[]);
        sandbox.write("src/a.rs", saved);
        assert_eq!(sandbox.open().pending()[0].state.conflict().unwrap().is_source_broken, is_broken, "{saved}");
    }
}

#[test]
fn a_rename_is_followed() {
    let constant = "#[tunable] const PULL: f32 = «1.0»; #[tunable] const DRAG: f32 = 1.0; fn f() { v += PULL.get(); }";
    follows(constant, &constant.replace("PULL", "GRAVITY"));
    follows(constant, &constant.replace("PULL", "GRAVITY").replace("DRAG", "AIR"));
    let uses = "const PULL: f32 = 9.8; fn f() { let y = PULL * tune!(«1.0»); g(y); }";
    follows(uses, &uses.replace("PULL", "GRAVITY"));
    follows(uses, &uses.replace('y', "height"));
}

#[test]
fn twins_are_told_apart_by_order_value_or_neighbours() {
    follows("fn f() { v += tune!(1.0); v += tune!(«1.0»); }", "fn f() { v += tune!(1.0); a(); v += tune!(«1.0»); }");
    follows(
        "fn f() { v += tune!(1.0); v += tune!(«1.0»); }",
        "fn f() { a(); v += tune!(1.0); v += tune!(«1.0»); b(); }",
    );
    follows("fn f() { add(tune!(«1.0»)); add(tune!(2.0)); }", "fn f() { add(tune!(2.0)); add(tune!(«1.0»)); }");
    follows("fn f() { [tune!(0.0), tune!(«0.0»), tune!(0.0)] }", "fn f() { [tune!(5.0), tune!(«0.0»), tune!(0.0)] }");
    follows("fn f() { a(); v += tune!(«1.0»); b(); }", "fn f() { a(); v += tune!(«1.0»); b(); v += tune!(1.0); }");
}

#[test]
fn twins_that_cannot_be_told_apart_are_refused() {
    refuses("fn f() { v += tune!(«1.0»); }", "fn f() { v += tune!(1.0); v += tune!(1.0); }");
    refuses("fn f() { v += tune!(«1.0»); v += tune!(1.0); }", "fn f() { v += tune!(1.0); }");
    refuses("fn f() { [tune!(1.0), tune!(«1.0»), tune!(2.0)] }", "fn f() { [tune!(2.0), tune!(1.0), tune!(«1.0»)] }");
}

#[test]
fn twins_that_differ_only_in_their_options_do_not_trade_edits() {
    refuses(
        "fn f() { v += tune!(«1.0», step = 0.5); v += tune!(1.0); }",
        "fn f() { v += tune!(«1.0»); v += tune!(1.0, step = 0.5); }",
    );
    follows(
        "fn f() { v += tune!(«1.0»); v += tune!(1.0); }",
        "fn f() { v += tune!(«1.0», step = 0.5); v += tune!(1.0); }",
    );
}

#[test]
fn twins_that_differ_only_in_what_may_be_edited_freely_do_not_trade_edits() {
    for (own, twin) in [
        // The compiler refuses these options.
        ("let _ = tune!(@, range = 9.0..=1.0);", "let _ = tune!(1.0, step = 0.0);"),
        ("v += tune!(@, stpe = 0.5);", "v += tune!(1.0);"),
        ("draw(tune!(@), tune!(2.0, step = 0.5));", "draw(tune!(1.0), tune!(2.0));"),
        ("draw(tune!(@), tune!(2.0), 2.0);", "draw(tune!(1.0), 2.0, tune!(2.0));"),
        ("let v: f32 = tune!(@);", "let v: f64 = tune!(1.0);"),
        ("let mut v = tune!(@);", "let v = tune!(1.0);"),
    ] {
        let (tuned, plain) = (own.replace('@', "«1.0»"), own.replace('@', "1.0"));
        let marked_twin = twin.replacen("tune!(1.0", "tune!(«1.0»", 1);
        let body = |statements: String| format!("fn f() {{ {statements} }}");
        refuses(&body(format!("{tuned} {twin}")), &body(format!("{marked_twin} {plain}")));
        refuses(&body(format!("{tuned} rest();")), &body(format!("{marked_twin} rest(); if on {{ {plain} }}")));
        let retyped = own.replace('@', "3.0");
        refuses(&body(format!("{tuned} rest();")), &body(format!("{retyped} {marked_twin} rest();")));
        follows(&body(format!("{tuned} {plain}")), &body(format!("{marked_twin} {plain}")));
    }
}

#[test]
fn a_twin_with_new_options_in_another_place_does_not_take_the_edit_of_a_retyped_one() {
    refuses(
        "fn f() { v += tune!(1.0); v += tune!(«1.0», step = 0.5); rest(); }",
        "fn f() { v += tune!(1.0); v += tune!(3.0, step = 0.2); rest(); v += tune!(«1.0», log); }",
    );
}

#[test]
fn a_copy_with_other_options_does_not_take_the_edit_of_a_field_that_moved() {
    let field = |name: &str, red: &str, options: &str| format!("{name}: tune!(Rgb({red}, 0.2, 0.3), {options}),\n");
    let options = r#"color, group = "Colours""#;
    let [sky, sun, hills, grass] = [("sky", "0.4"), ("sun", "0.5"), ("hills", "0.6"), ("grass", "0.7")]
        .map(|(name, red)| field(name, red, options));
    let sea = field("sea", "«0.1»", options);
    for other in [r#"color, group_2 = "Colours""#, r#"color, group = "group_2""#] {
        let copy = field("sea", "0.1", other);
        // Swapped, swapped past a field that was renamed, and moved.
        let peaks = hills.replace("hills", "peaks");
        let orders = [[&sky, &sea, &hills, &sun], [&sky, &sea, &peaks, &sun], [&sky, &sea, &sun, &hills]];
        for (order, gap) in orders.iter().flat_map(|order| (0..=5).map(move |gap| (order, gap))) {
            let mut fields: Vec<&str> = order.iter().map(|field| field.as_str()).chain([&*grass]).collect();
            fields.insert(gap, &copy);
            let sandbox = tuned(&format!("fn f() {{ Self {{\n{sky}{sun}{hills}{sea}{grass}}} }}"), &[]);
            let after = format!("fn f() {{ Self {{\n{}}} }}", fields.concat());
            sandbox.write("src/a.rs", &unmark(&after, None));
            let is_refused = sandbox.apply().conflicts.len() == 1;
            assert_eq!(sandbox.read("src/a.rs"), unmark(&after, (!is_refused).then_some("7.5")));
        }
    }
}

#[test]
fn a_changed_statement_needs_force() {
    refuses("fn f() { let y = tune!(«1.0»); }", "fn f() { let y = tune!(«1.0») * 2.0; }");
    refuses("fn f() { a(); let y = tune!(«1.0»); b(y); }", "fn f() { a(); let height = tune!(«1.0»); b(y); }");
    refuses("fn f() { let y = tune!(«1.0»); }", "fn f() { let y = tune!(«6.0»); }");
    refuses("fn f() { let y = tune!(«1.0»); }", "fn f() { let y = «1.0»; }");
}

#[test]
fn a_look_alike_elsewhere_is_not_the_site() {
    refuses(
        "mod one { fn f() { a(); v.x = tune!(«1.0»); } }",
        "mod one { fn f() { a(); } } mod two { fn f() { a(); v.x = tune!(«1.0»); } }",
    );
    refuses("fn a() -> f32 { tune!(«1.0») } fn b() -> f32 { tune!(1.0) }", "fn b() -> f32 { tune!(1.0) }");
    refuses("fn f() { let a = V { x: tune!(«1.0») }; c(a); }", "fn f() { let b = V { x: tune!(«1.0») }; d(); }");
    refuses(
        "#[cfg(unix)] fn a() { v = tune!(«1.0»); } #[cfg(windows)] fn a() { v = tune!(1.0); }",
        "#[cfg(windows)] fn a() { v = tune!(1.0); }",
    );
}

#[test]
fn renamed_and_moved_items_are_followed() {
    follows("fn jump(p: &mut P) { p.vy = tune!(«1.0»); }", "fn leap(p: &mut P) { p.vy = tune!(«1.0»); }");
    follows("fn speed() -> f32 { tune!(«1.0») }", "mod physics { fn speed() -> f32 { tune!(«1.0») } }");
    follows(
        "#[tunable] const G: f32 = «1.0»;",
        "mod m { /// Pull.\n#[tunable(step = 0.5)] pub const G: f64 = «1.0»; }",
    );
}

#[test]
fn a_moved_file_is_followed_unless_it_had_a_copy() {
    let text = "fn jump(p: &mut P) { p.vy = tune!(«1.0»); }";
    let moved = tuned(text, &[]);
    std::fs::rename(moved.path("src/a.rs"), moved.path("src/b.rs")).unwrap();
    moved.apply();
    assert_eq!(moved.read("src/b.rs"), unmark(text, Some("7.5")));

    let deleted = tuned(text, &[("src/b.rs", &unmark(text, None))]);
    std::fs::remove_file(deleted.path("src/a.rs")).unwrap();
    assert_eq!(deleted.apply().conflicts.len(), 1);
    assert_eq!(deleted.read("src/b.rs"), unmark(text, None));
}

#[test]
fn a_preset_finds_its_literals_however_many_conflicts_were_accepted() {
    let text = |pair: [&str; 2], each: &str| {
        let lets: String = (0..30).map(|index| format!("let x{index} = {each};\n")).collect();
        format!("fn f() {{ [tune!({}), tune!({})] }}\nfn g() {{\n{lets}}}", pair[0], pair[1])
    };
    let sandbox = Sandbox::new(&[("src/a.rs", &text(["1.0", "2.0"], "tune!(1.0)"))]);
    let mut project = sandbox.open();
    let ids: Vec<_> = project.entries().map(|entry| entry.id).collect();
    let values: Vec<_> = ids.iter().map(|&id| (id, "7.5".to_owned())).collect();
    project.set(&[&values[..1], &values[2..]].concat(), None).unwrap();
    project.save_preset("all").unwrap();
    // Only the record of this write says that the two elements did not change places.
    project.set(&[(ids[0], "2.0".to_owned()), (ids[1], "1.0".to_owned())], None).unwrap();
    project.apply(&Selection { ids: Some([ids[0], ids[1]].into()), ..Selection::default() }).unwrap();

    sandbox.write("src/a.rs", &text(["2.0", "1.0"], "tune!(1.0) * boost"));
    let mut project = sandbox.open();
    let conflicts: Vec<_> = project.pending().iter().map(|entry| entry.id).collect();
    assert_eq!(project.accept(&conflicts).unwrap(), 30);
    project.reset(None).unwrap();
    sandbox.open().load_preset("all").unwrap();
    sandbox.apply();
    assert_eq!(sandbox.read("src/a.rs"), text(["7.5", "1.0"], "tune!(7.5) * boost"));
}

#[test]
fn a_long_run_of_keywords_without_blocks_is_read_quickly() {
    let text = format!("fn f() {{ match n {{ _ {} => tune!(«1.0») }} }}", "if ".repeat(100_000));
    follows(&text, &format!("fn g() {{}} {text}"));
}

#[test]
fn a_half_typed_item_does_not_swallow_the_next() {
    let last = "#[inline]\npub fn g() {\n    let y = tune!(«1.0»);\n}\n";
    for broken in ["fn broken(", "fn broken()", "struct", "const A: f32 =", "use std::", "stray words", "impl Player"] {
        follows(last, &format!("{broken}\n{last}"));
    }
}

#[test]
fn unclosed_brackets_and_quotes_elsewhere_do_no_harm() {
    let last = "fn g() {\n    let y = tune!(«1.0»);\n}\n";
    for broken in ["    if x {\n", "    call(a,\n", "    }\n", "    let s = \"open;\n", "    let c = [1, 2);\n"] {
        follows(&format!("fn f() {{\n}}\n{last}"), &format!("fn f() {{\n{broken}}}\n{last}"));
    }
}

#[test]
fn equal_numbers_that_trade_their_suffixes_are_in_doubt() {
    let sandbox = tuned("fn f() { let (a, b) = (tune!(«1.0f32»), tune!(1.0)); }", &[]);
    sandbox.write("src/a.rs", "fn f() { let (a, b) = (tune!(1.0), tune!(1.0f32)); }");
    assert_eq!(sandbox.apply().conflicts.len(), 1);
}
