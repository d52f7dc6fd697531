use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tune_runtime::tune;

static READS: AtomicU64 = AtomicU64::new(0);
static BAD: AtomicU64 = AtomicU64::new(0);

/// Every edit has equal halves, and a later one is greater. All four are sent together.
fn is_sound() -> bool {
    let first: u64 = tune!(0);
    let second: u64 = tune!(0);
    let wide: i128 = tune!(0);
    let word = tune!("word 0");
    let is_whole = |value: u64| value >> 32 == value & 0xFFFF_FFFF;
    let third = -wide as u64;
    [first, second, third].into_iter().all(is_whole)
        && first <= second
        && second <= third
        && word.strip_prefix("word ").is_some_and(|number| number.parse::<u8>().is_ok_and(|number| number < 100))
}

/// The first line starts the readers. Each line answers with their counts.
pub fn show(input: &str) -> String {
    for _ in 0..if input.is_empty() && is_sound() { 2 } else { 0 } {
        std::thread::spawn(|| {
            loop {
                BAD.fetch_add((0..1000).filter(|_| !is_sound()).count() as u64, Relaxed);
                READS.fetch_add(1000, Relaxed);
                std::thread::sleep(std::time::Duration::from_micros(50));
            }
        });
    }
    format!("{} {}", READS.load(Relaxed), BAD.load(Relaxed))
}
