//! The game in words, for when there is no terminal to draw on.

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use crate::ballistics::Physics;
use crate::game::{Event, Game};

const FRAME: Duration = Duration::from_millis(33);

pub fn play() -> io::Result<()> {
    tune_runtime::start();
    let mut out = io::stdout().lock();
    let mut game = Game::new();
    let mut last_line = None;
    loop {
        for event in game.advance(FRAME) {
            writeln!(out, "{:7.1}s  {}", game.seconds(), describe(event, &game))?;
        }
        let line = game.speech.line(&game);
        if let Some(line) = line.as_ref().filter(|_| line != last_line) {
            writeln!(out, "{:7.1}s  says {line:?}", game.seconds())?;
        }
        last_line = line;
        thread::sleep(FRAME);
    }
}

fn describe(event: Event, game: &Game) -> String {
    match event {
        Event::Jump => {
            let Physics { jump_speed, gravity, .. } = Physics::tuned();
            format!("jumps {:.1} pixels high", jump_speed * jump_speed / (2.0 * gravity))
        }
        Event::Coin => format!("collects coin {}", game.collected.len()),
        Event::Stomp => format!("stomps enemy {}", game.stomped.len()),
        Event::Hit => "runs into an enemy".to_owned(),
        Event::Splash => "falls short, and takes a bubble to the next island".to_owned(),
    }
}
