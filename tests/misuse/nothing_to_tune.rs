use tune_runtime::tune;

fn main() {
    let speed = 4.0;
    let _: f32 = tune!();
    let _: f32 = tune!(speed);
    let _ = tune!(b"bytes");
    let _ = tune!(c"text");
}
