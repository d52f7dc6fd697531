use tune_runtime::tune;

fn main() {
    let _: u8 = tune!(300);
//~                   ^^^ overflowing_literals
}
