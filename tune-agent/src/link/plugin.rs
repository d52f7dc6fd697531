//! What the plugin of a game engine calls.
//!
//! Under `--auto` the plugin cannot know which copy of this crate is the program's agent. So it gets the functions
//! through [`Common`](crate::read::Common), in a tuple of the standard library's types, which all copies share.

use std::sync::Mutex;

use super::message::{Game, SetUp, Up};
use super::{calls, shaders};
use crate::board::{self, tracking};
use crate::{forks, lock};

/// A game that has stopped taking orders must not fill the memory with them.
const MAX_ORDERS: usize = 256;

/// Whether what was read has changed, and the keys of the values among it. `None` if nothing was read.
type Reads = Option<(Box<dyn Fn() -> bool + Send + Sync>, Vec<u64>)>;
/// The fields of a [`Game`], and of each of its [`SetUp`]s.
type Report = (bool, f64, Vec<(u32, String, String, Vec<u64>, bool, String, bool)>);
type ForShaders = (fn(shaders::Report), fn() -> Option<shaders::Wanted>);
type Functions =
    (fn(&mut dyn FnMut()) -> Reads, fn() -> u32, fn(Report), fn(&str), fn() -> Vec<(String, f64)>, ForShaders);

/// The plugin's `engine.rs` spells the same type.
pub static FUNCTIONS: Functions =
    (track, board::land_for_plugin, report, press, take_orders, (shaders::report, shaders::take_wanted));

static ORDERS: Mutex<Vec<(String, f64)>> = Mutex::new(Vec::new());
/// With whether the host has heard of it.
static GAME: Mutex<Option<(Game, bool)>> = Mutex::new(None);

fn track(code: &mut dyn FnMut()) -> Reads {
    let ((), reads) = tracking::track(code);
    let keys = reads.keys();
    (!reads.is_empty()).then(|| (Box::new(move || reads.changed()) as Box<_>, keys))
}

fn report((is_paused, speed, set_ups): Report) {
    if forks::is_child() {
        return;
    }
    let set_up = |(number, schedule, name, keys, is_on, note, is_problem)| SetUp {
        number,
        schedule,
        name,
        keys,
        is_on,
        note,
        is_problem,
    };
    *lock(&GAME) = Some((Game { is_paused, speed, set_ups: set_ups.into_iter().map(set_up).collect() }, false));
    calls::wake();
}

fn press(key: &str) {
    calls::send(Up::Key { key: key.to_owned() });
}

fn take_orders() -> Vec<(String, f64)> {
    ORDERS.try_lock().map(|mut orders| std::mem::take(&mut *orders)).unwrap_or_default()
}

pub(super) fn add_order(name: String, number: f64) {
    let mut orders = lock(&ORDERS);
    if orders.len() < MAX_ORDERS {
        orders.push((name, number));
    }
}

/// What the host has yet to hear. A new host has heard nothing.
pub(super) fn news(is_new_host: bool) -> Option<Up> {
    let mut game = lock(&GAME);
    let (game, was_told) = game.as_mut()?;
    (!std::mem::replace(was_told, true) || is_new_host).then(|| Up::Game { game: game.clone() })
}
