use tune_runtime::tune;

fn main() {
    let _: f32 = tune!(4.0, rnage = 0.0..=9.0);
//~                         ^^^^^^^^^^^^^^^^^ unknown option `rnage`; the options are `range`, `step`, `log`, `name`, `group` and `color`
    let _: f32 = tune!(4.0, 0.0..=9.0);
//~                         ^^^^^^^^^ expected an option, such as `range = 0.0..=1.0`; to tune several values, write `tune!((1.0, 2.0))`
    let _: f32 = tune!(4.0, range);
//~                         ^^^^^ write the range with number literals, as in `range = 0.0..=1.0`
    let _: f32 = tune!(4.0, range = 9.0);
//~                         ^^^^^^^^^^^ write the range with number literals, as in `range = 0.0..=1.0`
    let _: f32 = tune!(4.0, step = 1.0, step = 2.0);
//~                                     ^^^^^^^^^^ `step` is given twice; remove one
    let _: f32 = tune!(4.0, name = speed);
//~                         ^^^^^^^^^^^^ write the name as a string, as in `name = "Jump"`
}
