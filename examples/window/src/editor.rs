//! An in-game editor made from `tune_runtime::table`. In a release build it shows nothing.

use macroquad::prelude::*;
use tune_runtime::table::{self, Kind, Value};

#[derive(Default)]
pub struct Editor {
    selected: usize,
    message: String,
}

impl Editor {
    pub fn run(&mut self) {
        let values = table::values();
        let Some(last) = values.len().checked_sub(1) else { return };
        let value = &values[self.selected.min(last)];
        let outcome = match get_last_key_pressed() {
            Some(key @ (KeyCode::Up | KeyCode::Down)) => {
                self.selected = (self.selected + if key == KeyCode::Up { last } else { 1 }) % values.len();
                Ok(String::new())
            }
            Some(KeyCode::Left) => table::set(&value.id, nudged(value, -1)).map(|()| String::new()),
            Some(KeyCode::Right) => table::set(&value.id, nudged(value, 1)).map(|()| String::new()),
            Some(KeyCode::Backspace) => table::reset(&value.id).map(|()| String::new()),
            Some(KeyCode::Enter) => table::apply().map(|applied| format!("{} written to the source", applied.written)),
            _ => Ok(self.message.clone()),
        };
        self.message = outcome.unwrap_or_else(|error| error.to_string());

        draw_text("Arrows edit, Backspace resets, Enter applies", 16.0, 28.0, 20.0, GRAY);
        for (row, value) in values.iter().enumerate() {
            let marker = if row == self.selected { '>' } else { ' ' };
            let line = format!("{marker} {:<10} {}", value.name, value.value);
            draw_text(&line, 16.0, 60.0 + 22.0 * row as f32, 22.0, if value.is_edited { GOLD } else { WHITE });
        }
        draw_text(&self.message, 16.0, screen_height() - 8.0, 18.0, ORANGE);
    }
}

/// The value that is `steps` away.
fn nudged(value: &Value, steps: i32) -> String {
    let number = |text: &str| text.parse::<f64>().unwrap_or_default();
    match &value.kind {
        Kind::Bool => (value.value == "false").to_string(),
        Kind::Choice(variants) => {
            let index = variants.iter().position(|variant| *variant == value.value).unwrap_or(0) as i32;
            variants[(index + steps).rem_euclid(variants.len() as i32) as usize].clone()
        }
        Kind::Int | Kind::Float => {
            format!("{:.4}", number(&value.value) + value.step.as_deref().map_or(1.0, number) * f64::from(steps))
        }
        _ => value.value.clone(),
    }
}
