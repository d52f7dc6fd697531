//! The score, the speech bubble and the line with the panel's address.

use unicode_width::UnicodeWidthStr;

use super::canvas::Canvas;
use super::color::Rgb;
use super::palette::Palette;
use crate::game::Game;

pub fn draw(canvas: &mut Canvas, palette: &Palette, game: &Game) {
    let coins = format!(" coins {} ", game.collected.len());
    let stomps = format!(" stomps {} ", game.stomped.len());
    canvas.write((1, 0), &coins, palette.coin, Rgb::INK);
    canvas.write((1 + coins.len() as i32, 0), &stomps, palette.enemy, Rgb::INK);

    if let Some(line) = game.speech.line(game) {
        // The bubble stays level while the hero jumps, or it could not be read.
        let (x, _) = canvas.locate(game.camera);
        let (column, row) = canvas.cell_of((x, 40.min(canvas.height - 6)));
        let line = format!(" {line} ");
        let column = column.min(canvas.columns - line.width() as i32).max(0);
        canvas.write((column, row), &line, Rgb::INK, Rgb::WHITE);
    }
}

pub fn footer(canvas: &mut Canvas, address: Option<&str>, message: Option<&str>) {
    let last_row = canvas.rows - 1;
    let dim = Rgb::WHITE.darker(0.45);
    canvas.write((canvas.columns - 8, last_row), "q quits", dim, Rgb::INK);
    if address.is_some() {
        canvas.write((canvas.columns - 19, 0), " e edits the line ", dim, Rgb::INK);
    }
    match address {
        Some(address) => {
            canvas.write((1, last_row), "Tune me:", dim, Rgb::INK);
            canvas.write((10, last_row), &format!("{address} "), Rgb::WHITE, Rgb::INK);
        }
        None => canvas.write((1, last_row), "Tuning is off.", dim, Rgb::INK),
    }

    let symbols: Vec<char> = message.unwrap_or_default().chars().collect();
    let lines = symbols.chunks((canvas.columns - 2).max(1) as usize);
    for (row, line) in (last_row - lines.len() as i32..).zip(lines) {
        let line: String = line.iter().collect();
        canvas.write((0, row), &format!(" {line} "), Rgb::WHITE, Rgb::INK);
    }
}
