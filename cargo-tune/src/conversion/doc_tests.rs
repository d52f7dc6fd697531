//! Finds the names that doc tests use. Those are neither rewritten nor judged, so they must keep compiling.

use std::collections::HashSet;

use crate::survey::Survey;

pub fn names(survey: &Survey) -> HashSet<String> {
    let mut names = HashSet::new();
    for file in &survey.files {
        add(&file.document.text, &mut names);
        for page in file.outline.included_data.iter().filter(|name| name.ends_with(".md")) {
            add(&std::fs::read_to_string(file.path.with_file_name(page)).unwrap_or_default(), &mut names);
        }
    }
    names
}

fn add(text: &str, names: &mut HashSet<String>) {
    // Inside a fence, whether rustdoc compiles it.
    let mut fence = None;
    for line in text.lines().map(str::trim_start) {
        // Markdown takes an indented paragraph for code too.
        let is_indented = ["///    ", "//!    "].iter().any(|start| line.starts_with(start));
        let line = line.trim_start_matches([' ', '\t', '/', '!', '*']);
        let words = line.split(|character: char| !character.is_alphanumeric() && character != '_');
        let mut words = words.filter(|word| !word.is_empty());
        let is_rust =
            |word: &str| ["rust", "no_run", "should_panic", "edition"].iter().any(|tag| word.starts_with(tag));
        match (line.starts_with("```") || line.starts_with("~~~"), fence) {
            (true, None) => fence = Some(words.all(is_rust)),
            (true, Some(_)) => fence = None,
            (false, _) if fence.unwrap_or(is_indented) => names.extend(words.map(str::to_owned)),
            (false, _) => {}
        }
    }
}
