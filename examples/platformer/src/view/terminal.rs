//! Takes over the terminal, and gives it back as it was.

use std::io::{self, Write};
use std::panic;
use std::time::Instant;

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::style::{self, Color, ResetColor, SetBackgroundColor, SetForegroundColor};
use crossterm::{cursor, execute, queue, terminal};

use super::canvas::Canvas;
use super::color::Rgb;

pub struct Terminal {
    /// What each row was last drawn with, so that a still row is not sent again.
    rows: Vec<Vec<u8>>,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        // A panic's message is printed before `drop` runs, and would vanish with the game's screen.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            restore();
            report(info);
        }));
        // The colours are the picture, so `NO_COLOR` would leave nothing to see.
        style::force_color_output(true);
        terminal::enable_raw_mode()?;
        let opened = Self { rows: Vec::new() };
        execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        Ok(opened)
    }

    pub fn size(&self) -> io::Result<(u16, u16)> {
        terminal::size()
    }

    /// Waits for the deadline, unless the player asks to leave first. `e` calls `edit`.
    pub fn quits_before(&mut self, deadline: Instant, edit: impl Fn()) -> io::Result<bool> {
        while event::poll(deadline.saturating_duration_since(Instant::now()))? {
            match event::read()? {
                Event::Key(key) => match key.code {
                    KeyCode::Char('q') | KeyCode::Esc => return Ok(true),
                    KeyCode::Char('e') if key.is_press() => edit(),
                    KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                        return Ok(true);
                    }
                    _ => {}
                },
                Event::Resize(..) => self.rows.clear(),
                _ => {}
            }
        }
        Ok(false)
    }

    pub fn show(&mut self, canvas: &Canvas) -> io::Result<()> {
        self.rows.resize(canvas.rows as usize, Vec::new());
        let mut frame = Vec::new();
        queue!(frame, terminal::BeginSynchronizedUpdate)?;
        for (row, shown) in (0..).zip(&mut self.rows) {
            let encoded = encode(canvas, row)?;
            if encoded != *shown {
                frame.extend(&encoded);
                *shown = encoded;
            }
        }
        queue!(frame, terminal::EndSynchronizedUpdate)?;
        let mut out = io::stdout().lock();
        out.write_all(&frame)?;
        out.flush()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    // Leaving the alternate screen twice would move the cursor back over a panic's message.
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ =
            execute!(io::stdout(), ResetColor, cursor::Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

fn encode(canvas: &Canvas, row: i32) -> io::Result<Vec<u8>> {
    let color = |Rgb(r, g, b)| Color::Rgb { r, g, b };
    let mut bytes = Vec::new();
    let (mut ink, mut paper) = (None, None);
    queue!(bytes, cursor::MoveTo(0, row as u16))?;
    for column in 0..canvas.columns {
        let cell = canvas.cell(column, row);
        let Some(symbol) = cell.symbol else { continue };
        if symbol != ' ' && ink.replace(cell.ink) != Some(cell.ink) {
            queue!(bytes, SetForegroundColor(color(cell.ink)))?;
        }
        if paper.replace(cell.paper) != Some(cell.paper) {
            queue!(bytes, SetBackgroundColor(color(cell.paper)))?;
        }
        write!(bytes, "{symbol}")?;
    }
    Ok(bytes)
}
