//! A fountain to tune, in the browser panel or in the game's own editor.

mod editor;
mod fountain;

use macroquad::prelude::*;
use tune_runtime::{plot, tune};

#[macroquad::main("tune")]
async fn main() {
    let mut editor = editor::Editor::default();
    let mut fountain = fountain::Fountain::default();
    loop {
        tune_runtime::frame();
        clear_background(Color::from_hex(tune!(0x10_14_20, name = "sky", color)));
        fountain.advance(get_frame_time());
        fountain.draw();
        plot!("height", fountain.height());
        editor.run();
        next_frame().await;
    }
}
