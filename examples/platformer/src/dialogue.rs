//! What the hero says.

use tune_runtime::{Changes, tune};

use crate::game::Event;
use crate::physics::TICK;

/// A line is kept as its topic and looked up when shown, so an edit to it shows mid-sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Topic {
    Greeting,
    Stomp,
    Hit,
    Splash,
    Gravity,
    Jump,
}

impl Topic {
    fn line(self) -> String {
        let greeting = tune!("Drag a slider. I'll cope!", group = "Dialogue");
        let after_stomp = tune!("Boing!", group = "Dialogue");
        let after_hit = tune!("Ow! Who tuned that?", group = "Dialogue");
        let after_splash = tune!("I meant to do that.", group = "Dialogue");
        match self {
            Self::Greeting => greeting,
            Self::Stomp => after_stomp,
            Self::Hit => after_hit,
            Self::Splash => after_splash,
            Self::Gravity => "Is this another planet?",
            Self::Jump => "Ooh, new legs!",
        }
        .to_owned()
    }
}

#[derive(Debug)]
pub struct Speech {
    topic: Topic,
    seconds: f32,
}

impl Speech {
    pub fn new() -> Self {
        Self::about(Topic::Greeting)
    }

    fn about(topic: Topic) -> Self {
        Self { topic, seconds: 0.0 }
    }

    pub fn line(&self) -> Option<String> {
        let seconds_per_line = tune!(2.5, range = 0.0..=10.0, step = 0.5, group = "Dialogue");
        (self.seconds < seconds_per_line).then(|| self.topic.line())
    }

    pub fn step(&mut self) {
        self.seconds += TICK;
        if self.seconds > 10.0 {
            *self = Self::new();
        }
    }

    pub fn react_to(&mut self, event: Event) {
        let topic = match event {
            Event::Stomp if self.seconds > 5.0 => Topic::Stomp,
            Event::Hit => Topic::Hit,
            Event::Splash => Topic::Splash,
            _ => return,
        };
        *self = Self::about(topic);
    }

    /// Remarks on a new feel, and tries out a line that has just been rewritten.
    pub fn notice(&mut self, changes: &Changes) {
        let cues = [
            ("gravity", Topic::Gravity),
            ("jump_speed", Topic::Jump),
            ("greeting", Topic::Greeting),
            ("after_stomp", Topic::Stomp),
            ("after_hit", Topic::Hit),
            ("after_splash", Topic::Splash),
        ];
        if let Some((_, topic)) = cues.into_iter().find(|(name, _)| changes.changed(name)) {
            *self = Self::about(topic);
        }
    }
}
