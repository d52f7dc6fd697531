//! Each mistake gives one compile error, which says what to write.
//!
//! A comment `//~ ^^^ words` in a file of `misuse/` expects an error on the line above, at the code that the carets
//! stand under, and with these words. `…` parts them, and `//~^` reaches to the first column.
//! An error that rustc words has only its code and our names, since each release may word it anew.

use std::fs;

use serde_json::Value;
use tune_tests::{Project, checkout};

/// The line, the columns from 1, and the words.
type Error = (u64, u64, u64, String);

fn expected_in(source: &str) -> Vec<Error> {
    let mut errors = Vec::new();
    let mut code_line = 0;
    for (line, number) in source.lines().zip(1..) {
        let Some((indent, marked)) = line.split_once('^').filter(|_| line.starts_with("//~")) else {
            code_line = number;
            continue;
        };
        let (carets, words) = marked.split_once(' ').unwrap();
        // The comment's own mark covers the first columns.
        let start = if indent == "//~" { 1 } else { indent.len() + 1 };
        errors.push((code_line, start as u64, (indent.len() + carets.len() + 2) as u64, words.to_owned()));
    }
    errors
}

/// Each with all its text.
fn errors_in(messages: &str, file: &str) -> Vec<Error> {
    let messages = messages.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let errors = messages.filter(|it| it["target"]["name"] == file && it["message"]["level"] == "error");
    let read = |error: Value| {
        let message = &error["message"];
        let mut span = message["spans"].as_array().unwrap().iter().find(|span| span["is_primary"] == true).unwrap();
        while !span["file_name"].as_str().unwrap().ends_with(&format!("{file}.rs")) {
            span = &span["expansion"]["span"];
        }
        let [line, start, end] = ["line_start", "column_start", "column_end"].map(|key| span[key].as_u64().unwrap());
        (line, start, end, format!("{} {}", message["code"]["code"], message["rendered"].as_str().unwrap()))
    };
    let mut errors: Vec<Error> = errors.map(read).collect();
    errors.sort();
    errors
}

#[test]
fn misuse_gives_one_error_for_each_mistake() {
    let project = Project::showing("String::new()");
    let mut sources = Vec::new();
    for entry in fs::read_dir(checkout().join("tests/misuse")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let (name, source) = (path.file_stem().unwrap().display().to_string(), fs::read_to_string(&path).unwrap());
            project.write(format!("examples/{name}.rs"), &source);
            sources.push((name, source));
        }
    }
    let messages = project.cargo(&["build", "--examples", "--keep-going", "--message-format=json"]).exits(101).stdout;
    for (name, source) in sources {
        let (found, expected) = (errors_in(&messages, &name), expected_in(&source));
        let places =
            |errors: &[Error]| errors.iter().map(|&(line, start, end, _)| (line, start, end)).collect::<Vec<_>>();
        assert_eq!(places(&found), places(&expected), "{name}: {found:#?}");
        for ((.., text), (.., words)) in found.iter().zip(&expected) {
            tune_tests::assert_mentions(text, &words.split(" … ").collect::<Vec<_>>());
        }
    }
}
