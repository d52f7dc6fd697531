//! One file of a generated game, written as gameplay code is. Each copy has its own `KIND`.

const KIND: u32 = 0;
const GRAVITY: f32 = 9.81;
const TOP_SPEED: f32 = 6.5;
const FULL_HEALTH: i32 = 120;
const SIGHT: f32 = 14.0;
const TINT: [f32; 3] = [0.8, 0.3, 0.25];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mood {
    Resting { seconds: f32 },
    Chasing,
    Fleeing,
}

#[derive(Clone, Debug)]
pub struct Creature {
    position: [f32; 2],
    velocity: [f32; 2],
    health: i32,
    mood: Mood,
    trail: Vec<[f32; 2]>,
}

impl Creature {
    fn new(turn: u32) -> Self {
        Self {
            position: [turn as f32 * 1.5 + KIND as f32, 2.0],
            velocity: [0.0, 0.0],
            health: FULL_HEALTH,
            mood: Mood::Resting { seconds: 0.75 },
            trail: Vec::new(),
        }
    }

    fn think(&mut self, hero: [f32; 2], seconds: f32) {
        let distance = (hero[0] - self.position[0]).hypot(hero[1] - self.position[1]);
        self.mood = match self.mood {
            Mood::Resting { seconds: left } if left > 0.0 => Mood::Resting { seconds: left - seconds },
            _ if self.health < FULL_HEALTH / 4 => Mood::Fleeing,
            _ if distance < SIGHT => Mood::Chasing,
            _ => Mood::Resting { seconds: 1.25 },
        };
        let push = match self.mood {
            Mood::Resting { .. } => 0.0,
            Mood::Chasing => 18.0,
            Mood::Fleeing => -24.0,
        };
        self.velocity[0] += push * (hero[0] - self.position[0]).signum() * seconds;
    }

    fn advance(&mut self, seconds: f32) {
        self.velocity[0] = (self.velocity[0] * 0.98).clamp(-TOP_SPEED, TOP_SPEED);
        self.velocity[1] -= GRAVITY * seconds;
        for axis in 0..2 {
            self.position[axis] += self.velocity[axis] * seconds;
        }
        if self.position[1] < 0.0 {
            self.position[1] = 0.0;
            self.velocity[1] *= -0.35;
        }
        self.trail.push(self.position);
        if self.trail.len() > 12 {
            self.trail.remove(0);
        }
    }

    fn take_hit(&mut self, strength: i32, is_critical: bool) {
        let armour = 3;
        let damage = if is_critical { strength * 2 } else { strength - armour };
        self.health = (self.health - damage).max(0);
        self.velocity[1] += 2.5;
    }

    fn colour(&self) -> [f32; 3] {
        let share = self.health as f32 / FULL_HEALTH as f32;
        TINT.map(|part| part * (0.4 + 0.6 * share))
    }

    fn label(&self) -> String {
        format!("{:?} at {:.1} m, {} hp", self.mood, self.position[0] * 0.5, self.health)
    }
}

pub fn play() -> f32 {
    let mut pack: Vec<Creature> = (0..5).map(Creature::new).collect();
    for frame in 0..30 {
        for creature in &mut pack {
            creature.think([4.0, 0.0], 1.0 / 60.0);
            creature.advance(1.0 / 60.0);
            if frame % 10 == 0 {
                creature.take_hit(11, frame == 20);
            }
        }
    }
    pack.retain(|creature| creature.health > 0);
    pack.iter().map(|creature| creature.colour()[0] + creature.label().len() as f32).sum()
}
