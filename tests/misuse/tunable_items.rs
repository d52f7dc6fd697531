use tune_runtime::{Choice, tunable, tune};

#[tunable]
static SPEED: f32 = 4.0;
//~^^^ write `#[tunable] const` in place of `static`, and read it with `.get()`

#[tunable]
const fn twice(x: u32) -> u32 {
//~^^ a `const fn` runs at compile time, where nothing is live; remove `const` or `#[tunable]`
    x * 2
}

#[tunable]
struct Player;
//~^^^ `#[tunable]` goes on a `const`, a `fn` or an `impl`

#[tunable(range = 0.0..=1.0)]
//~^^^^^^^^^^^^^^^^^^^^^^^^^^ `#[tunable]` on a `fn` or `impl` takes only `group`; wrap a literal in `tune!` to give it options of its own
fn jump() -> f32 {
    0.5
}

#[tunable(range = 0.0..=1.0)]
const DRAG: f32 = 2.0;
//~               ^^^ 2.0 is outside the range 0.0..=1.0; change the value or widen the range

#[derive(Choice)]
enum Shape {
    Circle(f32),
//~ ^^^^^^ a `Choice` variant cannot have fields; tune those with `tune!` instead
}

enum Mode {
    Easy,
}

fn main() {
    let _ = (SPEED, twice(1), Player, jump(), DRAG.get(), Shape::Circle(1.0), tune!(Mode::Easy));
//~                                                                                 ^^^^^^^^^^ there is nothing to tune in this `Mode` … not a literal, a named colour, nor a variant that tune can find … for a fieldless enum, add `#[derive(tune_runtime::Choice)]`
}
