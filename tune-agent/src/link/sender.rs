//! Tells the host what is new, in steps that a thread takes, or the script of a web page.

use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;

use super::extension::Extension;
use super::message::{Reads, Trace, Up};
use super::{calls, plot, plugin, shaders, wire};
use crate::board::board;
use crate::lock;

/// While a panel is open, readings and plots are looked for, since reporting them would cost the
/// program: this often while there are some, and more rarely as the quiet lasts.
const PACE: Duration = Duration::from_millis(30);
const IDLE_PACE: Duration = Duration::from_millis(150);
/// A look costs each value that is being read one cold read.
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// While the program starts, and while the host asks for its reads.
const LOOK_CLOSELY_EVERY: Duration = Duration::from_millis(100);

/// Its times are those of [`crate::process::clock`].
pub struct Sender {
    writer: Option<Box<dyn Write + Send>>,
    last_news: Duration,
    last_look: Duration,
}

impl Sender {
    pub const fn new() -> Self {
        Self { writer: None, last_news: Duration::ZERO, last_look: Duration::ZERO }
    }

    /// Does what is due. Gives the pause until the next step, which [`calls::wake`] may cut short.
    pub fn step(&mut self, now: Duration, extension: &dyn Extension) -> Duration {
        // Taken first, so that whatever happened before one of these messages is told before it.
        let work = calls::take_work();
        let is_answering = work.as_ref().is_some_and(|(_, messages)| !messages.is_empty());
        // Taken before the news, which tell of the sites and files that they name.
        let reads = self.look_if_due(now, is_answering, extension);
        match work {
            Some(work) => self.send_news(now, work, reads, extension),
            None => self.writer = None,
        }
        let until_look = self.next_look().saturating_sub(now);
        let quiet = now.saturating_sub(self.last_news);
        match plot::is_watched() {
            true if quiet < IDLE_PACE => until_look.min(PACE),
            true => until_look.min(IDLE_PACE.max(quiet / 5)),
            false => until_look,
        }
    }

    fn next_look(&self) -> Duration {
        let sites = &board().sites;
        let is_close = sites.trace != Trace::Off || sites.look.is_starting();
        self.last_look + if is_close { LOOK_CLOSELY_EVERY } else { LOOK_EVERY }
    }

    /// Gives what the host has asked for. In a capture, a look is due before every answer.
    fn look_if_due(&mut self, now: Duration, is_answering: bool, extension: &dyn Extension) -> Option<Up> {
        let trace = board().sites.trace;
        if now < self.next_look() && !(trace == Trace::Exact && is_answering) {
            return None;
        }
        self.last_look = now;
        let reads = take_look(now, extension);
        let is_wanted = board().sites.trace != Trace::Off && reads != Reads::default();
        is_wanted.then_some(Up::Reads { reads })
    }

    fn send_news(&mut self, now: Duration, work: calls::Work, reads: Option<Up>, extension: &dyn Extension) {
        let (new_host, messages) = work;
        let is_new_host = new_host.is_some();
        let mut news = Vec::new();
        if let Some((writer, hello)) = new_host {
            self.writer = Some(writer);
            board().sites.forget_host();
            news.push(Up::Hello { hello });
        }
        news.extend(board().news());
        news.extend(plugin::news(is_new_host).into_iter().chain(shaders::news(is_new_host)));
        news.extend(extension.news(is_new_host).into_iter().chain(reads).chain(plot::news()).chain(messages));
        self.writer.take_if(|writer| wire::send(writer, &news).is_err());
        if !news.is_empty() {
            self.last_news = now;
        }
    }
}

/// Finds all that was read since the last look.
pub fn take_look(now: Duration, extension: &dyn Extension) -> Reads {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = lock(&TURN);
    let sites = board().sites.take_look(now);
    let mut look = board().sites.look;
    let reads = Reads { sites, ..extension.look_at_files(&mut look) };
    board().sites.look = look;
    reads
}
