//! The same loops with inline_tweak, in a file of their own because it finds its sites by counting.

pub fn sum(_: &mut [f32]) {
    super::repeat!(total => total + inline_tweak::release_tweak!(0.75f32))
}

pub fn damped(_: &mut [f32]) {
    super::repeat!(velocity => velocity * inline_tweak::release_tweak!(0.75f32) + 0.25)
}
