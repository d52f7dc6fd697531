use tune_runtime::tunable;

#[tunable]
const SLOTS: usize = 3;
const STALE: usize = SLOTS.get() * 2;
//~                        ^^^^^ E0015 … Tunable

fn main() {
    let _ = ([0; SLOTS], STALE, matches!(3, SLOTS));
//~              ^^^^^ E0308 … Tunable<usize>
//~                                         ^^^^^ E0308 … Tunable<usize>
}
