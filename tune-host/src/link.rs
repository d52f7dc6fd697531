//! The host's end of the link to one program. Sending never waits for the program.

use std::io::Write;
use std::sync::mpsc::{self, Sender};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tune_agent::message::{Down, Question};
use tune_agent::{lock, threads, wire};
use tune_source::printable;

/// How long an answer is waited for. The program may be stopped in a debugger.
pub const PATIENCE: Duration = Duration::from_secs(2);

pub struct Link {
    /// Whether the program is in a web page, which must learn neither the token nor the source.
    pub is_page: bool,
    outgoing: Sender<Down>,
    questions: Mutex<Questions>,
    answered: Condvar,
}

/// A program answers in order.
#[derive(Default)]
struct Questions {
    asked: u32,
    answered: u32,
    /// The answers that refuse something, until they are picked up.
    refusals: Vec<(u32, String)>,
    /// Whether it has gone, or has let a question time out and not answered since.
    is_silent: bool,
}

/// A question that was sent.
pub struct Asked<'a> {
    link: &'a Link,
    number: u32,
    at: Instant,
}

impl Link {
    /// The link ends when a write fails, or when this is dropped.
    pub fn new(mut writer: Box<dyn Write + Send>, is_page: bool) -> std::io::Result<Self> {
        let (outgoing, queue) = mpsc::channel::<Down>();
        threads::spawn("tune-link", move || {
            while let Ok(first) = queue.recv() {
                let messages: Vec<Down> = std::iter::once(first).chain(queue.try_iter()).collect();
                if wire::send(&mut writer, &messages).is_err() {
                    return;
                }
            }
        })?;
        Ok(Self { is_page, outgoing, questions: Mutex::default(), answered: Condvar::new() })
    }

    pub fn send(&self, message: Down) {
        // The thread that reads from the program notices when it has gone.
        let _ = self.outgoing.send(message);
    }

    /// Has the program print a line.
    pub fn say(&self, message: &str) {
        self.send(Down::Say { message: printable(message) });
    }

    pub fn ask(&self, question: Question) -> Asked<'_> {
        let mut questions = lock(&self.questions);
        questions.asked += 1;
        self.send(Down::Ask { number: questions.asked, question });
        Asked { link: self, number: questions.asked, at: Instant::now() }
    }

    pub fn take_answer(&self, number: u32, refusal: Option<String>) {
        let mut questions = lock(&self.questions);
        if !questions.is_silent {
            questions.refusals.extend(refusal.map(|reason| (number, reason)));
        }
        questions.answered = number;
        questions.is_silent &= number < questions.asked;
        self.answered.notify_all();
    }

    /// Whether it has left a question unanswered, as when it is stopped in a debugger.
    pub fn is_silent(&self) -> bool {
        lock(&self.questions).is_silent
    }

    /// Ends every wait for an answer.
    pub fn close(&self) {
        lock(&self.questions).is_silent = true;
        self.answered.notify_all();
    }
}

impl Asked<'_> {
    /// Waits for the answer, and gives its refusal if it has one. No answer is no refusal.
    pub fn refusal(self) -> Option<String> {
        let is_open = |questions: &mut Questions| questions.answered < self.number && !questions.is_silent;
        let left = PATIENCE.saturating_sub(self.at.elapsed());
        let waited = self.link.answered.wait_timeout_while(lock(&self.link.questions), left, is_open);
        let (mut questions, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        questions.is_silent |= wait.timed_out();
        let own = questions.refusals.iter().position(|(number, _)| *number == self.number)?;
        Some(questions.refusals.swap_remove(own).1)
    }
}
