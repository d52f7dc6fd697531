pub fn run(_: &mut [f32]) {
    super::damped!(inline_tweak::release_tweak!(0.75f32))
}
