//! Points and directions, in pixels. `y` grows upwards from the sea.

use std::ops::{Add, Mul};

#[derive(Clone, Copy, Debug, Default)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

impl Vec2 {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// Whether `other` is inside the box that extends `reach` to each side of this point.
    pub fn is_near(self, other: Self, reach: Self) -> bool {
        (self.x - other.x).abs() < reach.x && (self.y - other.y).abs() < reach.y
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
