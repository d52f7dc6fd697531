use tune_runtime::tune;

const SPEED: f32 = tune!(4.0);
//~                      ^^^ `tune!` cannot be evaluated at compile time; write `#[tunable] const NAME: Type = value;` and read it with `NAME.get()`

fn main() {
    println!("{SPEED}");
}
