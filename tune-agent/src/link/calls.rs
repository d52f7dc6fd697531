//! What the program's threads hand to the link, and how they wait for a reply.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::Thread;
use std::time::{Duration, Instant};

use super::message::{Call, Hello, Reply, Up};
use crate::{IS_WASM, forks, lock};

/// The longest that a load waits for the host.
pub const BRIEFLY: Duration = Duration::from_millis(500);
/// A call that waits longer asks this often whether the host is still there, and gives up if it is not.
const PING_EVERY: Duration = Duration::from_secs(5);

static OUTBOX: Mutex<Outbox> = Mutex::new(Outbox {
    is_open: false,
    is_far: false,
    new_host: None,
    waited_in_vain: Duration::ZERO,
    messages: Vec::new(),
    calls: 0,
    replies: 0,
    awaited: BTreeMap::new(),
});
static REPLIED: Condvar = Condvar::new();
/// The thread that writes to the host.
pub(crate) static SENDER: OnceLock<Thread> = OnceLock::new();
/// Stands for waking that thread, in a wasm module.
pub(crate) static WAS_WOKEN: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The thread that reads from the host runs some of the program's code, and cannot wait for itself.
    pub(crate) static IS_RECEIVER: Cell<bool> = const { Cell::new(false) };
}

pub(crate) type NewHost = (Box<dyn Write + Send>, Hello);
pub(crate) type Work = (Option<NewHost>, Vec<Up>);

struct Outbox {
    is_open: bool,
    /// Whether the host may be at the end of a slow link, which no load is to wait for.
    is_far: bool,
    /// The way to a new host, and what to tell it first, until the sending thread picks them up.
    new_host: Option<NewHost>,
    /// The patience of the most patient call that has given up since the host last replied.
    waited_in_vain: Duration,
    messages: Vec<Up>,
    calls: u32,
    replies: u64,
    awaited: BTreeMap<u32, Option<Reply>>,
}

impl Outbox {
    /// Gives its number.
    fn post(&mut self, call: Call) -> u32 {
        self.calls = self.calls.wrapping_add(1);
        self.messages.push(Up::Call { number: self.calls, call });
        wake();
        self.calls
    }
}

/// Has the link send what is new. It neither locks nor allocates.
pub fn wake() {
    if IS_WASM {
        WAS_WOKEN.store(true, Relaxed);
    } else if let Some(sender) = SENDER.get().filter(|_| !forks::is_child()) {
        sender.unpark();
    }
}

/// `None` if there is no host. A forked child has none, whatever its copy of the outbox says.
fn open_outbox() -> Option<MutexGuard<'static, Outbox>> {
    (!forks::is_child()).then(|| lock(&OUTBOX)).filter(|outbox| outbox.is_open)
}

/// Whether a host is linked.
pub fn is_linked() -> bool {
    open_outbox().is_some()
}

/// Sends a message after all that is new. Says whether there is a host.
pub fn send(message: Up) -> bool {
    let Some(mut outbox) = open_outbox() else { return false };
    outbox.messages.push(message);
    wake();
    true
}

/// Asks the host, after telling it all that is new. Gives `None` if there is none, or it takes too long.
/// Once it has, only a call with more patience waits, until the host is heard from again.
pub fn call(call: Call, patience: Duration) -> Option<Reply> {
    let mut outbox = open_outbox()?;
    let may_wait = !IS_WASM && !IS_RECEIVER.get() && (patience > BRIEFLY || !outbox.is_far);
    if !may_wait || patience <= outbox.waited_in_vain {
        return None;
    }
    let number = outbox.post(call);
    outbox.awaited.insert(number, None);
    let is_unanswered = |outbox: &mut Outbox| matches!(outbox.awaited.get(&number), Some(None));
    let started = Instant::now();
    let mut replies_at_ping = None;
    loop {
        let left = patience.saturating_sub(started.elapsed());
        let waited = REPLIED.wait_timeout_while(outbox, left.min(PING_EVERY), is_unanswered);
        outbox = waited.unwrap_or_else(PoisonError::into_inner).0;
        if !is_unanswered(&mut outbox) {
            break;
        }
        if left <= PING_EVERY || replies_at_ping == Some(outbox.replies) {
            outbox.waited_in_vain = outbox.waited_in_vain.max(patience);
            break;
        }
        replies_at_ping = Some(outbox.replies);
        outbox.post(Call::Ping);
    }
    outbox.awaited.remove(&number)?
}

pub(crate) fn deliver(number: u32, reply: Reply) {
    let mut outbox = lock(&OUTBOX);
    outbox.waited_in_vain = Duration::ZERO;
    outbox.replies += 1;
    if let Some(awaited) = outbox.awaited.get_mut(&number) {
        *awaited = Some(reply);
        REPLIED.notify_all();
    }
}

/// What the sending thread has to do, or `None` if there is no host.
pub(crate) fn take_work() -> Option<Work> {
    open_outbox().map(|mut outbox| (outbox.new_host.take(), std::mem::take(&mut outbox.messages)))
}

/// Starts or ends a link. Calls to the last host get no reply.
pub(crate) fn set_host(new_host: Option<NewHost>) {
    let mut outbox = lock(&OUTBOX);
    outbox.is_open = new_host.is_some();
    outbox.is_far = new_host.as_ref().is_some_and(|(_, hello)| hello.was_sent);
    outbox.waited_in_vain = Duration::ZERO;
    outbox.new_host = new_host;
    outbox.messages.clear();
    outbox.awaited.clear();
    wake();
    REPLIED.notify_all();
}
