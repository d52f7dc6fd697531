//! Slimes and bats on patrol.

use tune_runtime::tune;

use crate::ballistics::Body;
use crate::level::Island;
use crate::vector::Vec2;
use crate::waves::{self, Kind};

#[derive(Clone, Copy, Debug)]
pub struct Enemy {
    /// Its island, and its place in the wave.
    pub id: (i32, u8),
    pub kind: Kind,
    post: Vec2,
    patrol: f32,
    phase: f32,
    pace: f32,
}

pub enum Contact {
    Stomp,
    Hit,
}

/// How fast the patrols swing to and fro, in radians per second.
pub fn pace() -> f32 {
    tune!(1.4, range = 0.0..=8.0, name = "patrol_pace", group = "Enemies")
}

pub fn on(island: Island, phase: f32) -> impl Iterator<Item = Enemy> {
    let wave = waves::on_island(island.number);
    let altitude = match wave.kind {
        Kind::Slime => 0.0,
        Kind::Bat => tune!(9.0, range = 0.0..=30.0, name = "bat_altitude", group = "Enemies"),
    };
    (0..wave.size).map(move |place| {
        let share = (f32::from(place) + 1.5) / (f32::from(wave.size) + 1.75);
        Enemy {
            id: (island.number, place),
            kind: wave.kind,
            post: island.surface(share) + Vec2::new(0.0, altitude),
            patrol: wave.patrol,
            phase: phase + island.number as f32,
            pace: pace(),
        }
    })
}

impl Enemy {
    /// Where its underside will be in `seconds`.
    pub fn position_in(&self, seconds: f32) -> Vec2 {
        let phase = self.phase + self.pace * seconds;
        let swoop = match self.kind {
            Kind::Slime => 0.0,
            Kind::Bat => 2.0 + 2.0 * (phase * 3.0).sin(),
        };
        self.post + Vec2::new(self.patrol * phase.sin(), swoop)
    }

    /// What happens in `seconds` to a body that is then where `body` is.
    pub fn contact_in(&self, seconds: f32, body: &Body) -> Option<Contact> {
        let center = self.position_in(seconds) + Vec2::new(0.0, 2.0);
        if !center.is_near(body.center(), Vec2::new(5.0, 6.0)) {
            None
        } else if body.velocity.y < 0.0 && body.position.y > center.y - 1.0 {
            Some(Contact::Stomp)
        } else {
            Some(Contact::Hit)
        }
    }
}
