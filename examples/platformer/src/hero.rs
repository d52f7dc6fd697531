//! The hero, and the bubble that comes to the rescue when a jump cannot be made.

use std::collections::VecDeque;

use tune_runtime::tune;

use crate::ballistics::{Body, Physics, TICK};
use crate::level::Level;
use crate::vector::Vec2;

#[derive(Debug)]
pub struct Hero {
    pub body: Body,
    /// The island that the bubble is heading for.
    pub rescue: Option<i32>,
    /// Seconds left of flashing after a hit, during which enemies do no harm.
    pub dazed: f32,
    /// Recent positions, newest first.
    pub trail: VecDeque<Vec2>,
    steps_against_a_cliff: u32,
}

impl Hero {
    pub fn new(level: &Level) -> Self {
        Self {
            body: Body::at(level.island(0).surface(0.1)),
            rescue: None,
            dazed: 0.0,
            trail: VecDeque::new(),
            steps_against_a_cliff: 0,
        }
    }

    pub fn step(&mut self, physics: &Physics, level: &Level) {
        let before = self.body.position.x;
        match self.rescue {
            Some(island) => self.float_to(level.island(island).surface(0.15)),
            None => self.body.step(physics, level),
        }
        let is_blocked = self.rescue.is_none() && physics.run_speed > 1.0 && self.body.position.x == before;
        self.steps_against_a_cliff = if is_blocked { self.steps_against_a_cliff + 1 } else { 0 };
        self.dazed = (self.dazed - TICK).max(0.0);

        // How many steps of the path stay on screen, to show the shape of a jump.
        let trail_length = tune!(48, range = 0..=240, group = "Effects");
        self.trail.push_front(self.body.center());
        self.trail.truncate(trail_length);
    }

    pub fn needs_rescue(&self) -> bool {
        self.rescue.is_none() && (self.body.is_in_the_sea() || self.steps_against_a_cliff > 90)
    }

    pub fn start_rescue(&mut self, level: &Level) {
        self.rescue = Some(level.island_at(self.body.position.x).number + 1);
        self.body = Body::at(self.body.position);
    }

    fn float_to(&mut self, shore: Vec2) {
        let position = &mut self.body.position;
        position.y += (shore.y + 7.0 - position.y) * 2.5 * TICK;
        if position.y > shore.y {
            position.x += 28.0 * TICK;
            if position.x >= shore.x {
                self.rescue = None;
            }
        }
    }
}
