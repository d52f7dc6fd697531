use tune_runtime::tune;

fn main() {
    let _: f32 = tune!(4.0, range = 0.0..=1.0);
//~                    ^^^ 4.0 is outside the range 0.0..=1.0; change the value or widen the range
    let _: f32 = tune!(4.0, range = 9.0..=1.0);
//~                         ^^^^^^^^^^^^^^^^^ the range 9.0..=1.0 is empty; put the smaller number first
    let _: f32 = tune!(4.0, step = 0.0);
//~                         ^^^^^^^^^^ write the step as a number above zero, as in `step = 0.1`
    let _: f32 = tune!(4.0, range = -1.0..=9.0, log);
//~                                             ^^^ a `log` scale needs a range above zero, as in `range = 0.001..=1.0`
    let _: bool = tune!(true, range = 0..=1);
//~                     ^^^^ `range`, `step` and `log` are for numbers; remove them here
}
