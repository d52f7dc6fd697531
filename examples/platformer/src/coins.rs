//! Arcs of coins that lead from each island to the next.

use std::f32::consts::PI;

use tune_runtime::tune;

use crate::ballistics::Body;
use crate::level::{Island, Level};
use crate::vector::Vec2;

#[derive(Clone, Copy, Debug)]
pub struct Coin {
    /// Its island, and its place in the arc.
    pub id: (i32, u8),
    pub position: Vec2,
}

impl Coin {
    pub fn touches(&self, body: &Body) -> bool {
        self.position.is_near(body.center(), Vec2::new(4.5, 5.5))
    }
}

pub fn after(island: Island, level: &Level) -> impl Iterator<Item = Coin> {
    let coins_per_arc: u8 = tune!(4, range = 0..=9, group = "World");
    let arc_height: f32 = tune!(11.0, range = 0.0..=40.0, group = "World");

    let next = level.island(island.number + 1);
    let (from, to) = (island.right - 12.0, next.left + 12.0);
    (0..coins_per_arc).map(move |place| {
        let share = f32::from(place + 1) / f32::from(coins_per_arc + 1);
        let floor = island.top + (next.top - island.top) * share;
        Coin {
            id: (island.number, place),
            position: Vec2::new(from + (to - from) * share, floor + 5.0 + arc_height * (share * PI).sin()),
        }
    })
}
