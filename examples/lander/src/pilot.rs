//! The autopilot, with numbers that were only guessed.

/// How hard to burn, from 0 to 1. `speed` is downwards.
pub fn throttle(height: f64, speed: f64) -> f64 {
    let approach = 0.25;
    let touchdown = 1.0;
    let response = 0.3;
    let hover = 0.55;
    let wanted_speed = touchdown + approach * height;
    hover + response * (speed - wanted_speed)
}
