//! Sky, sun, clouds, mountains and forest: each layer slides by at its own rate.

use tune_runtime::tune;

use super::canvas::Canvas;
use super::color::Rgb;
use super::palette::Palette;
use crate::noise::{random, ridge};
use crate::vector::Vec2;

pub fn draw(canvas: &mut Canvas, palette: &Palette, seconds: f32) {
    // How fast the scenery slides by. At 0 it stands still.
    let parallax: f32 = tune!(0.5, range = 0.0..=1.0, group = "Scenery");
    // The tallest peak, as a share of the picture's height.
    let mountain_height: f32 = tune!(0.62, range = 0.0..=1.0, group = "Scenery");

    let scroll = canvas.origin.0 as f32 * parallax;
    let peak = mountain_height * canvas.height as f32;
    sky(canvas, palette, seconds);
    sun(canvas, palette);
    clouds(canvas, palette, scroll * 0.1 + seconds);
    mountains(canvas, palette, scroll * 0.2, peak, 0.4);
    mountains(canvas, palette, scroll * 0.5, peak * 0.76, 0.16);
    forest(canvas, palette.mountains.darker(0.25), scroll);
}

fn sky(canvas: &mut Canvas, palette: &Palette, seconds: f32) {
    let stars = tune!(0.02, range = 0.0..=0.2, group = "Scenery");
    for y in 0..canvas.height {
        let altitude = (y as f32 / canvas.height as f32 - 0.3) / 0.7;
        let color = palette.horizon.mix(palette.sky, altitude * (1.6 - 0.6 * altitude));
        for x in 0..canvas.width {
            canvas.put(x, y, color);
            if altitude > 0.4 && random(x, y) < stars {
                let twinkle = 0.6 + 0.4 * (seconds * 2.0 + random(y, x) * 40.0).sin();
                canvas.tint(x, y, Rgb::WHITE, twinkle * (altitude - 0.4) * 1.4);
            }
        }
    }
}

fn sun(canvas: &mut Canvas, palette: &Palette) {
    // From the bottom left of the picture, as shares of its width and height.
    let sun_position = tune!(Vec2 { x: 0.74, y: 0.68 }, range = 0.0..=1.0, group = "Scenery");
    let sun_radius: f32 = tune!(6.0, range = 1.0..=24.0, group = "Scenery");

    let center_x = (sun_position.x * canvas.width as f32) as i32;
    let center_y = (sun_position.y * canvas.height as f32) as i32;
    let reach = (sun_radius * 3.0) as i32;
    for y in -reach..=reach {
        for x in -reach..=reach {
            let distance = (x as f32).hypot(y as f32);
            let glow = (1.0 - distance / reach as f32).max(0.0).powi(2) * 0.8;
            canvas.tint(center_x + x, center_y + y, palette.sun, glow.max(sun_radius + 0.5 - distance));
        }
    }
}

fn clouds(canvas: &mut Canvas, palette: &Palette, scroll: f32) {
    const SPACING: i32 = 34;
    let color = palette.horizon.lighter(0.45);
    let scroll = scroll as i32;
    for cloud in scroll / SPACING - 2..=(scroll + canvas.width) / SPACING + 1 {
        let left = cloud * SPACING - scroll;
        let bottom = (canvas.height as f32 * (0.55 + 0.33 * random(cloud, 11))) as i32;
        let length = 14 + (random(cloud, 12) * 12.0) as i32;
        for (y, from, to) in [(0, 0, length), (1, 3, length - 3), (2, 6, length / 2 + 3)] {
            for x in from..to {
                canvas.tint(left + x, bottom + y, color, 0.4 - 0.1 * y as f32);
            }
        }
    }
}

/// `haze` is how much of the horizon's colour lies over the range: more for a more distant one.
fn mountains(canvas: &mut Canvas, palette: &Palette, scroll: f32, peak: f32, haze: f32) {
    let salt = (haze * 100.0) as i32;
    let color = palette.mountains.mix(palette.horizon, haze);
    let sink = canvas.origin.1 / 4;
    for x in 0..canvas.width {
        let along = x as f32 + scroll.floor();
        let shape = 0.82 * ridge(along / 17.0, salt) + 0.18 * ridge(along / 5.0, salt + 1);
        let top = (peak * (0.42 + 0.58 * shape)) as i32 - sink;
        for y in 0..top {
            let mist = 0.3 * (1.0 - y as f32 / peak);
            canvas.put(x, y, color.mix(palette.horizon, mist));
        }
        canvas.tint(x, top - 1, palette.sun, 0.22);
    }
}

fn forest(canvas: &mut Canvas, color: Rgb, scroll: f32) {
    const SPACING: i32 = 5;
    let scroll = scroll as i32;
    let sink = canvas.origin.1 / 2;
    for tree in scroll / SPACING - 2..=(scroll + canvas.width) / SPACING + 2 {
        let trunk = tree * SPACING - scroll;
        let tip = (8.0 + 9.0 * ridge(tree as f32 / 5.0, 21) + 5.0 * random(tree, 22)) as i32 - sink;
        for y in 0..=tip {
            let drop = tip - y;
            let spread = ((drop + 1) / 2 - drop / 4).min(4);
            for x in -spread..=spread {
                canvas.put(trunk + x, y, color);
            }
        }
    }
}
