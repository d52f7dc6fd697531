//! Answers `LOOP THREADS` with the nanoseconds that one step of that loop takes.

mod tweaked;

use std::hint::black_box;
use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use tune_runtime::tune;

const STEPS: usize = 4096;

/// A damped spring's velocity: one read, one multiplication and one addition a step.
macro_rules! damped {
    ($drag:expr) => {{
        let push = std::hint::black_box(0.25f32);
        let (mut velocity, mut step) = (0.0f32, 0);
        while step < crate::game::STEPS {
            velocity = velocity * $drag + push;
            step += 1;
        }
        std::hint::black_box(velocity);
    }};
}
use damped;

macro_rules! drag {
    () => {
        tune!(0.5f32, name = "drag")
    };
}

fn literal(_: &mut [f32]) {
    damped!(0.75)
}

fn live(_: &mut [f32]) {
    damped!(drag!())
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
        "literal" => literal,
        "tune" => live,
        "inline_tweak" => tweaked::run,
        "slice_literal" => slice_literal,
        "slice_inside" => slice_inside,
        "slice_before" => slice_before,
        _ => panic!("there is no loop called {name}"),
    };
    let threads: usize = threads.parse().unwrap();
    let start = Barrier::new(threads);
    let total: f64 = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(|| time(run, &start))).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    });
    (total / threads as f64).to_string()
}

fn time(run: fn(&mut [f32]), start: &Barrier) -> f64 {
    let mut heights = [0.0; STEPS];
    run(&mut heights);
    start.wait();
    let (began, mut steps) = (Instant::now(), 0);
    while began.elapsed() < Duration::from_millis(20) {
        for _ in 0..8 {
            black_box(run)(&mut heights);
            steps += STEPS;
        }
    }
    began.elapsed().as_nanos() as f64 / steps as f64
}
