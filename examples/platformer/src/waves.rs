//! Which enemies wait on which island.

use tune_runtime::tune;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Slime,
    Bat,
}

#[derive(Clone, Copy, Debug)]
pub struct Wave {
    pub kind: Kind,
    pub size: u8,
    /// How far each enemy strays from its post, in pixels.
    pub patrol: f32,
}

/// The waves repeat, one to an island.
pub fn on_island(number: i32) -> Wave {
    let scouts = tune!(1, range = 0..=6, group = "Enemies");
    let bats = tune!(1, range = 0..=6, group = "Enemies");
    let horde = tune!(2, range = 0..=6, group = "Enemies");
    let waves = [
        Wave { kind: Kind::Slime, size: scouts, patrol: 8.0 },
        Wave { kind: Kind::Bat, size: bats, patrol: 10.0 },
        Wave { kind: Kind::Slime, size: horde, patrol: 3.0 },
    ];
    waves[number.rem_euclid(waves.len() as i32) as usize]
}
