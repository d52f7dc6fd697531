//! How the hero moves.

use tune_runtime::tune;

use crate::level::Level;
use crate::vector::Vec2;

/// Seconds of play in one step.
pub const TICK: f32 = 1.0 / 60.0;

/// The tallest ledge that is climbed without a jump.
const STEP_UP: f32 = 2.0;

/// Half the width of the hero's stance.
const FOOT: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Physics {
    pub gravity: f32,
    pub jump_speed: f32,
    pub run_speed: f32,
    pub grip: f32,
    pub stomp_bounce: f32,
    pub double_jump: bool,
    pub wind: Vec2,
}

impl Physics {
    pub fn tuned() -> Self {
        Self {
            // Pull towards the sea, in pixels per second squared.
            gravity: tune!(170.0, range = 20.0..=600.0, group = "Movement"),
            // Upward speed at the start of a jump.
            jump_speed: tune!(68.0, range = 10.0..=160.0, group = "Movement"),
            run_speed: tune!(30.0, range = 0.0..=120.0, group = "Movement"),
            // How quickly the feet reach running speed. Low is icy.
            grip: tune!(8.0, range = 0.5..=50.0, log, group = "Movement"),
            // The height of a bounce off an enemy, as a share of the jump's speed.
            stomp_bounce: tune!(0.8, range = 0.0..=2.0, step = 0.05, group = "Movement"),
            double_jump: tune!(true, group = "Movement"),
            // Pushes the hero in the air, and carries the sparks.
            wind: tune!(Vec2 { x: 0.0, y: 0.0 }, range = -60.0..=60.0, group = "Movement"),
        }
    }
}

/// Something that runs and jumps. Its position is the point between its feet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    pub grounded: bool,
    jumped_in_air: bool,
}

impl Body {
    pub fn at(position: Vec2) -> Self {
        Self { position, ..Self::default() }
    }

    pub fn center(&self) -> Vec2 {
        self.position + Vec2::new(0.0, 4.0)
    }

    pub fn is_in_the_sea(&self) -> bool {
        self.position.y < -3.0
    }

    pub fn can_jump(&self, physics: &Physics) -> bool {
        self.grounded || (physics.double_jump && !self.jumped_in_air)
    }

    pub fn jump(&mut self, physics: &Physics) {
        self.jumped_in_air = !self.grounded;
        self.grounded = false;
        self.velocity.y = physics.jump_speed;
    }

    pub fn bounce(&mut self, physics: &Physics) {
        self.velocity.y = physics.jump_speed * physics.stomp_bounce;
    }

    pub fn step(&mut self, physics: &Physics, level: &Level) {
        self.velocity.x += (physics.run_speed - self.velocity.x) * physics.grip * TICK;
        self.velocity.y -= physics.gravity * TICK;
        let drift = if self.grounded { Vec2::default() } else { physics.wind };
        let mut next = self.position + (self.velocity + drift) * TICK;

        let mut ground = footing(level, next.x);
        if ground > self.position.y + STEP_UP {
            // A cliff face. If a slider has raised the ground around the hero, this lifts it out.
            next.x = self.position.x;
            self.velocity.x = 0.0;
            ground = footing(level, next.x);
        }
        self.grounded = next.y <= ground;
        if self.grounded {
            next.y = ground;
            self.velocity.y = 0.0;
            self.jumped_in_air = false;
        }
        self.position = next;
    }
}

fn footing(level: &Level, x: f32) -> f32 {
    level.ground(x - FOOT).max(level.ground(x + FOOT))
}
