//! The sea, the islands and everything on them.

use super::canvas::Canvas;
use super::color::Rgb;
use super::palette::Palette;
use super::sprites::{self, animate};
use crate::game::{Event, Game};
use crate::hero::Hero;
use crate::level::Island;
use crate::noise::random;
use crate::waves::Kind;

const SEA_LEVEL: i32 = 4;

pub fn draw(canvas: &mut Canvas, palette: &Palette, game: &Game) {
    let seconds = game.seconds();
    let left = canvas.origin.0 as f32;
    let stretch = left - 20.0..=left + canvas.width as f32 + 20.0;
    for island in game.level.islands(stretch.clone()) {
        plants(canvas, palette, island);
        land(canvas, palette, island);
    }

    let around = game.surroundings(stretch);
    for coin in around.coins {
        let (x, y) = canvas.locate(coin.position);
        let sprite = animate(&sprites::COIN, seconds * 6.0 + f32::from(coin.id.1));
        sprites::draw(canvas, sprite, (x, y - 2), palette.coin);
    }
    for enemy in around.enemies {
        let sprite = match enemy.kind {
            Kind::Slime => animate(&sprites::SLIME, seconds * 3.0),
            Kind::Bat => animate(&sprites::BAT, seconds * 6.0),
        };
        sprites::draw(canvas, sprite, canvas.locate(enemy.position_in(0.0)), palette.enemy);
    }
    for spark in &game.sparks {
        let (color, opacity) = match spark.cause {
            Event::Jump => (Rgb::WHITE, 0.3),
            Event::Coin => (palette.coin, 1.2),
            Event::Stomp => (palette.enemy, 1.5),
            Event::Hit => (palette.hero, 1.5),
            Event::Splash => (palette.sea.lighter(0.7), 1.5),
        };
        let (x, y) = canvas.locate(spark.position);
        canvas.tint(x, y, color, spark.life * opacity);
    }
    hero(canvas, palette, &game.hero);
    sea(canvas, palette, seconds);
}

fn land(canvas: &mut Canvas, palette: &Palette, island: Island) {
    let (left, right, top) = (island.left as i32, island.right as i32, island.top as i32);
    for x in left..right {
        let from_edge = (x - left).min(right - 1 - x);
        let turf = 2 + i32::from(random(x, 31) < 0.45);
        for y in 0..top {
            let depth = top - 1 - y;
            let color = match depth {
                0 if from_edge == 0 => continue,
                0 => palette.grass.lighter(0.3),
                _ if depth < turf => palette.grass.darker(0.15 * depth as f32),
                _ if from_edge == 0 => continue,
                _ if depth == turf || from_edge == 1 => palette.soil.darker(0.45),
                _ if random(x / 2, y) < 0.1 => palette.soil.lighter(0.12),
                _ => palette.soil.darker(0.035 * depth as f32),
            };
            canvas.put(x - canvas.origin.0, y - canvas.origin.1, color);
        }
    }
}

fn plants(canvas: &mut Canvas, palette: &Palette, island: Island) {
    let leaves = palette.grass.mix(palette.mountains, 0.5);
    for (sprite, salt) in [(sprites::TREE, 41), (sprites::BUSH, 42), (sprites::BUSH, 43)] {
        let root = island.surface(0.12 + 0.76 * random(island.number, salt));
        sprites::draw(canvas, sprite, canvas.locate(root), leaves);
    }
    for x in island.left as i32 + 2..island.right as i32 - 2 {
        let color = match random(x, 44) {
            0.0..0.04 => palette.horizon.lighter(0.5),
            0.04..0.2 => palette.grass,
            _ => continue,
        };
        canvas.put(x - canvas.origin.0, island.top as i32 - canvas.origin.1, color);
    }
}

fn hero(canvas: &mut Canvas, palette: &Palette, hero: &Hero) {
    for (age, &point) in hero.trail.iter().enumerate() {
        let (x, y) = canvas.locate(point);
        canvas.tint(x, y, Rgb::WHITE, 0.3 * (1.0 - age as f32 / hero.trail.len() as f32));
    }
    let body = &hero.body;
    let sprite = if body.grounded { animate(&sprites::RUNNING, body.position.x / 4.0) } else { sprites::LEAPING };
    let is_flashing = (hero.dazed * 10.0) as i32 % 2 == 1;
    let (x, y) = canvas.locate(body.position);
    sprites::draw(canvas, sprite, (x, y), if is_flashing { Rgb::WHITE } else { palette.hero });

    if hero.rescue.is_some() {
        for up in -8..=8 {
            for across in -8..=8 {
                let opacity = match (across as f32).hypot(up as f32) {
                    0.0..6.5 => 0.15,
                    6.5..7.5 => 0.65,
                    _ => continue,
                };
                canvas.tint(x + across, y + 4 + up, palette.sea.lighter(0.8), opacity);
            }
        }
    }
}

fn sea(canvas: &mut Canvas, palette: &Palette, seconds: f32) {
    for x in 0..canvas.width {
        let along = (x + canvas.origin.0) as f32;
        let swell = (along * 0.22 + seconds * 2.0).sin() + (along * 0.09 - seconds).sin();
        let surface = SEA_LEVEL - 1 + i32::from(swell > 0.3) - canvas.origin.1;
        for y in 0..surface {
            canvas.tint(x, y, palette.sea, 0.62 + 0.1 * (surface - y) as f32);
        }
        canvas.tint(x, surface - 1, palette.sea.lighter(0.6), 0.5);
    }
}
