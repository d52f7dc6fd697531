use tune_runtime::tune;

fn main() {
    let _: f32 = tune!(4.0, range = 0.0..=1.0);
    let _: f32 = tune!(4.0, range = 9.0..=1.0);
    let _: f32 = tune!(4.0, step = 0.0);
    let _: f32 = tune!(4.0, range = -1.0..=9.0, log);
    let _: bool = tune!(true, range = 0..=1);
}
