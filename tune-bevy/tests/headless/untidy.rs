//! Set-up that does more than spawn, under `--auto`.

use crate::play::{Play, project};

#[test]
fn an_edit_damages_nothing() {
    let project = project(include_str!("../games/village.rs"), false, "");
    let mut play = Play::start(&project, &["run", "--auto"]);
    later_systems_follow(&mut play);
    a_system_finds_its_resources_as_they_were(&mut play);
    a_count_that_observers_keep_stays_right(&mut play);
    what_chance_and_play_have_done_stays(&mut play);
    a_run_that_fails_takes_nothing_away(&mut play);
    a_state_that_has_ended_stays_out_of_the_way(&mut play);
}

/// Spawns the scene afresh, and gives what came, went or changed without being replaced.
fn afresh(play: &mut Play) -> String {
    play.order("afresh", None);
    let changes = play.changes("rest");
    assert!(changes.contains("!mayor"), "{changes}");
    changes.split(", ").filter(|change| !change.starts_with('!')).collect::<Vec<_>>().join(", ")
}

fn later_systems_follow(play: &mut Play) {
    // Neither the barn's system nor the wool's reads a value. The new sheep is fed once.
    play.edit("app:20.0", "21", "barn 21");
    play.edit("SHEEP", "2", "+sheep2 13 wool");
    // This one also writes to the resource that it builds on.
    play.edit("app:30", "31", "stall 31");
}

fn a_system_finds_its_resources_as_they_were(play: &mut Play) {
    play.edit("GEESE", "3", "gaggle goose1/goose2/goose3, +goose3 90");
    play.edit("POND", "20", "goose1 60, goose2 120, goose3 180");
    play.edit("GEESE", "1", "-goose2, -goose3, gaggle goose1");
}

fn a_count_that_observers_keep_stays_right(play: &mut Play) {
    play.frame("hen1", "-hen1, hens 1");
    play.edit("HEN_SIZE", "28", "hen2 28");
    play.edit("HENS", "4", "+hen3 28, +hen4 28, hens 3");
    play.edit("HENS", "2", "-hen3, -hen4, hens 1");
    play.edit("HEN_SIZE", "-1", "");
    play.edit("HEN_SIZE", "29", "hen2 29");
}

fn what_chance_and_play_have_done_stays(play: &mut Play) {
    for size in ["23", "22"] {
        play.edit(
            "CARD_SIZE",
            size,
            &format!("card1 {size} Spades 1 1, card2 {size} Spades 2 1, card3 {size} Hearts 3 0"),
        );
    }
    play.frame("curse", "mayor 26");
    play.edit("CHARM", "26", "");
    play.edit("LONGEST_NAP", "25", "cat 1.0..25.0");
}

fn a_run_that_fails_takes_nothing_away(play: &mut Play) {
    play.edit("WELL_DEPTH", "22", "");
    play.game.message("well in Startup: It found its work done");
    // Another run would not make the gate.
    play.edit("FENCE_LENGTH", "9", "");
    play.edit("TOWER_HEIGHT", "-1", "");
    play.frame("ring", "rings 1");
    // The guest goes on to the new mayor.
    play.frame("visit", "+guest mayor");
    assert_eq!(afresh(play), "+hen1 29, hens 2");
    play.edit("TOWER_HEIGHT", "3", "tower 3");
    play.frame("ring", "rings 2");
}

fn a_state_that_has_ended_stays_out_of_the_way(play: &mut Play) {
    // No system runs as the menu closes.
    play.frame("open", "+button1");
    play.frame("close", "-button1");
    play.edit("BUTTONS", "2", "");
    play.frame("tree", "-tree");
    assert_eq!(afresh(play), "+tree");

    play.frame("summer", "-blossom, weather 5 7");
    play.edit("spring:5.0", "8", "");
    assert_eq!(afresh(play), "");
    play.edit("summer:5.0", "9", "weather 9 7");
}
