//! The colours that all others are mixed from. `color` gives each one a picker.

use tune_runtime::tune;

use super::color::Rgb;

pub struct Palette {
    pub sky: Rgb,
    pub horizon: Rgb,
    pub sun: Rgb,
    pub mountains: Rgb,
    pub sea: Rgb,
    pub grass: Rgb,
    pub soil: Rgb,
    pub hero: Rgb,
    pub coin: Rgb,
    pub enemy: Rgb,
}

impl Palette {
    pub fn tuned() -> Self {
        Self {
            sky: tune!(Rgb(30, 26, 84), color, group = "Colours"),
            horizon: tune!(Rgb(255, 132, 112), color, group = "Colours"),
            sun: tune!(Rgb(255, 226, 150), color, group = "Colours"),
            mountains: tune!(Rgb(54, 36, 96), color, group = "Colours"),
            sea: tune!(Rgb(28, 62, 128), color, group = "Colours"),
            grass: tune!(Rgb::hex(0x5F_CF_80), color, group = "Colours"),
            soil: tune!(Rgb::hex(0x7A_4A_4E), color, group = "Colours"),
            hero: tune!(Rgb::hex(0xFF_8A_3D), color, group = "Colours"),
            coin: tune!(Rgb::hex(0xFF_D2_3F), color, group = "Colours"),
            enemy: tune!(Rgb::hex(0x4F_D8_F0), color, group = "Colours"),
        }
    }
}
