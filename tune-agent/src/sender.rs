//! Tells the host what is new, in steps that a thread takes, or the script of a web page.

use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::board::board;
use crate::extension::Extension;
use crate::message::{Reads, Up};
use crate::program::AUTO_ROOT;
use crate::{calls, plot, rhythm, wire};

/// While a panel is open, reads and plots are looked for, since reporting them would cost the
/// program: this often while there are some, and more rarely as the quiet lasts.
const PACE: Duration = Duration::from_millis(30);
const IDLE_PACE: Duration = Duration::from_millis(150);
const SLOWEST_PACE: Duration = Duration::from_secs(1);
const SWEEP_EVERY: Duration = Duration::from_secs(1);
const TRACE_EVERY: Duration = Duration::from_millis(100);

/// Its times are those of [`crate::clock`].
pub struct Sender {
    writer: Option<Box<dyn Write + Send>>,
    last_news: Duration,
    next_look: Duration,
    next_sweep: Duration,
    next_reads: Duration,
}

impl Sender {
    pub const fn new() -> Self {
        let start = Duration::ZERO;
        Self { writer: None, last_news: start, next_look: start, next_sweep: start, next_reads: start }
    }

    /// Does what is due. Gives the pause until the next step, which [`calls::wake`] may cut short.
    pub fn step(&mut self, now: Duration, extension: &dyn Extension) -> Duration {
        // A look that was put off is due soon as well.
        let mut is_look_due_soon = true;
        if now >= self.next_look {
            is_look_due_soon = board().look(now);
            is_look_due_soon |= extension.look_at_rhythms(now);
            self.next_look = now + rhythm::GRACE / 2;
        }
        if AUTO_ROOT.get().is_some() && now >= self.next_sweep {
            board().sweep();
            self.next_sweep = now + SWEEP_EVERY;
        }
        if self.send_news(now, extension) {
            self.last_news = now;
        }
        let is_tracing = board().sites.tracer.trace.is_on;
        let is_watched = plot::IS_WATCHED.load(Relaxed);
        let quiet = now.saturating_sub(self.last_news);
        if is_tracing || (is_watched && quiet < IDLE_PACE) {
            PACE
        } else if is_look_due_soon {
            rhythm::GRACE
        } else if is_watched {
            (quiet / 5).clamp(IDLE_PACE, SLOWEST_PACE)
        } else {
            // Code that seemed to be set-up can run again at any time, and wakes nobody.
            SWEEP_EVERY
        }
    }

    /// Says whether there were any.
    fn send_news(&mut self, now: Duration, extension: &dyn Extension) -> bool {
        // Taken first, so that whatever happened before one of these messages is told before it.
        let Some((new_host, messages)) = calls::take_work() else {
            self.writer = None;
            return false;
        };
        let is_new_host = new_host.is_some();
        let mut news = Vec::new();
        if let Some((writer, hello)) = new_host {
            self.writer = Some(writer);
            board().forget_host();
            news.push(Up::Hello { hello });
        }
        // Taken before the news, which tell of the sites and files that they name.
        let reads = self.take_reads(now, !messages.is_empty(), extension);
        news.extend(board().news());
        news.extend(extension.news(is_new_host).into_iter().chain(reads).chain(plot::news()).chain(messages));
        self.writer.take_if(|writer| wire::send(writer, &news).is_err());
        !news.is_empty()
    }

    /// What the host's trace asks for, if that is due. In a capture it is due before every answer.
    fn take_reads(&mut self, now: Duration, is_answering: bool, extension: &dyn Extension) -> Option<Up> {
        let mut board = board();
        let trace = &board.sites.tracer.trace;
        let is_due = now >= self.next_reads || (trace.is_all && is_answering);
        if !trace.is_on || !is_due {
            return None;
        }
        self.next_reads = now + TRACE_EVERY;
        let (is_all, files) = (trace.is_all, trace.files.clone());
        let sites = board.take_reads();
        drop(board);
        let mut reads = Reads { sites, ..extension.take_reads() };
        reads.files.retain(|file| is_all || files.contains(file));
        reads.texts.retain(|(file, _)| is_all || files.contains(file));
        (reads != Reads::default()).then_some(Up::Reads { reads })
    }
}
