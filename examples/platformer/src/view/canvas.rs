//! A picture of a part of the world, with text on top.

use unicode_width::UnicodeWidthChar;

use super::color::Rgb;
use crate::vector::Vec2;

/// Rows at the bottom of the terminal that hold only text.
const FOOTER_ROWS: i32 = 1;

/// The height in pixels that the scene is composed for. A terminal with twice the room zooms in.
const STAGE_HEIGHT: i32 = 44;

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// `None` where a wide character to the left reaches into this cell.
    pub symbol: Option<char>,
    pub ink: Rgb,
    pub paper: Rgb,
}

/// Pixels count from the bottom left, and text cells from the top left.
pub struct Canvas {
    pub width: i32,
    pub height: i32,
    pub columns: i32,
    pub rows: i32,
    /// The point of the world that is at the bottom left.
    pub origin: (i32, i32),
    zoom: i32,
    pixels: Vec<Rgb>,
    text: Vec<Option<Cell>>,
}

impl Canvas {
    pub fn new(columns: u16, rows: u16, camera: Vec2) -> Self {
        let (columns, rows) = (i32::from(columns), i32::from(rows));
        let half_rows = (rows - FOOTER_ROWS).max(0) * 2;
        let zoom = (half_rows / STAGE_HEIGHT).min(columns / 72).max(1);
        let (width, height) = (columns / zoom + 1, half_rows / zoom + 1);
        Self {
            width,
            height,
            columns,
            rows,
            origin: (camera.x as i32 - width / 4, (camera.y as i32 + 14 - height).max(0)),
            zoom,
            pixels: vec![Rgb::INK; (width * height) as usize],
            text: vec![None; (columns * rows) as usize],
        }
    }

    /// The pixel that shows a point of the world.
    pub fn locate(&self, point: Vec2) -> (i32, i32) {
        (point.x.round() as i32 - self.origin.0, point.y.round() as i32 - self.origin.1)
    }

    /// The column and row that show a pixel.
    pub fn cell_of(&self, (x, y): (i32, i32)) -> (i32, i32) {
        (x * self.zoom, self.rows - FOOTER_ROWS - 1 - y * self.zoom / 2)
    }

    pub fn put(&mut self, x: i32, y: i32, color: Rgb) {
        if let Some(index) = self.index(x, y) {
            self.pixels[index] = color;
        }
    }

    pub fn tint(&mut self, x: i32, y: i32, color: Rgb, opacity: f32) {
        if let Some(index) = self.index(x, y) {
            self.pixels[index] = self.pixels[index].mix(color, opacity);
        }
    }

    pub fn pixel(&self, x: i32, y: i32) -> Rgb {
        self.index(x, y).map_or(Rgb::INK, |index| self.pixels[index])
    }

    /// Writes as much of `text` as fits. Control characters, which would steer the terminal, are left out.
    pub fn write(&mut self, (mut column, row): (i32, i32), text: &str, ink: Rgb, paper: Rgb) {
        for symbol in text.chars() {
            let width = symbol.width().unwrap_or(0) as i32;
            if (0..self.rows).contains(&row) && column >= 0 && column + width <= self.columns {
                for part in 0..width {
                    let cell = Cell { symbol: (part == 0).then_some(symbol), ink, paper };
                    self.text[(row * self.columns + column + part) as usize] = Some(cell);
                }
            }
            column += width;
        }
    }

    pub fn cell(&self, column: i32, row: i32) -> Cell {
        self.text[(row * self.columns + column) as usize].unwrap_or_else(|| {
            let lower = (self.rows - FOOTER_ROWS - 1 - row) * 2;
            let [paper, ink] = [lower + 1, lower].map(|y| self.pixel(column / self.zoom, y.div_euclid(self.zoom)));
            Cell { symbol: Some(if ink == paper { ' ' } else { '▄' }), ink, paper }
        })
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        (x >= 0 && x < self.width && y >= 0 && y < self.height).then(|| (y * self.width + x) as usize)
    }
}
