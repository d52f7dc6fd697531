//! The thread that tells the host what is new. Only it writes, so a host that stalls holds up nothing else.

use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::board::board;
use crate::busy::Busy;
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

pub fn run(extension: &dyn Extension) {
    // It allocates under its locks, and runs none of the program's code but the allocator.
    let _busy = Busy::enter();
    let mut writer = None;
    let (mut last_news, mut next_sweep) = (Instant::now(), Instant::now());
    let (started, mut next_look) = (Instant::now(), Instant::now());
    let mut next_reads = Instant::now();
    loop {
        // A look that was put off is due soon as well.
        let mut is_look_due_soon = true;
        if Instant::now() >= next_look {
            is_look_due_soon = board().look(started.elapsed());
            is_look_due_soon |= extension.look_at_rhythms(started.elapsed());
            next_look = Instant::now() + rhythm::GRACE / 2;
        }
        let is_auto = AUTO_ROOT.get().is_some();
        if is_auto && Instant::now() >= next_sweep {
            board().sweep();
            next_sweep = Instant::now() + SWEEP_EVERY;
        }
        if send_news(&mut writer, &mut next_reads, extension) {
            last_news = Instant::now();
        }
        let is_tracing = board().sites.tracer.trace.is_on;
        match last_news.elapsed() {
            _ if is_tracing => std::thread::park_timeout(PACE),
            _ if is_look_due_soon && !plot::IS_WATCHED.load(Relaxed) => std::thread::park_timeout(rhythm::GRACE),
            // Code that seemed to be set-up can run again at any time, and does not wake this thread.
            _ if !plot::IS_WATCHED.load(Relaxed) => std::thread::park_timeout(SWEEP_EVERY),
            lately if lately < IDLE_PACE => std::thread::park_timeout(PACE),
            _ if is_look_due_soon => std::thread::park_timeout(rhythm::GRACE),
            quiet => std::thread::park_timeout((quiet / 5).clamp(IDLE_PACE, SLOWEST_PACE)),
        }
    }
}

/// Says whether there were any.
fn send_news(writer: &mut Option<Box<dyn Write + Send>>, next_reads: &mut Instant, extension: &dyn Extension) -> bool {
    // Taken first, so that whatever happened before one of these messages is told before it.
    let Some((new_host, messages)) = calls::take_work() else {
        *writer = None;
        return false;
    };
    let is_new_host = new_host.is_some();
    let mut news = Vec::new();
    if let Some((new_writer, hello)) = new_host {
        *writer = Some(new_writer);
        board().forget_host();
        news.push(Up::Hello { hello });
    }
    // Taken before the news, which tell of the sites and files that they name.
    let reads = take_reads(next_reads, !messages.is_empty(), extension);
    news.extend(board().news());
    news.extend(extension.news(is_new_host).into_iter().chain(reads).chain(plot::news()).chain(messages));
    writer.take_if(|writer| wire::send(writer, &news).is_err());
    !news.is_empty()
}

/// What the host's trace asks for, if that is due. In a capture it is due before every answer.
fn take_reads(next: &mut Instant, is_answering: bool, extension: &dyn Extension) -> Option<Up> {
    let mut board = board();
    let trace = &board.sites.tracer.trace;
    let is_due = Instant::now() >= *next || (trace.is_all && is_answering);
    if !trace.is_on || !is_due {
        return None;
    }
    *next = Instant::now() + TRACE_EVERY;
    let (is_all, files) = (trace.is_all, trace.files.clone());
    let sites = board.take_reads();
    drop(board);
    let mut reads = Reads { sites, ..extension.take_reads() };
    reads.files.retain(|file| is_all || files.contains(file));
    reads.texts.retain(|(file, _)| is_all || files.contains(file));
    (reads != Reads::default()).then_some(Up::Reads { reads })
}
