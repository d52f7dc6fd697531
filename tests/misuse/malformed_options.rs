use tune_runtime::tune;

fn main() {
    let _: f32 = tune!(4.0, rnage = 0.0..=9.0);
    let _: f32 = tune!(4.0, 0.0..=9.0);
    let _: f32 = tune!(4.0, range);
    let _: f32 = tune!(4.0, range = 9.0);
    let _: f32 = tune!(4.0, step = 1.0, step = 2.0);
    let _: f32 = tune!(4.0, name = speed);
}
