//! The panel's hand on the game's time, and the keys that reach the panel from the game's window.

use std::time::Duration;

use bevy::ecs::prelude::*;
use bevy::input::ButtonInput;
use bevy::platform::time::Instant;
use bevy::time::{Time, Virtual};

use crate::engine;
use crate::versions::Key;

const FIRST_REPEAT: Duration = Duration::from_millis(400);
const REPEAT_EVERY: Duration = Duration::from_millis(80);

#[derive(Default)]
pub struct Controls {
    /// Whether the game was let go for one frame.
    is_stepping: bool,
    /// The key that is held, by the host's name for it, and when it repeats.
    held: Option<(&'static str, Instant)>,
}

impl Controls {
    /// Whether it is paused, and its speed.
    pub fn time(&self, world: &World) -> (bool, f64) {
        let time = world.get_resource::<Time<Virtual>>();
        time.map_or((false, 1.0), |time| (time.is_paused() || self.is_stepping, time.relative_speed_f64()))
    }

    pub fn steer_time(&mut self, orders: &[(String, f64)], world: &mut World) {
        let Some(mut time) = world.get_resource_mut::<Time<Virtual>>() else { return };
        if std::mem::take(&mut self.is_stepping) {
            time.pause();
        }
        for (name, number) in orders {
            match name.as_str() {
                "pause" => time.pause(),
                "resume" | "step" => time.unpause(),
                "speed" if number.is_finite() && *number > 0.0 => time.set_relative_speed_f64(*number),
                _ => continue,
            }
            self.is_stepping = name == "step" || (self.is_stepping && name == "speed");
        }
    }

    /// All of them need Alt, so that play changes no value.
    pub fn read_keys(&mut self, now: Instant, world: &World) {
        let Some(keys) = world.get_resource::<ButtonInput<Key>>() else { return };
        let [down, up] = if keys.pressed(Key::ShiftLeft) { ["-10", "10"] } else { ["-1", "1"] };
        let all = [(Key::KeyX, "capture"), (Key::KeyC, "compare"), (Key::Comma, down), (Key::Period, up)];
        // A short press may be over by the end of its frame.
        let is_down = |key| keys.pressed(key) || keys.just_pressed(key);
        let name = all.into_iter().find(|&(key, _)| is_down(Key::AltLeft) && is_down(key)).map(|(_, name)| name);
        match (self.held, name) {
            (Some((held, repeats)), Some(name)) if held == name => {
                // The host ends a comparison that is not renewed.
                if now >= repeats && name != "capture" {
                    engine::press(name);
                    self.held = Some((name, now + REPEAT_EVERY));
                }
            }
            (held, name) => {
                if held.is_some_and(|(held, _)| held == "compare") {
                    engine::press("end-compare");
                }
                name.into_iter().for_each(engine::press);
                self.held = name.map(|name| (name, now + FIRST_REPEAT));
            }
        }
    }
}
