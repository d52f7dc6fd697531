//! Tells what a token is to Bevy's `bsn!`, whose grammar is Rust's only in some places.

use std::ops::Range;

use tune_source::rust::{TokenKind, Tokens};

use crate::survey::SCENE_MACROS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A component, or anything else that stands directly in a scene. It must stay as it is.
    Entry,
    /// The value of a field. Any expression can take its place, if that is in braces.
    Value,
}

/// The stretches of a file that are not Rust, each inside those before it that hold it.
#[derive(Default)]
pub struct Scenes(Vec<(Range<usize>, Option<Part>)>);

impl Scenes {
    pub fn of(text: &str) -> Self {
        let mut scenes = Self::default();
        let Some(Ok(tokens)) = text.contains("bsn").then(|| Tokens::new(text)) else { return scenes };
        for name in (0..tokens.all.len()).filter(|&index| SCENE_MACROS.contains(&tokens.text(index))) {
            if tokens.text(name + 1) == "!" && tokens.is(name + 2, TokenKind::Open) {
                scenes.add(&tokens, name + 2, Some(Part::Entry));
            }
        }
        scenes.0.sort_by_key(|(bytes, _)| bytes.start);
        scenes
    }

    /// `None` where it is Rust.
    pub fn part_at(&self, offset: usize) -> Option<Part> {
        let earlier = &self.0[..self.0.partition_point(|(bytes, _)| bytes.start <= offset)];
        earlier.iter().rfind(|(bytes, _)| bytes.contains(&offset))?.1
    }

    /// `part` is what stands directly in the bracket at `open`.
    fn add(&mut self, tokens: &Tokens<'_>, open: usize, part: Option<Part>) {
        let inside = tokens.inside(open);
        self.0.push((tokens.all[open].start..tokens.all[inside.end].start, part));
        let Some(part) = part else { return };
        let mut index = inside.start;
        while let Some(inner) = tokens.find(index..inside.end, &["(", "[", "{"]) {
            let is_named = tokens.is(inner - 1, TokenKind::Word) || tokens.before(inner) == ">";
            let is_type = is_named && !tokens.before(inner).starts_with(char::is_lowercase);
            let inner_part = match tokens.text(inner) {
                "[" => (part == Part::Entry).then_some(part),
                _ if is_type => Some(Part::Value),
                "(" if !is_named && tokens.before(inner) != "!" => Some(part),
                _ => None,
            };
            self.add(tokens, inner, inner_part);
            index = tokens.after(inner);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_hold_values_and_calls_and_braces_hold_rust() {
        let text = "f(0); bsn! { A::Entry Node { a: 1, b: px(2), c: Val::Px(3), d: {4}, e: (5 6) } \
            Children [(B::Entry Text(7) on(|_| { 8; bsn!(C(9)) }))] }";
        let scenes = Scenes::of(text);
        let values = "0123456789".chars().filter(|&it| scenes.part_at(text.find(it).unwrap()) == Some(Part::Value));
        assert_eq!(values.collect::<String>(), "135679");
        assert!(text.match_indices("Entry").all(|(offset, _)| scenes.part_at(offset) == Some(Part::Entry)));
        assert!("0248".chars().all(|digit| scenes.part_at(text.find(digit).unwrap()).is_none()));
    }
}
