//! The rules, with no drawing and no terminal.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use tune_runtime::{plot, tune};

use crate::ballistics::{Physics, TICK};
use crate::coins::{self, Coin};
use crate::dialogue::Speech;
use crate::enemies::{self, Contact, Enemy};
use crate::hero::Hero;
use crate::level::Level;
use crate::pilot;
use crate::sparks::{self, Spark};
use crate::vector::Vec2;

/// The game starts again here, before positions grow too large for an `f32` to move smoothly.
const END_OF_THE_WORLD: f32 = 100_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Jump,
    Coin,
    Stomp,
    Hit,
    Splash,
}

/// What is left in a stretch of the level.
pub struct Surroundings {
    pub level: Level,
    pub coins: Vec<Coin>,
    pub enemies: Vec<Enemy>,
}

pub struct Game {
    pub level: Level,
    pub hero: Hero,
    pub speech: Speech,
    pub sparks: Vec<Spark>,
    pub collected: HashSet<(i32, u8)>,
    pub stomped: HashSet<(i32, u8)>,
    /// The point that the view follows.
    pub camera: Vec2,
    steps: u32,
    patrol_phase: f32,
    /// Seconds of play that are due but make up less than a step.
    backlog: f32,
}

impl Game {
    pub fn new() -> Self {
        let level = Level::tuned();
        let hero = Hero::new(&level);
        Self {
            level,
            camera: hero.body.position,
            hero,
            speech: Speech::new(),
            sparks: Vec::new(),
            collected: HashSet::new(),
            stomped: HashSet::new(),
            steps: 0,
            patrol_phase: 0.0,
            backlog: 0.0,
        }
    }

    /// Plays one frame, and returns what happened in it.
    pub fn advance(&mut self, elapsed: Duration) -> Vec<Event> {
        // Edits land here and only here, so no frame is drawn with half of a new colour.
        let changes = tune_runtime::frame();
        if changes.changed("seed") || self.hero.body.position.x > END_OF_THE_WORLD {
            *self = Self::new();
        }
        self.speech.notice(&changes);
        self.level = Level::tuned();

        // Slow motion below 1, fast forward above.
        let game_speed = tune!(1.0, range = 0.1..=4.0, log, group = "World");
        self.backlog += elapsed.as_secs_f32().min(0.1) * game_speed;
        let mut events = Vec::new();
        while self.backlog >= TICK {
            self.backlog -= TICK;
            events.extend(self.step(&Physics::tuned()));
        }
        plot!("height", self.hero.body.position.y);
        events
    }

    pub fn seconds(&self) -> f32 {
        self.steps as f32 * TICK
    }

    pub fn surroundings(&self, stretch: RangeInclusive<f32>) -> Surroundings {
        let islands = || self.level.islands(stretch.clone());
        Surroundings {
            level: self.level,
            coins: islands()
                .flat_map(|island| coins::after(island, &self.level))
                .filter(|coin| !self.collected.contains(&coin.id))
                .collect(),
            enemies: islands()
                .flat_map(|island| enemies::on(island, self.patrol_phase))
                .filter(|enemy| !self.stomped.contains(&enemy.id))
                .collect(),
        }
    }

    fn step(&mut self, physics: &Physics) -> Vec<Event> {
        let x = self.hero.body.position.x;
        let around = self.surroundings(x - 20.0..=x + physics.run_speed * 1.5);
        let mut events = Vec::new();

        let may_decide = self.hero.rescue.is_none() && self.steps.is_multiple_of(pilot::REACTION);
        if may_decide && pilot::wants_to_jump(&self.hero.body, physics, &around) {
            self.hero.body.jump(physics);
            events.push(Event::Jump);
        }
        self.hero.step(physics, &self.level);
        if self.hero.needs_rescue() {
            self.hero.start_rescue(&self.level);
            events.push(Event::Splash);
        }
        self.collide(physics, &around, &mut events);

        for &event in &events {
            self.speech.react_to(event);
            self.sparks.extend(sparks::burst(event, self.hero.body.position));
        }
        self.speech.step();
        sparks::step(&mut self.sparks, physics);
        self.follow_the_hero();
        self.patrol_phase += enemies::pace() * TICK;
        self.steps += 1;
        events
    }

    fn collide(&mut self, physics: &Physics, around: &Surroundings, events: &mut Vec<Event>) {
        let hero = &mut self.hero;
        for coin in around.coins.iter().filter(|coin| coin.touches(&hero.body)) {
            self.collected.insert(coin.id);
            events.push(Event::Coin);
        }
        for enemy in &around.enemies {
            match enemy.contact_in(TICK, &hero.body) {
                Some(Contact::Stomp) => {
                    self.stomped.insert(enemy.id);
                    hero.body.bounce(physics);
                    events.push(Event::Stomp);
                }
                Some(Contact::Hit) if hero.dazed == 0.0 && hero.rescue.is_none() => {
                    hero.dazed = 1.0;
                    events.push(Event::Hit);
                }
                _ => {}
            }
        }
    }

    fn follow_the_hero(&mut self) {
        // How tightly the view follows the hero.
        let camera_stiffness = tune!(7.0, range = 2.0..=30.0, log, group = "Effects");
        let share = camera_stiffness * TICK;
        self.camera = self.camera * (1.0 - share) + self.hero.body.position * share;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(physics: &Physics, seconds: u32) -> (Game, Vec<Event>) {
        let mut game = Game::new();
        let events = (0..seconds * 60).flat_map(|_| game.step(physics)).collect();
        (game, events)
    }

    /// Spelled out, since the values in `Physics::tuned` are there to be changed.
    const FAIR: Physics = Physics {
        gravity: 170.0,
        jump_speed: 68.0,
        run_speed: 30.0,
        grip: 8.0,
        stomp_bounce: 0.8,
        double_jump: true,
        wind: Vec2::new(0.0, 0.0),
    };

    #[test]
    fn the_pilot_plays_well_when_the_physics_allow_it() {
        let (_, events) = play(&FAIR, 60);
        let count = |kind| events.iter().filter(|&&event| event == kind).count();
        assert!(count(Event::Coin) > 40 && count(Event::Stomp) > 5, "{events:?}");
        assert!(count(Event::Splash) + count(Event::Hit) < 4, "{events:?}");
    }

    #[test]
    fn the_hero_gets_ahead_at_the_ends_of_the_sliders() {
        for (gravity, jump_speed) in [(20.0, 10.0), (20.0, 160.0), (600.0, 10.0), (600.0, 160.0)] {
            for (run_speed, grip) in [(10.0, 50.0), (120.0, 0.5)] {
                let physics = Physics { gravity, jump_speed, run_speed, grip, ..FAIR };
                let position = play(&physics, 20).0.hero.body.position;
                assert!(position.x > 150.0 && position.y > -20.0, "{position:?} with {physics:?}");
            }
        }
    }
}
