//! Does what one host says.

use std::sync::atomic::Ordering::Relaxed;

use super::extension::{Extension, Stream};
use super::message::{Down, Hello, Question, Trace, Up, Update};
use super::{calls, latest_host, plot, plugin, shaders, wire};
use crate::board::{board, drop_replaced};
use crate::process::starting;
use crate::say;

/// How a link ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The host went after it had welcomed the program.
    Left,
    /// It went before that.
    Lost,
    Refused,
    Retired,
}

/// Returns when the host has gone, or has sent something that is no message.
pub fn follow(Stream { mut reader, writer }: Stream, hello: Hello, extension: &dyn Extension) -> Ending {
    calls::set_host(Some((writer, hello)));
    let mut ending = Ending::Lost;
    while matches!(ending, Ending::Lost | Ending::Left)
        && let Ok(message) = wire::receive(&mut reader)
    {
        ending = obey(message, extension).unwrap_or(ending);
    }
    hang_up();
    ending
}

/// Ends the link.
pub fn hang_up() {
    plot::IS_WATCHED.store(false, Relaxed);
    calls::set_host(None);
}

/// Does what one message says. Gives the link's ending from now on, if the message changes that.
pub fn obey(message: Down, extension: &dyn Extension) -> Option<Ending> {
    match message {
        Down::Welcome { root, address } => {
            latest_host::welcomed_by(latest_host::Host { root: root.into(), address });
            starting::end();
            return Some(Ending::Left);
        }
        Down::Refused => return Some(Ending::Refused),
        Down::Retire => return Some(Ending::Retired),
        Down::Update { update } => take_in(update, extension),
        Down::Supply { supply } => extension.supply(supply),
        Down::Say { message } => say(&message),
        Down::Watch { on } => {
            plot::IS_WATCHED.store(on, Relaxed);
            calls::wake();
        }
        Down::Trace { trace } => {
            if board().sites.trace == Trace::Off {
                // These were read before anybody asked.
                super::sender::take_look(crate::process::clock::now(), extension);
            }
            board().sites.set_trace(trace);
            calls::wake();
        }
        Down::Order { name, number } => plugin::add_order(name, number),
        Down::Shader { path, text } => shaders::want(path, text),
        Down::Reread { file } => extension.look(file),
        Down::Ask { number, question } => {
            calls::send(Up::Answer { number, refusal: answer(question, extension) });
        }
        Down::Reply { number, reply } => calls::deliver(number, reply),
    }
    None
}

/// Gives the refusal, if it is one.
fn answer(question: Question, extension: &dyn Extension) -> Option<String> {
    match question {
        Question::Ready => None,
        Question::Reloaded => {
            extension.reload_saved();
            None
        }
        Question::Vet { file, text } => extension.vet(file, &text),
    }
}

fn take_in(Update { is_whole, values, overlays }: Update, extension: &dyn Extension) {
    let reloads = extension.overlay(overlays, is_whole);
    let mut board = board();
    if is_whole {
        board.sites.forget_values();
    }
    board.submit(values, reloads);
    if !starting::has_ended() {
        // The program may have called `frame()` before its first read.
        board.land_values();
    }
    drop(board);
    drop_replaced();
    if plot::IS_WATCHED.load(Relaxed) {
        calls::wake();
    }
}
