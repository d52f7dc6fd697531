//! Answers `LOOP THREADS` with the nanoseconds that one step of that loop takes.

mod tweaked;

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use tune_runtime::tune;

const STEPS: usize = 4096;

/// Short, so that most samples are over before the system takes the core away.
const SAMPLE: Duration = Duration::from_millis(1);

/// A loop of `total = $step`, with no iterator, which would dwarf the read when unoptimised.
macro_rules! repeat {
    ($total:ident => $step:expr) => {{
        let (mut $total, mut step) = (0.0f32, 0);
        while step < crate::game::STEPS {
            $total = $step;
            step += 1;
        }
        std::hint::black_box($total);
    }};
}
use repeat;

macro_rules! drag {
    () => {
        tune!(0.5f32, name = "drag")
    };
}

fn sum_literal(_: &mut [f32]) {
    repeat!(total => total + 0.75)
}

fn sum_tune(_: &mut [f32]) {
    repeat!(total => total + drag!())
}

fn damped_literal(_: &mut [f32]) {
    repeat!(velocity => velocity * 0.75 + 0.25)
}

fn damped_tune(_: &mut [f32]) {
    repeat!(velocity => velocity * drag!() + 0.25)
}

fn slice_literal(heights: &mut [f32]) {
    heights.iter_mut().for_each(|height| *height += 0.75);
}

fn slice_inside(heights: &mut [f32]) {
    heights.iter_mut().for_each(|height| *height += drag!());
}

fn slice_before(heights: &mut [f32]) {
    let lift = drag!();
    heights.iter_mut().for_each(|height| *height += lift);
}

pub fn show(input: &str) -> String {
    let Some((name, threads)) = input.split_once(' ') else {
        return drag!().to_string();
    };
    let run: fn(&mut [f32]) = match name {
        "sum_literal" => sum_literal,
        "sum_tune" => sum_tune,
        "sum_inline_tweak" => tweaked::sum,
        "damped_literal" => damped_literal,
        "damped_tune" => damped_tune,
        "damped_inline_tweak" => tweaked::damped,
        "slice_literal" => slice_literal,
        "slice_inside" => slice_inside,
        "slice_before" => slice_before,
        _ => panic!("there is no loop called {name}"),
    };
    let mut samples = (0..5000).filter_map(|_| sample(run, threads.parse().unwrap()));
    samples.next().expect("the machine is too busy to run the threads at once").to_string()
}

/// Gives nothing if the threads took turns on one core, where they could not contend.
fn sample(run: fn(&mut [f32]), threads: usize) -> Option<f64> {
    let absent = AtomicUsize::new(threads);
    let (starts, times): (Vec<Instant>, Vec<f64>) = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(|| time(run, &absent))).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).unzip()
    });
    let spread = *starts.iter().max()? - *starts.iter().min()?;
    (spread < SAMPLE / 20).then(|| times.iter().sum::<f64>() / threads as f64)
}

fn time(run: fn(&mut [f32]), absent: &AtomicUsize) -> (Instant, f64) {
    let mut heights = [0.0; STEPS];
    run(&mut heights);
    absent.fetch_sub(1, SeqCst);
    while absent.load(SeqCst) > 0 {}
    let (began, mut steps) = (Instant::now(), 0);
    while began.elapsed() < SAMPLE {
        black_box(run)(&mut heights);
        steps += STEPS;
    }
    (began, began.elapsed().as_nanos() as f64 / steps as f64)
}
