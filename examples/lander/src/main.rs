//! Lands a rocket in gusts a hundred times, and prints the fuel that is left on average. A crash leaves none.
//!
//! The rules are in this file, and the numbers to tune are in `pilot.rs`.

mod pilot;

const LANDINGS: u32 = 100;
const GRAVITY: f64 = 9.8;
/// The engine's greatest acceleration, in m/s².
const ENGINE: f64 = 18.0;
/// The legs break above this speed, in m/s.
const SAFE_SPEED: f64 = 2.5;
const STEP_SECONDS: f64 = 0.05;

fn main() {
    let seed = std::env::args().nth(1).map_or(Ok(0), |word| word.parse());
    let Ok(seed) = seed else {
        eprintln!("usage: lander [SEED]");
        std::process::exit(2);
    };
    let mut weather = Weather(seed);
    let fuel: f64 = (0..LANDINGS).map(|_| land(&mut weather)).sum();
    println!("fuel: {:.2}", fuel / f64::from(LANDINGS));
}

fn land(weather: &mut Weather) -> f64 {
    let mut height = 150.0 + 50.0 * weather.draw();
    let (mut speed, mut thrust, mut gust, mut fuel) = (10.0, 0.0, 0.0, 400.0);
    while height > 0.0 {
        // The engine is slow to follow the pilot.
        let wanted = if fuel > 0.0 { pilot::throttle(height, speed).clamp(0.0, 1.0) } else { 0.0 };
        thrust += (wanted * ENGINE - thrust) * 0.15;
        gust = 0.9 * gust + 1.5 * weather.draw();
        speed += (GRAVITY + gust - thrust) * STEP_SECONDS;
        height -= speed * STEP_SECONDS;
        fuel -= thrust * STEP_SECONDS;
    }
    if speed <= SAFE_SPEED { f64::max(fuel, 0.0) } else { 0.0 }
}

/// A linear congruential generator.
struct Weather(u64);

impl Weather {
    /// A number from -1 to 1.
    fn draw(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        f64::from((self.0 >> 32) as i32) / f64::from(i32::MAX)
    }
}
