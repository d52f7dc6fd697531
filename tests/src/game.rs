//! A running program that answers each line of input with a line of output.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::waiting::PATIENCE;
use crate::{Api, eventually};

/// A running program. It is killed when dropped.
#[derive(Debug)]
pub struct Game {
    /// Its answer to the first, empty line of input, in which it read its values for the first time.
    pub first: String,
    process: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
    messages: Vec<String>,
}

impl Game {
    /// Starts a command and waits for its first answer.
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().expect("the program starts");
        let stdout = lines(process.stdout.take().unwrap());
        let stderr = lines(process.stderr.take().unwrap());
        let mut game = Self { first: String::new(), process, stdout, stderr, messages: Vec::new() };
        // The command may be cargo, with a build to do first.
        game.first = game.ask_within("", PATIENCE * 20);
        game
    }

    /// Sends a line, and returns the answer.
    #[track_caller]
    pub fn ask(&mut self, input: &str) -> String {
        self.ask_within(input, PATIENCE)
    }

    /// Sends an empty line, and returns the answer.
    #[track_caller]
    pub fn show(&mut self) -> String {
        self.ask("")
    }

    /// The lines that it has written to stderr so far.
    pub fn messages(&mut self) -> &[String] {
        self.messages.extend(self.stderr.try_iter());
        &self.messages
    }

    /// Waits for a line on stderr that contains `text`, and returns the first.
    #[track_caller]
    pub fn message(&mut self, text: &str) -> String {
        loop {
            if let Some(line) = self.messages.iter().find(|line| line.contains(text)) {
                return line.clone();
            }
            match self.stderr.recv_timeout(PATIENCE) {
                Ok(line) => self.messages.push(line),
                Err(_) => panic!("{text:?} is not among {:#?}", self.messages),
            }
        }
    }

    /// A client for the address that it printed.
    #[track_caller]
    pub fn api(&mut self) -> Api {
        Api::at(self.message("tune: http://").trim_start_matches("tune: "))
    }

    /// The value of this name, as the API describes it.
    #[track_caller]
    pub fn value(&mut self, name: &str) -> Value {
        self.api().value(name)
    }

    /// Sets the value of this name, and asserts that the edit is acknowledged.
    #[track_caller]
    pub fn set(&mut self, name: &str, value: &str) {
        self.api().set(&[(name, value)]).expect(200);
    }

    /// Waits until the answer to an empty line is `expected`.
    #[track_caller]
    pub fn comes_to_show(&mut self, expected: &str) {
        eventually(|| self.show(), expected);
    }

    /// The process's id.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Ends its input, asserts a clean exit with no more output, and returns all of its stderr.
    #[track_caller]
    pub fn finish(mut self) -> Vec<String> {
        drop(self.process.stdin.take());
        eventually(|| self.process.try_wait().unwrap().map(|status| status.code()), Some(Some(0)));
        assert_eq!(self.stdout.iter().next(), None, "more output than was asked for");
        self.messages.drain(..).chain(self.stderr.iter()).collect()
    }

    /// Sends a line that has no answer.
    pub fn tell(&mut self, input: &str) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{input}").unwrap();
    }

    /// Waits for it to end, and asserts its exit status.
    #[track_caller]
    pub fn exits(mut self, status: i32) {
        eventually(|| self.process.try_wait().unwrap().map(|status| status.code()), Some(Some(status)));
    }

    /// Waits for it to end, however it does.
    pub fn comes_to_an_end(&mut self) {
        eventually(|| self.process.try_wait().unwrap().is_some(), true);
    }

    /// Kills it, with no chance to tidy up.
    pub fn kill(self) {}

    #[track_caller]
    fn ask_within(&mut self, input: &str, patience: Duration) -> String {
        // If the program has ended, the missing answer reports it along with the messages.
        let _ = self.process.stdin.as_ref().unwrap().write_all(format!("{input}\n").as_bytes());
        match self.stdout.recv_timeout(patience) {
            Ok(answer) => answer,
            Err(error) => panic!("no answer ({error}); stderr: {:#?}", self.messages()),
        }
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn lines(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || BufReader::new(pipe).lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    receiver
}
