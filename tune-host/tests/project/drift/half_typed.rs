//! A running program sees a file being damaged, save by save, and then the editor's undo.

use fastrand::Rng;

use super::case::{FILE, open_with_auto, tune, written};
use super::corpus;
use super::typing::Typist;
use super::version::{Token, Version};
use crate::generated::cases;
use crate::sandbox::Sandbox;

const SCRAPS: [&str; 16] =
    ["", "", "", "(", "{", "[", "}", ")", "\"", "/*", "//", "#[", "if ", "fn ", "const ", "\n=======\n"];

#[test]
fn edits_outlast_any_damage_that_is_undone() {
    let samples = corpus::read();
    let places: Vec<_> = samples.iter().flat_map(|it| it.numbers.iter().map(move |&offset| (it, offset))).collect();
    for seed in 0..cases(30) {
        let mut random = Rng::with_seed(seed);
        let (sample, focus) = places[random.usize(..places.len())];
        let Some(first) = Version::first(sample.text.clone()) else { continue };
        let sandbox = Sandbox::new(&[(FILE, &first.text)]);
        let mut running = open_with_auto(&sandbox);
        let tuned = tune(&mut running, &first, focus, &mut Typist::new(&first), &mut random);

        let mut saves = vec![first.text.clone()];
        for _ in 0..random.usize(1..=12) {
            saves.push(damaged(&saves[saves.len() - 1], focus, &mut random));
        }
        let path = running.workspace().path_of(FILE);
        for text in saves.iter().chain([&first.text]) {
            sandbox.write(FILE, text);
            running.reload([&*path]);
            running.settle().unwrap();
        }
        sandbox.apply();

        let by_place = |mut edits: Vec<(Token, f64)>| {
            edits.sort_by_key(|(token, _)| token.span.start);
            edits.into_iter().map(|(token, value)| (token.span.start, value)).collect::<Vec<_>>()
        };
        let written = written(&first, sandbox.read(FILE));
        assert_eq!(by_place(written), by_place(tuned), "seed {seed}, {}", sample.path.display());
    }
}

/// Types a scrap over a few bytes near `focus`.
fn damaged(text: &str, focus: usize, random: &mut Rng) -> String {
    let start = text.floor_char_boundary(focus.saturating_sub(200) + random.usize(..400));
    let end = text.floor_char_boundary(start + random.usize(..40));
    format!("{}{}{}", &text[..start], SCRAPS[random.usize(..SCRAPS.len())], &text[end..])
}
