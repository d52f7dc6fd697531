//! The game in pictures: two pixels to a character cell.

mod backdrop;
mod canvas;
mod captions;
mod color;
mod palette;
mod scene;
mod sprites;
mod terminal;

use std::io;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use self::canvas::Canvas;
use self::palette::Palette;
use self::terminal::Terminal;
use crate::game::Game;

const FRAME: Duration = Duration::from_millis(33);
const MESSAGE_TIME: Duration = Duration::from_secs(8);

pub fn play() -> io::Result<()> {
    // Anything printed to stderr would tear the picture, so the messages are drawn as a part of it.
    let (sender, messages) = mpsc::channel();
    tune_runtime::on_message(move |message| {
        let _ = sender.send((message.to_owned(), Instant::now()));
    });
    tune_runtime::start();

    let mut terminal = Terminal::open()?;
    let mut game = Game::new();
    let mut message = None;
    let mut last_frame = Instant::now();
    while !terminal.quits_before(last_frame + FRAME, || game.speech.edit(&game))? {
        let now = Instant::now();
        game.advance(now - last_frame);
        last_frame = now;

        let address = tune_runtime::address();
        // The address has a line of its own.
        let is_news = |text: &str| address.as_ref().is_none_or(|address| !text.contains(address));
        message = messages.try_iter().filter(|(text, _)| is_news(text)).last().or(message);
        message.take_if(|(_, since)| since.elapsed() > MESSAGE_TIME);

        let (columns, rows) = terminal.size()?;
        let mut canvas = Canvas::new(columns, rows, game.camera);
        let palette = Palette::tuned();
        backdrop::draw(&mut canvas, &palette, game.seconds());
        scene::draw(&mut canvas, &palette, &game);
        captions::draw(&mut canvas, &palette, &game);
        captions::footer(&mut canvas, address.as_deref(), message.as_ref().map(|(text, _)| &**text));
        terminal.show(&canvas)?;
    }
    Ok(())
}
