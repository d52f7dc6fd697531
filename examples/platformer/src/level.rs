//! An endless row of islands.

use std::ops::RangeInclusive;

use tune_runtime::tune;

use crate::noise::random;
use crate::vector::Vec2;

/// The distance from one island's left edge to the next one's.
const SPAN: f32 = 72.0;

#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub seed: u8,
    pub gap_width: f32,
    pub hilliness: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Island {
    pub number: i32,
    pub left: f32,
    pub right: f32,
    pub top: f32,
}

impl Level {
    pub fn tuned() -> Self {
        Self {
            seed: tune!(7, group = "World"),
            // The widest stretch of water, in pixels.
            gap_width: tune!(18.0, range = 0.0..=44.0, step = 1.0, group = "World"),
            // How far the highest island stands above the lowest.
            hilliness: tune!(8.0, range = 0.0..=24.0, step = 1.0, group = "World"),
        }
    }

    pub fn island(&self, number: i32) -> Island {
        let salt = i32::from(self.seed) * 2;
        let left = number as f32 * SPAN;
        let gap = self.gap_width * (0.6 + 0.4 * random(number, salt));
        Island {
            number,
            left,
            right: left + SPAN - gap.round(),
            top: 8.0 + (self.hilliness * random(number, salt + 1)).round(),
        }
    }

    /// The island at `x`, or the one before it if `x` is over water.
    pub fn island_at(&self, x: f32) -> Island {
        self.island(number_at(x))
    }

    pub fn islands(&self, stretch: RangeInclusive<f32>) -> impl Iterator<Item = Island> {
        (number_at(*stretch.start())..=number_at(*stretch.end())).map(|number| self.island(number))
    }

    /// The height of the land at `x`: minus infinity over water.
    pub fn ground(&self, x: f32) -> f32 {
        let island = self.island_at(x);
        if x < island.right { island.top } else { f32::NEG_INFINITY }
    }
}

impl Island {
    /// The point on the surface that is `share` of the way across.
    pub fn surface(&self, share: f32) -> Vec2 {
        Vec2::new(self.left + (self.right - self.left) * share, self.top)
    }
}

fn number_at(x: f32) -> i32 {
    (x / SPAN).floor() as i32
}
