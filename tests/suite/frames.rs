//! `frame()` holds edits back until the start of a tick.

use tune_tests::{GAME, Project, eventually, steadily};

#[test]
fn edits_from_anywhere_land_at_the_next_frame_and_are_reported_once() {
    let project = Project::showing(
        r#"let mut report = String::new();
    if input != "within" {
        let changes = tune_runtime::frame();
        report = format!(" any={} x={} y={}", changes.any(), changes.changed("x"), changes.changed("y"));
    }
    let x = tune!(1.0);
    let y = tune!(1.0);
    format!("{x} {y}{report}")"#,
    );
    let mut game = project.start();
    assert_eq!(game.first, "1 1 any=false x=false y=false");

    game.set("x", "2");
    assert_eq!(game.ask("within"), "1 1");
    assert_eq!(game.show(), "2 1 any=true x=true y=false");
    assert_eq!(game.show(), "2 1 any=false x=false y=false");

    project.edit("y = tune!(1.0)", "y = tune!(3.5)");
    project.tune(&["set", "x", "4.5"]).exits(0);
    eventually(|| [game.value("x")["value"].clone(), game.value("y")["value"].clone()], ["4.5", "3.5"]);
    steadily(|| game.ask("within"), "2 1");
    assert_eq!(game.show(), "4.5 3.5 any=true x=true y=true");

    project.tune(&["apply"]).exits(0);
    steadily(|| game.show(), "4.5 3.5 any=false x=false y=false");
}

#[test]
fn a_site_first_read_within_a_tick_agrees_with_the_rest_of_its_batch() {
    let project = Project::showing(
        r#"if input != "within" { tune_runtime::frame(); }
    let x = tune!(1);
    if input.is_empty() { return x.to_string(); }
    let y = tune!(1);
    format!("{x} {y}")"#,
    );
    let mut game = project.start();
    game.api().set(&[("x", "2"), ("y", "2")]).expect(200);
    assert_eq!(game.ask("within"), "1 1");
    assert_eq!(game.ask("frame"), "2 2");
}

#[test]
fn a_busy_loop_never_sees_half_of_a_batch_or_half_of_a_save() {
    let project = Project::showing(
        r#"let goal = input.parse().unwrap_or(0);
    let mut torn = 0;
    loop {
        tune_runtime::frame();
        let x = tune!(0);
        std::thread::yield_now();
        let y = tune!(0);
        torn += u32::from(x != y);
        if goal == x { return format!("{torn} torn"); }
    }"#,
    );
    let original = project.source();
    let mut game = project.start();
    let api = game.api();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for round in 1..=40 {
                let value = round.to_string();
                api.set(&[("x", &value), ("y", &value)]).expect(200);
            }
            for round in 41..=50 {
                project.write(GAME, original.replace("tune!(0)", &format!("tune!({round})")));
                eventually(|| api.value("y")["value"].clone(), round.to_string());
            }
        });
        assert_eq!(game.ask("50"), "0 torn");
    });
}
