//! Bare literals that move to another file between two `--auto` builds.

use std::fs;

use tune_host::project::State;

use crate::sandbox::Sandbox;

const JUMP: &str = "pub fn jump() -> f32 {\n    let speed = 4.0;\n    speed\n}\n";
const REST: &str = "pub fn rest() {}\n";

/// Tunes the 4.0 of `src/a.rs`, makes each save, and applies. An empty text deletes its file.
fn check(files: &[(&str, &str)], built: &[&str], saves: &[(&str, &str)], written: Option<&str>) {
    for is_running in [false, true] {
        let sandbox = Sandbox::new(files);
        sandbox.list_as_auto(built);
        let mut running = sandbox.open();
        let tuned = running.entries().find(|entry| &*entry.target.file == "src/a.rs" && entry.value == "4.0");
        running.set(&[(tuned.unwrap().id, "5.5".to_owned())], None).unwrap();
        for &(name, text) in saves {
            if text.is_empty() {
                fs::remove_file(sandbox.path(name)).unwrap();
            } else {
                sandbox.write(name, text);
            }
            if is_running {
                running.rescan();
                running.settle().unwrap();
            }
        }
        let applied = sandbox.apply();
        let changed: Vec<&str> = applied.written.iter().map(|(entry, _)| &*entry.target.file).collect();
        assert_eq!(changed, written.as_slice(), "{saves:?}, running: {is_running}");
        assert_eq!(applied.conflicts.len(), usize::from(written.is_none()));
        assert!(written.is_none_or(|name| sandbox.read(name).contains("= 5.5;")));
    }
}

#[test]
fn a_function_is_followed_to_a_new_file_or_one_that_had_no_values() {
    let files = [("src/a.rs", &*format!("{JUMP}{REST}")), ("src/old.rs", "pub fn idle() {}\n")];
    for home in ["src/new.rs", "src/old.rs"] {
        check(&files, &["src/a.rs"], &[("src/a.rs", REST), (home, JUMP)], Some(home));
        check(&files, &["src/a.rs"], &[(home, JUMP), ("src/a.rs", REST)], Some(home));
    }
}

#[test]
fn a_renamed_file_is_followed_even_if_another_has_the_same_constant() {
    let (own, other) = ("const SPEED: f32 = 4.0;\nfn orc() {}\n", "const SPEED: f32 = 4.0;\nfn elf() {}\n");
    let (files, built) = ([("src/a.rs", own), ("src/b.rs", other)], ["src/a.rs", "src/b.rs"]);
    let saves = [("src/a.rs", ""), ("src/b.rs", ""), ("src/foes/b.rs", other), ("src/foes/a.rs", own)];
    check(&files, &built, &saves, Some("src/foes/a.rs"));
    check(&files, &built, &saves[..3], None);
    check(&[("src/a.rs", JUMP)], &built[..1], &[("src/a.rs", ""), ("src/a/mod.rs", JUMP)], Some("src/a/mod.rs"));
}

#[test]
fn a_copy_outside_the_build_does_not_take_the_edit() {
    let files = [("src/a.rs", JUMP), ("examples/old.rs", JUMP)];
    check(&files, &["src/a.rs"], &[("src/a.rs", REST)], None);
    check(&files, &["src/a.rs"], &[("src/a.rs", "")], None);
}

#[test]
fn files_outside_the_build_are_not_scanned_to_list_edits_that_are_in_place() {
    let sandbox = Sandbox::new(&[("src/a.rs", JUMP), ("examples/old.rs", REST)]);
    sandbox.list_as_auto(&["src/a.rs"]);
    sandbox.set("speed", "5.5");
    let scanned = || sandbox.open().files().filter(|file| file.is_scanned()).count();
    assert_eq!((scanned(), sandbox.pending()), (1, vec!["speed=5.5".to_owned()]));

    sandbox.write("src/a.rs", REST);
    sandbox.write("examples/old.rs", JUMP);
    assert_eq!(scanned(), 2);
    let [moved] = &sandbox.open().pending()[..] else { panic!("one edit is pending") };
    assert_eq!((&*moved.target.file, &moved.state), ("examples/old.rs", &State::Edited));
}
