use tune_runtime::tune;

fn main() {
    let speed = 4.0;
    let _: f32 = tune!();
//~              ^^^^^^^ `tune!` needs a value, as in `tune!(4.0)`
    let _: f32 = tune!(speed);
//~                    ^^^^^ there is nothing to tune here; `tune!` takes a number, bool, char or string literal, an expression that holds some, a variant or a named colour
    let _ = tune!(b"bytes");
//~               ^^^^^^^^ there is nothing to tune here; `tune!` takes a number, bool, char or string literal, an expression that holds some, a variant or a named colour
    let _ = tune!(c"text");
//~               ^^^^^^^ there is nothing to tune here; `tune!` takes a number, bool, char or string literal, an expression that holds some, a variant or a named colour
}
