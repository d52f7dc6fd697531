//! The agent's two threads: one finds a host and does what it says, and one tells it what is new.
//!
//! When a host goes, the program keeps its values and the next host is looked for.

use std::collections::HashSet;
use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use crate::board::{board, drop_replaced};
use crate::busy::{Busy, has_live_allocator};
use crate::extension::{Extension, Hosting, Stream};
use crate::message::{Clues, Down, Hello, Origin, Question, Up, Update};
use crate::sync::lock;
use crate::{calls, dial, is_live, plot, say, threads, wire};

/// The longest that a program's start waits for its pending edits.
const START_PATIENCE: Duration = Duration::from_secs(3);
/// How often a host is looked for: this soon at first, and then ever more rarely.
const FIRST_RETRY: Duration = Duration::from_millis(10);
const LAST_RETRY: Duration = Duration::from_secs(1);
/// While a panel is open, reads and plots are looked for, since reporting them would cost the
/// program: this often while there are some, and more rarely as the quiet lasts.
const PACE: Duration = Duration::from_millis(30);
const IDLE_PACE: Duration = Duration::from_millis(150);
const SLOWEST_PACE: Duration = Duration::from_secs(1);
const SWEEP_EVERY: Duration = Duration::from_secs(1);

/// When the start stops waiting, once it has begun.
static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);
static HAS_STARTED: AtomicBool = AtomicBool::new(false);
static STARTED: Condvar = Condvar::new();
/// The workspace of an `--auto` build.
pub(crate) static AUTO_ROOT: OnceLock<&'static str> = OnceLock::new();
static HOST: Mutex<Option<Host>> = Mutex::new(None);

/// What the latest host said of itself.
#[derive(Clone)]
pub struct Host {
    /// The root of its workspace.
    pub root: PathBuf,
    /// The address of its panel.
    pub address: Option<String>,
}

/// The latest host, even if it has gone.
pub fn host() -> Option<Host> {
    lock(&HOST).clone()
}

/// When the program was linked.
pub(crate) fn built() -> SystemTime {
    static BUILT: OnceLock<SystemTime> = OnceLock::new();
    let modified = || env::current_exe()?.metadata()?.modified();
    *BUILT.get_or_init(|| modified().unwrap_or(UNIX_EPOCH))
}

/// Starts the link if values are live, and waits until the pending edits are in force.
pub fn start(origin: impl FnOnce() -> Origin, extension: &'static dyn Extension) {
    if HAS_STARTED.load(Acquire) || calls::IS_RECEIVER.get() {
        return;
    }
    let _busy = Busy::enter();
    let is_first = || {
        let mut deadline = lock(&DEADLINE);
        deadline.is_none() && deadline.replace(Instant::now() + START_PATIENCE).is_none()
    };
    if !is_live() {
        return;
    }
    if is_first() {
        let origin = AUTO_ROOT.get().map_or_else(origin, |&root| Origin::Root { root: root.to_owned() });
        if let Err(cause) = spawn_threads(origin, extension) {
            say(&format!("values will not change: cannot start a thread: {cause}"));
            end_start();
        }
    } else if has_live_allocator() {
        // This may be one of the threads that the start is waiting for.
        return;
    }
    let deadline = lock(&DEADLINE);
    let left = deadline.map_or(Duration::ZERO, |deadline| deadline.saturating_duration_since(Instant::now()));
    let waited = STARTED.wait_timeout_while(deadline, left, |_| !HAS_STARTED.load(Acquire));
    drop(waited.unwrap_or_else(PoisonError::into_inner));
    HAS_STARTED.store(true, Release);
}

fn end_start() {
    let _deadline = lock(&DEADLINE);
    HAS_STARTED.store(true, Release);
    STARTED.notify_all();
}

fn spawn_threads(origin: Origin, extension: &'static dyn Extension) -> std::io::Result<()> {
    // Read here, since the program may change its folder or its environment next.
    let text = |path: PathBuf| path.display().to_string();
    let clues = Clues {
        origin,
        executable: env::current_exe().map(text).unwrap_or_default(),
        package_folder: env::var("CARGO_MANIFEST_DIR").ok(),
        package: env::var("CARGO_PKG_NAME").ok(),
        working_folder: env::current_dir().map(text).ok(),
    };
    let named_host = env::var("TUNE_HOST").ok().filter(|address| !address.is_empty());
    threads::keep_library_loaded();
    let sender = threads::spawn("tune-sender", move || report(extension))?;
    calls::SENDER.get_or_init(|| sender);
    let receiver = Receiver { clues, named_host, extension, refused_by: HashSet::new(), said: HashSet::new() };
    threads::spawn("tune-agent", move || receiver.run()).map(drop)
}

struct Receiver {
    clues: Clues,
    /// What `TUNE_HOST` says.
    named_host: Option<String>,
    extension: &'static dyn Extension,
    refused_by: HashSet<String>,
    said: HashSet<String>,
}

impl Receiver {
    fn run(mut self) {
        calls::IS_RECEIVER.set(true);
        let mut pause = FIRST_RETRY;
        for is_first_try in std::iter::once(true).chain(std::iter::repeat(false)) {
            if self.join_a_host(is_first_try) {
                pause = FIRST_RETRY;
            }
            end_start();
            std::thread::sleep(pause);
            pause = LAST_RETRY.min(pause * 2);
        }
    }

    /// Returns when the host has gone. Says whether there was one.
    fn join_a_host(&mut self, is_first_try: bool) -> bool {
        if self.named_host.clone().is_some_and(|address| self.join_at(address, true)) {
            return true;
        }
        let roots = match self.extension.find_host(&self.clues, is_first_try) {
            Hosting::Here(stream) => return self.follow(stream, false) == Some(true),
            Hosting::In(root) => vec![root],
            Hosting::Unknown => dial::likely_roots(&self.clues),
        };
        roots.iter().filter_map(|root| dial::running_host(root)).any(|address| self.join_at(address, false))
    }

    fn join_at(&mut self, address: String, was_sent: bool) -> bool {
        if self.refused_by.contains(&address) {
            return false;
        }
        match dial::connect(&address).map(|stream| self.follow(stream, was_sent)) {
            Ok(Some(was_welcome)) => return was_welcome,
            Ok(None) => drop(self.refused_by.insert(address)),
            // A host that has been there and has gone is no news.
            Err(_) if was_sent && host().is_some() => {}
            Err(cause) => {
                let place = address.split('#').next().unwrap_or_default();
                let message = format!("cannot join the host at {}: {cause}", place.escape_debug());
                if self.said.insert(message.clone()) {
                    say(&message);
                }
            }
        }
        false
    }

    /// Does what a host says until it goes. Says whether it got as far as a welcome, or `None` if it refused.
    fn follow(&self, Stream { mut reader, writer }: Stream, was_sent: bool) -> Option<bool> {
        let hello = Hello {
            clues: self.clues.clone(),
            process: std::process::id(),
            built: built().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u64),
            is_auto: AUTO_ROOT.get().is_some(),
            was_sent,
        };
        calls::set_host(Some((writer, hello)));
        let mut outcome = Some(false);
        while let Ok(message) = wire::receive(&mut reader) {
            match message {
                Down::Welcome { root, address } => {
                    *lock(&HOST) = Some(Host { root: root.into(), address });
                    outcome = Some(true);
                    end_start();
                }
                Down::Refused => {
                    outcome = None;
                    break;
                }
                Down::Update { update } => self.take_in(update),
                Down::Say { message } => say(&message),
                Down::Watch { on } => {
                    plot::IS_WATCHED.store(on, Relaxed);
                    calls::wake();
                }
                Down::Capture { on } => board().capture(on),
                Down::Look { file } => self.extension.look(file),
                Down::Ask { number, question } => {
                    let refusal = match question {
                        Question::Ready => None,
                        Question::Reloaded => {
                            self.extension.reload_saved();
                            None
                        }
                        Question::Vet { file, text } => self.extension.vet(file, &text),
                    };
                    calls::send(Up::Answer { number, refusal });
                }
                Down::Reply { number, reply } => calls::deliver(number, reply),
            }
        }
        plot::IS_WATCHED.store(false, Relaxed);
        calls::set_host(None);
        outcome
    }

    fn take_in(&self, Update { is_whole, values, overlays }: Update) {
        let reloads = self.extension.overlay(overlays, is_whole);
        let mut board = board();
        if is_whole {
            board.forget_values();
        }
        board.submit(values, reloads);
        if !HAS_STARTED.load(Acquire) {
            // The program may have called `frame()` before its first read.
            board.land_values();
        }
        drop(board);
        drop_replaced();
        if plot::IS_WATCHED.load(Relaxed) {
            calls::wake();
        }
    }
}

/// The sending thread. Only it writes, so a host that stalls holds up nothing else.
fn report(extension: &dyn Extension) {
    let mut writer = None;
    let (mut last_news, mut next_sweep) = (Instant::now(), Instant::now());
    loop {
        let is_auto = AUTO_ROOT.get().is_some();
        if is_auto && Instant::now() >= next_sweep {
            board().sweep();
            next_sweep = Instant::now() + SWEEP_EVERY;
        }
        if send_news(&mut writer, extension) {
            last_news = Instant::now();
        }
        match last_news.elapsed() {
            _ if !plot::IS_WATCHED.load(Relaxed) && !is_auto => std::thread::park(),
            _ if !plot::IS_WATCHED.load(Relaxed) => std::thread::park_timeout(SWEEP_EVERY),
            lately if lately < IDLE_PACE => std::thread::park_timeout(PACE),
            quiet => std::thread::park_timeout((quiet / 5).clamp(IDLE_PACE, SLOWEST_PACE)),
        }
    }
}

/// Says whether there were any.
fn send_news(writer: &mut Option<Box<dyn Write + Send>>, extension: &dyn Extension) -> bool {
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
    news.extend(board().news());
    news.extend(extension.news(is_new_host).into_iter().chain(plot::news()).chain(messages));
    writer.take_if(|writer| wire::send(writer, &news).is_err());
    !news.is_empty()
}
