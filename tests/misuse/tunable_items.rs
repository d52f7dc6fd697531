use tune_runtime::{Choice, tunable, tune};

#[tunable]
static SPEED: f32 = 4.0;

#[tunable]
const fn twice(x: u32) -> u32 {
    x * 2
}

#[tunable]
struct Player;

#[tunable(range = 0.0..=1.0)]
fn jump() -> f32 {
    0.5
}

#[tunable(range = 0.0..=1.0)]
const DRAG: f32 = 2.0;

#[derive(Choice)]
enum Shape {
    Circle(f32),
}

enum Mode {
    Easy,
}

fn main() {
    let _ = (SPEED, twice(1), Player, jump(), DRAG.get(), Shape::Circle(1.0), tune!(Mode::Easy));
}
