//! Repeatable randomness, so that the world can be worked out afresh from the sliders each frame.

/// A number in `0.0..1.0` that depends only on the arguments.
pub fn random(index: i32, salt: i32) -> f32 {
    let mut bits = (index as u32).wrapping_mul(0x9E37_79B1) ^ (salt as u32).wrapping_mul(0x85EB_CA6B);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2C1B_3C6D);
    bits = (bits ^ (bits >> 12)).wrapping_mul(0x297A_2D39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Straight slopes between random heights at whole numbers.
pub fn ridge(x: f32, salt: i32) -> f32 {
    let cell = x.floor();
    let (left, right) = (random(cell as i32, salt), random(cell as i32 + 1, salt));
    left + (right - left) * (x - cell)
}
