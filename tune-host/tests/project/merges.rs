//! Files in which git has left a conflict.

use tune_host::Project;
use tune_host::project::Selection;
use tune_host::store::Loaded;
use tune_source::Format;

use crate::sandbox::Sandbox;

/// Each sort of file. The branches disagree at `@`, and the value that is tuned is 4.
const FILES: [(&str, Format, &str); 10] = [
    ("src/a.rs", Format::Rust, "fn f() {\n    let speed = tune!(4);\n    let lives = tune!(@);\n}\n"),
    ("src/a.rs", Format::Rust, "fn f() {\n    let speed = tune!(4);\n    say(\"\n@ lives\n\");\n}\n"),
    ("src/a.rs", Format::Rust, "/*\n@ lives\n*/\nfn f() {\n    let speed = tune!(4);\n}\n"),
    ("a.json", Format::Data, "{\n  \"speed\": 4,\n  \"lives\": @\n}\n"),
    ("a.ron", Format::Data, "(\n  speed: 4,\n  lives: @,\n)\n"),
    ("a.toml", Format::Data, "speed = 4\nlives = @\n"),
    ("a.toml", Format::Data, "speed = 4\nstory = '''\n@ lives\n'''\n"),
    ("a.yaml", Format::Data, "speed: 4\nlives: @\n"),
    ("en.json", Format::Catalog, "{\n  \"speed\": \"4\",\n  \"lives\": \"@\"\n}\n"),
    ("en.ftl", Format::Catalog, "speed = 4\nlives = @\n"),
];

/// The commands that run into the conflict, and the one that gives up.
const CLASHES: [(&[&str], &[&str]); 4] = [
    (&["-c", "merge.conflictstyle=merge", "merge", "other"], &["merge", "--abort"]),
    (&["-c", "merge.conflictstyle=diff3", "rebase", "other"], &["rebase", "--abort"]),
    (&["-c", "merge.conflictstyle=zdiff3", "cherry-pick", "other"], &["cherry-pick", "--abort"]),
    (&["stash", "pop"], &["reset", "--hard"]),
];

fn with_file(name: &str, format: Format, text: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[(name, text)]);
    if format != Format::Rust {
        Loaded::enter(sandbox.open().workspace(), None, &[(name.to_owned(), format)]).unwrap();
    }
    sandbox
}

/// A repository in which this branch, the branch `other` and the stash each have another number at `@`.
fn diverged(name: &str, format: Format, text: &str) -> Sandbox {
    let sandbox = with_file(name, format, text);
    let save = |number: &str, words: &[&str]| {
        sandbox.write(name, &text.replace('@', number));
        assert!(sandbox.git(&["add", name]) && sandbox.git(words), "{words:?}");
    };
    assert!(sandbox.git(&["init", "-b", "other"]));
    save("1", &["commit", "-m", "base"]);
    assert!(sandbox.git(&["branch", "own"]));
    save("5", &["stash"]);
    save("2", &["commit", "-m", "it's \"theirs\" (fix: lives"]);
    assert!(sandbox.git(&["checkout", "own"]));
    save("3", &["commit", "-m", "ours"]);
    sandbox
}

fn notice(running: &mut Project) {
    running.rescan();
    running.settle().unwrap();
}

#[test]
fn a_file_with_markers_takes_no_edit_and_gets_it_back() {
    for (turn, (name, format, text)) in FILES.into_iter().flat_map(|file| [file; 2]).enumerate() {
        let is_unusual = turn % 2 == 1;
        let text = if is_unusual { text.replace('\n', "\r\n") } else { text.to_owned() };
        let sandbox = diverged(name, format, &text);
        if is_unusual {
            sandbox.write(".git/info/attributes", "* conflict-marker-size=32\n");
        }
        sandbox.set("speed", "9");
        let mut running = sandbox.open();
        let (listed, pending) = (running.entries().count(), sandbox.pending());
        for (clash, give_up) in CLASHES {
            assert!(!sandbox.git(clash));
            let marked = sandbox.read(name);
            notice(&mut running);
            let force = Selection { force: true, ..Selection::default() };
            assert_eq!(running.apply(&force).unwrap().written.len(), 0, "{marked}");
            assert!(running.entries().count() <= listed, "{marked}");

            let mut fresh = sandbox.open();
            assert_eq!(fresh.entries().count(), 1, "only the edit is listed of {marked}");
            let conflicts = fresh.apply(&force).unwrap().conflicts;
            let conflict = conflicts[0].state.conflict().unwrap();
            assert!(conflict.is_source_broken && conflict.reason.contains("merge conflict"), "{conflict:?}");
            assert_eq!(sandbox.read(name), marked);

            assert!(sandbox.git(give_up));
            notice(&mut running);
            assert_eq!(sandbox.pending(), pending, "after {marked}");
        }

        assert!(!sandbox.git(&["merge", "other"]));
        notice(&mut running);
        sandbox.write(name, &text.replace('@', "6"));
        notice(&mut running);
        assert_eq!(running.apply(&Selection::default()).unwrap().written.len(), 1);
        assert_eq!(sandbox.read(name), text.replace('@', "6").replace('4', "9"));
    }
}

#[test]
fn markers_count_without_git_and_when_some_are_gone() {
    let rust = |middle: &str| format!("fn f() {{\nlet a = tune!(1);\n{middle}\nlet a = tune!(2);\n}}\n");
    for (name, format, text, line) in [
        ("src/a.rs", Format::Rust, rust("======="), 3),
        ("src/a.rs", Format::Rust, rust(">>>>>>> theirs"), 3),
        ("src/a.rs", Format::Rust, format!("\u{feff}<<<<<<< ours\n{}", rust("")), 1),
        // Both of these are valid YAML.
        ("a.yaml", Format::Data, "<<<<<<< ours\n- 1\n=======\n- 2\n>>>>>>> theirs\n".to_owned(), 1),
        ("a.yaml", Format::Data, "[\n<<<<<<< ours\n  1,\n=======\n  2,\n>>>>>>> theirs\n]\n".to_owned(), 2),
    ] {
        let project = with_file(name, format, &text).open();
        assert_eq!(project.entries().count(), 0, "{text}");
        let expected =
            format!("cannot scan {name}: line {line} has a merge conflict marker; resolve the conflict first");
        assert_eq!(project.problems(), [expected]);
    }
}

#[test]
fn markers_in_a_string_or_a_comment_are_text() {
    let markers = "\n<<<<<<< ours\none\n=======\ntwo\n>>>>>>> theirs\n";
    for (name, format, text) in [
        ("src/a.rs", Format::Rust, "fn f() { say(\"@\"); let speed = tune!(4); }"),
        ("src/a.rs", Format::Rust, "fn f() { say(r#\"@\"#); let speed = tune!(4); }"),
        ("src/a.rs", Format::Rust, "/*@*/ fn f() { let speed = tune!(4); }"),
        ("a.jsonc", Format::Data, "/*@*/ {\"speed\": 4}"),
        ("a.ron", Format::Data, "(story: \"@\", speed: 4)"),
        ("a.toml", Format::Data, "story = '''@'''\nspeed = 4\n"),
        ("a.yaml", Format::Data, "{story: \"@\", speed: 4}"),
    ] {
        let text = text.replace('@', markers);
        let sandbox = with_file(name, format, &text);
        assert!(sandbox.git(&["init"]));
        sandbox.set("speed", "9");
        sandbox.apply();
        assert_eq!(sandbox.read(name), text.replace('4', "9"));
    }
}

#[test]
fn a_file_that_quotes_markers_is_free_once_git_is_told_that_it_is_resolved() {
    let (name, text) = ("src/a.rs", "/*\n<<<<<<< like this\n*/\nfn f() {\n    let speed = tune!(4);\n    g(@);\n}\n");
    let sandbox = diverged(name, Format::Rust, text);
    sandbox.set("speed", "9");
    assert!(!sandbox.git(&["merge", "other"]));
    sandbox.write(name, &text.replace('@', "6"));
    let file = std::fs::File::options().write(true).open(sandbox.path(name)).unwrap();
    file.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(60)).unwrap();
    let mut running = sandbox.open();
    notice(&mut running);
    assert_eq!(running.problems().len(), 1);
    assert!(sandbox.git(&["add", name]));
    notice(&mut running);
    assert_eq!(running.pending()[0].value, "9");
}

#[test]
fn an_edit_waits_for_a_file_that_was_renamed_into_a_conflict() {
    let text = "fn f() {\n    let speed = tune!(4);\n}\n";
    let sandbox = Sandbox::new(&[("src/a.rs", text)]);
    sandbox.set("speed", "9");
    std::fs::remove_file(sandbox.path("src/a.rs")).unwrap();
    sandbox.write("src/b.rs", &format!("<<<<<<< ours\n=======\nuse a;\n>>>>>>> theirs\n{text}"));
    let conflicts = sandbox.apply().conflicts;
    assert!(conflicts[0].state.conflict().is_some_and(|it| it.is_source_broken && it.reason.contains("src/b.rs")));
    sandbox.write("src/b.rs", text);
    sandbox.apply();
    assert_eq!(sandbox.read("src/b.rs"), text.replace('4', "9"));
}
