//! What the hero says. The words are in `assets/en.json`.

use std::sync::LazyLock;

use tune_runtime::{Catalog, Changes, Tokens, tune};

use crate::ballistics::{Physics, TICK};
use crate::game::{Event, Game};

static STRINGS: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::load("assets/en.json").expect("the dialogue comes with the game"));

const KEYS: [&str; 6] = ["greeting", "stomp", "hit", "splash", "new_gravity", "new_jump"];

/// A line is kept as its key and rendered when shown, so an edit to it shows mid-sentence.
#[derive(Debug)]
pub struct Speech {
    key: &'static str,
    /// Keeps to one variant for as long as the line is shown.
    seed: u64,
    seconds: f32,
}

impl Speech {
    pub fn new() -> Self {
        Self { key: "greeting", seed: 0, seconds: 0.0 }
    }

    pub fn line(&self, game: &Game) -> Option<String> {
        let seconds_per_line = tune!(2.5, range = 0.0..=10.0, step = 0.5, group = "Dialogue");
        (self.seconds < seconds_per_line).then(|| self.render(game))
    }

    /// Opens the current line in the panel, or the last one if the hero is silent.
    pub fn edit(&self, game: &Game) {
        tune_runtime::edit_text(&self.render(game));
    }

    fn render(&self, game: &Game) -> String {
        let tokens = Tokens::new()
            .with("COINS", game.collected.len())
            .with("STOMPS", game.stomped.len())
            .with("GRAVITY", Physics::tuned().gravity.round());
        STRINGS.text_with_seed(self.key, &tokens, self.seed)
    }

    fn say(&mut self, key: &'static str) {
        // While a line is being rewritten, it keeps its variant.
        let is_same_line = key == self.key && self.seconds < 10.0;
        *self = Self { key, seed: self.seed + u64::from(!is_same_line), seconds: 0.0 };
    }

    pub fn step(&mut self) {
        self.seconds += TICK;
        if self.seconds > 10.0 {
            self.say("greeting");
        }
    }

    pub fn react_to(&mut self, event: Event) {
        match event {
            Event::Stomp if self.seconds > 5.0 => self.say("stomp"),
            Event::Hit => self.say("hit"),
            Event::Splash => self.say("splash"),
            _ => {}
        }
    }

    /// Remarks on a new feel, and tries out a line that has just been rewritten.
    pub fn notice(&mut self, changes: &Changes) {
        let mut cues =
            [("gravity", "new_gravity"), ("jump_speed", "new_jump")].into_iter().chain(KEYS.map(|key| (key, key)));
        if let Some((_, key)) = cues.find(|(name, _)| changes.changed(name)) {
            self.say(key);
        }
    }
}
