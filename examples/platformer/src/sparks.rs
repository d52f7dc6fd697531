//! Short-lived specks thrown up by whatever happens.

use std::f32::consts::PI;

use tune_runtime::tune;

use crate::ballistics::{Physics, TICK};
use crate::game::Event;
use crate::noise::random;
use crate::vector::Vec2;

#[derive(Debug)]
pub struct Spark {
    pub cause: Event,
    pub position: Vec2,
    /// Falls from 1 to 0.
    pub life: f32,
    velocity: Vec2,
}

pub fn burst(cause: Event, position: Vec2) -> impl Iterator<Item = Spark> {
    let spark_count = tune!(10, range = 0..=120, group = "Effects");
    let spark_speed: f32 = tune!(34.0, range = 0.0..=120.0, group = "Effects");
    let salt = position.x as i32;
    (0..spark_count).map(move |index| {
        let (sin, cos) = (random(index, salt) * PI).sin_cos();
        let speed = spark_speed * (0.4 + 0.6 * random(index, salt + 1));
        Spark { cause, position, life: 1.0, velocity: Vec2::new(cos, sin) * speed }
    })
}

pub fn step(sparks: &mut Vec<Spark>, physics: &Physics) {
    sparks.retain_mut(|spark| {
        spark.velocity.y -= physics.gravity * 0.4 * TICK;
        spark.position = spark.position + (spark.velocity + physics.wind) * TICK;
        spark.life -= 1.8 * TICK;
        spark.life > 0.0
    });
}
