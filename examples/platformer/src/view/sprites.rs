//! Pixel art. Every sprite is shaded from one colour, so that one picker restyles it.
//!
//! `#` is that colour, `+` a lighter and `-` a darker shade, `o` is white and `x` is ink.

use super::canvas::Canvas;
use super::color::Rgb;

pub type Sprite = &'static [&'static str];

#[rustfmt::skip]
pub const RUNNING: [Sprite; 2] = [
    &["....-...-.",
      "....##.##.",
      "....#####.",
      "o...##x#x.",
      "o#..#oooox",
      ".####ooo..",
      "..-####...",
      "...x..x..."],
    &["....-...-.",
      "....##.##.",
      "....#####.",
      "....##x#x.",
      "oo#.#oooox",
      ".####ooo..",
      "...-###...",
      "....xx...."],
];

#[rustfmt::skip]
pub const LEAPING: Sprite =
    &["....-...-.",
      "....##.##.",
      "....#####.",
      "....##x#x.",
      "....#oooox",
      "..###ooo..",
      "o##-####x.",
      "oo.x......"];

#[rustfmt::skip]
pub const SLIME: [Sprite; 2] = [
    &["..+++..",
      ".+####.",
      "#x##x##",
      "#######",
      ".-----."],
    &[".......",
      ".+++++.",
      "+x##x##",
      "#######",
      "-------"],
];

#[rustfmt::skip]
pub const BAT: [Sprite; 2] = [
    &["+.......+",
      "#+.#.#.+#",
      ".##x#x##.",
      "...###...",
      "....-...."],
    &[".........",
      "...#.#...",
      ".+#x#x#+.",
      "##.###.##",
      "-...-...-"],
];

#[rustfmt::skip]
pub const COIN: [Sprite; 4] = [
    &[".++.", "+o##", "+##-", ".--."],
    &[".++.", ".o#.", ".##.", ".--."],
    &["..+.", "..o.", "..#.", "..-."],
    &[".++.", ".#o.", ".##.", ".--."],
];

#[rustfmt::skip]
pub const BUSH: Sprite =
    &["..++#...",
      ".+####+.",
      "###-###-"];

#[rustfmt::skip]
pub const TREE: Sprite =
    &["...+++#....",
      ".++#####+..",
      "+####+####.",
      "###-######-",
      ".-###--##-.",
      "..--.x.--..",
      ".....x.....",
      ".....x.....",
      "....xx....."];

/// The frame of an animation that shows after `frames` have gone by.
pub fn animate(animation: &[Sprite], frames: f32) -> Sprite {
    animation[frames.abs() as usize % animation.len()]
}

/// Draws a sprite with the middle of its bottom row at the given pixel.
pub fn draw(canvas: &mut Canvas, sprite: Sprite, (x, y): (i32, i32), color: Rgb) {
    for (up, row) in (0..).zip(sprite.iter().rev()) {
        for (across, symbol) in (-(row.len() as i32) / 2..).zip(row.chars()) {
            let shade = match symbol {
                '#' => color,
                '+' => color.lighter(0.4),
                '-' => color.darker(0.35),
                'o' => Rgb::WHITE,
                'x' => Rgb::INK,
                _ => continue,
            };
            canvas.put(x + across, y + up, shade);
        }
    }
}
