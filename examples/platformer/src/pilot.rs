//! Plays the game by trying jumps in its head, with the same physics as the real thing.
//!
//! It knows nothing about the values, so it is as good at one setting of the sliders as at another.

use crate::ballistics::{Body, Physics, TICK};
use crate::enemies::Contact;
use crate::game::Surroundings;

/// Steps between two decisions.
pub const REACTION: u32 = 3;

/// How many steps ahead every plan is followed. One that is then in the air is followed down.
const FORESIGHT: u32 = 70;

pub fn wants_to_jump(body: &Body, physics: &Physics, around: &Surroundings) -> bool {
    if !body.can_jump(physics) {
        return false;
    }
    let now = rehearse(*body, Some(0), physics, around);
    let later = [1, 2, 4, 6, 8, 11, 14].map(|decisions| Some(decisions * REACTION));
    [None].into_iter().chain(later).all(|plan| now > rehearse(*body, plan, physics, around))
}

/// Scores a future with one deliberate jump, at step `jump_at`, and any that it takes to stay dry.
fn rehearse(mut body: Body, jump_at: Option<u32>, physics: &Physics, around: &Surroundings) -> i32 {
    let mut coins = around.coins.clone();
    let mut enemies = around.enemies.clone();
    let mut score = 0;
    for step in 0..FORESIGHT * 4 {
        if step >= FORESIGHT && body.grounded {
            break;
        }
        let is_reflex = step > jump_at.unwrap_or(0) && step % REACTION == 0 && is_at_an_edge(&body, around);
        if (jump_at == Some(step) || is_reflex) && body.can_jump(physics) {
            body.jump(physics);
            score -= 1;
        }
        body.step(physics, &around.level);
        if body.is_in_the_sea() {
            // A later splash leaves more time to think of something.
            return score - 1000 + step as i32;
        }
        score += 10 * coins.extract_if(.., |coin| coin.touches(&body)).count() as i32;
        enemies.retain(|enemy| {
            match enemy.contact_in((step + 1) as f32 * TICK, &body) {
                None => return true,
                Some(Contact::Hit) => score -= 100,
                Some(Contact::Stomp) => {
                    body.bounce(physics);
                    score += 25;
                }
            }
            false
        });
    }
    score
}

/// Whether the body is about to run off the land, or to drop below the next shore.
fn is_at_an_edge(body: &Body, around: &Surroundings) -> bool {
    let ahead = body.position.x + body.velocity.x * TICK * REACTION as f32;
    let island = around.level.island_at(ahead);
    let shore = around.level.island(island.number + 1).top;
    ahead > island.right && (body.grounded || (body.velocity.y < 0.0 && body.position.y < shore + 2.0))
}
