use tune_runtime::tune;

const SPEED: f32 = tune!(4.0);

fn main() {
    println!("{SPEED}");
}
