//! Drops that are thrown up, fall and bounce.

use macroquad::prelude::*;
use macroquad::rand::gen_range;
use tune_runtime::{Choice, tunable, tune};

/// Pull towards the ground, in pixels/s².
#[tunable(range = 50.0..=2000.0, step = 25.0)]
const GRAVITY: f32 = 600.0;
/// How long a drop lasts, in seconds.
#[tunable(range = 0.5..=8.0, step = 0.25)]
const LIFETIME: f32 = 3.0;

#[derive(Choice)]
enum Shape {
    Round,
    Square,
    Streak,
}

struct Drop {
    /// From the spout, with `y` upwards.
    position: Vec2,
    velocity: Vec2,
    age: f32,
}

#[derive(Default)]
pub struct Fountain {
    drops: Vec<Drop>,
    /// The part of a drop that is still to be thrown.
    owed: f32,
}

impl Fountain {
    pub fn advance(&mut self, seconds: f32) {
        let rate = tune!(300.0, range = 0.0..=2000.0, step = 50.0);
        let speed = tune!(700.0, range = 0.0..=1500.0, step = 25.0);
        let spread: f32 = tune!(0.15, range = 0.0..=1.5, step = 0.05);
        let bounce = tune!(0.4, range = 0.0..=1.0, step = 0.05);

        self.owed += rate * seconds;
        while self.owed >= 1.0 {
            self.owed -= 1.0;
            let direction = Vec2::from_angle(gen_range(-spread, spread)).perp();
            self.drops.push(Drop { position: Vec2::ZERO, velocity: direction * speed * gen_range(0.8, 1.0), age: 0.0 });
        }
        for drop in &mut self.drops {
            drop.age += seconds;
            drop.velocity.y -= GRAVITY * seconds;
            drop.position += drop.velocity * seconds;
            if drop.position.y < 0.0 {
                (drop.position.y, drop.velocity.y) = (0.0, -drop.velocity.y * bounce);
            }
        }
        self.drops.retain(|drop| LIFETIME > drop.age);
    }

    pub fn height(&self) -> f32 {
        self.drops.iter().map(|drop| drop.position.y).fold(0.0, f32::max)
    }

    pub fn draw(&self) {
        let water = tune!(Color::new(0.3, 0.7, 1.0, 0.9), color, range = 0.0..=1.0, step = 0.1);
        let shape = tune!(Shape::Round);
        let size = tune!(2.5, range = 0.5..=12.0, step = 0.5);
        let spout = vec2(screen_width() * 0.68, screen_height() - 30.0);
        for drop in &self.drops {
            let Vec2 { x, y } = spout + drop.position * vec2(1.0, -1.0);
            let color = Color { a: water.a * (1.0 - drop.age / LIFETIME), ..water };
            match shape {
                Shape::Round => draw_circle(x, y, size, color),
                Shape::Square => draw_rectangle(x - size, y - size, size * 2.0, size * 2.0, color),
                Shape::Streak => draw_line(x, y, x - drop.velocity.x / 30.0, y + drop.velocity.y / 30.0, size, color),
            }
        }
    }
}
