//! Reads and appends to `.tune/edits.jsonl`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use tune_source::json::Node;

use super::ledger::Ledger;
use super::{Key, Lock, Record, json};
use crate::{Error, files};

const FORMAT: u64 = 1;
/// How much the file may grow, beyond doubling, before it is written afresh.
const SLACK_BYTES: u64 = 1024 * 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Trouble {
    /// The file must be left exactly as it is.
    Newer(u64),
    Unreadable(String),
    /// The first line that made no sense. The next writer sets the file aside.
    Damaged(usize),
}

#[derive(Debug)]
pub(crate) struct Journal {
    folder: PathBuf,
    path: PathBuf,
    pub ledger: Ledger,
    /// The edits that changed since this was last emptied.
    pub touched: Vec<Key>,
    /// The file's first line, which is different each time the file is written afresh.
    header: Vec<u8>,
    /// How far the file has been read.
    offset: u64,
    lines: usize,
    fresh_bytes: u64,
    trouble: Option<Trouble>,
    last_key: Key,
}

impl Journal {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            path: folder.join("edits.jsonl"),
            folder,
            ledger: Ledger::default(),
            touched: Vec::new(),
            header: Vec::new(),
            offset: 0,
            lines: 0,
            fresh_bytes: 0,
            trouble: None,
            last_key: 0,
        }
    }

    pub fn problem(&self) -> Option<String> {
        let path = self.path.display();
        Some(match self.trouble.as_ref()? {
            Trouble::Newer(format) => format!(
                "{path} is from a newer version of tune (format {format}) and is left as it is; update tune, or move the file away"
            ),
            Trouble::Unreadable(cause) => format!("cannot read {path}: {cause}"),
            Trouble::Damaged(line) => format!(
                "{path} is damaged at line {line}; what can be read is kept, and the next edit saves a copy as edits.damaged-N.jsonl"
            ),
        })
    }

    pub fn new_key(&mut self) -> Key {
        self.last_key = now().max(self.last_key.max(self.ledger.newest).saturating_add(1));
        self.last_key
    }

    /// Takes the lock and catches up with other writers.
    pub fn lock(&mut self) -> Result<Lock, Error> {
        let lock = Lock::take(&self.folder)?;
        self.read(Some(&lock));
        match self.trouble {
            Some(Trouble::Newer(_) | Trouble::Unreadable(_)) => Err(Error::Failed(self.problem().unwrap_or_default())),
            _ => Ok(lock),
        }
    }

    /// Whether no edit is pending, found without reading the history: the file ends with a blank
    /// line then. `false` proves nothing.
    pub fn is_known_empty(&self) -> bool {
        let mut end = [0; 2];
        let read = File::open(&self.path)
            .and_then(|mut file| file.seek(SeekFrom::End(-2)).and_then(|_| file.read_exact(&mut end)));
        read.is_ok() && end == *b"\n\n"
    }

    /// Reads what other writers have added. Needs no lock, and writes nothing.
    pub fn refresh(&mut self) {
        self.read(None);
    }

    fn read(&mut self, lock: Option<&Lock>) {
        self.trouble.take_if(|trouble| matches!(trouble, Trouble::Unreadable(_)));
        match self.read_new_lines() {
            Ok(true) => {}
            // With no writer at work, an unfinished line is what a killed one left.
            Ok(false) if lock.is_some() => drop(self.trouble.get_or_insert(Trouble::Damaged(self.lines + 1))),
            Ok(false) => Lock::if_free(&self.folder).map_or((), |lock| self.read(Some(&lock))),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => self.restart(Vec::new()),
            Err(cause) => {
                self.header.clear();
                self.trouble = Some(Trouble::Unreadable(cause.to_string()));
            }
        }
    }

    /// Says whether the file ends with a whole line.
    fn read_new_lines(&mut self) -> io::Result<bool> {
        let mut file = File::open(&self.path)?;
        let length = file.metadata()?.len();
        let mut header = Vec::new();
        BufReader::with_capacity(128, (&file).take(4096)).read_until(b'\n', &mut header)?;
        if header != self.header || length < self.offset || header.is_empty() {
            self.restart(header);
        }
        if length == self.offset || matches!(self.trouble, Some(Trouble::Newer(_))) {
            return Ok(true);
        }
        let mut rest = Vec::new();
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_to_end(&mut rest)?;
        for line in rest.split_inclusive(|&byte| byte == b'\n') {
            if !line.ends_with(b"\n") {
                return Ok(false);
            }
            self.offset += line.len() as u64;
            self.lines += 1;
            match json::read_record(line) {
                Some(record) => self.play(record),
                None if line.trim_ascii().is_empty() => {}
                None => {
                    self.trouble.get_or_insert(Trouble::Damaged(self.lines));
                    self.touched.extend(self.ledger.edits.keys());
                    let doubt = "it was recovered from a damaged store, and may be out of date";
                    self.ledger.edits.values_mut().for_each(|edit| edit.doubt = Some(doubt.to_owned()));
                }
            }
        }
        Ok(true)
    }

    /// Forgets everything, to read a different file from the line after `header`.
    fn restart(&mut self, header: Vec<u8>) {
        self.touched.extend(std::mem::take(&mut self.ledger).edits.into_keys());
        let json = json::parse(&header).unwrap_or(Node::NULL);
        self.trouble = match json["format"].as_u64() {
            _ if header.is_empty() => None,
            Some(FORMAT) if header.ends_with(b"\n") => None,
            Some(format) if format > FORMAT => Some(Trouble::Newer(format)),
            _ => Some(Trouble::Damaged(1)),
        };
        self.fresh_bytes = json["bytes"].as_u64().unwrap_or(0);
        (self.offset, self.lines, self.header) = (header.len() as u64, 1, header);
    }

    fn play(&mut self, record: Record) {
        self.touched.extend(record.put.iter().map(|(key, _)| key).chain(&record.drop));
        self.ledger.play(record);
    }

    /// Stores a record. If this fails, the store is as it was.
    pub fn commit(&mut self, _: &Lock, record: Record) -> Result<(), Error> {
        if record.is_empty() {
            return Ok(());
        }
        if self.trouble.is_some() {
            set_aside(&self.path).map_err(Error::io("keep a copy of", &self.path))?;
        }
        if self.trouble.is_some() || self.header.is_empty() {
            self.write_afresh().map_err(Error::io("write", &self.path))?;
        }
        let mut line = json::write_record(&record);
        let edits = &self.ledger.edits;
        let drops_all = edits.len() <= record.drop.len() && {
            let dropped: HashSet<Key> = record.drop.iter().copied().collect();
            edits.keys().all(|key| dropped.contains(key))
        };
        if drops_all && record.put.is_empty() {
            line += "\n";
            self.lines += 1;
        }
        self.append(&line).map_err(Error::io("write", &self.path))?;
        self.offset += line.len() as u64;
        self.lines += 1;
        self.play(record);
        if self.offset > self.fresh_bytes.saturating_mul(2).saturating_add(SLACK_BYTES) {
            // The record is safe, and the next one will try again.
            let _ = self.write_afresh();
        }
        Ok(())
    }

    fn append(&self, line: &str) -> io::Result<()> {
        let mut file = File::options().write(true).open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        file.write_all(line.as_bytes()).inspect_err(|_| drop(file.set_len(self.offset)))
    }

    fn write_afresh(&mut self) -> io::Result<()> {
        let mut lines: Vec<String> = self.ledger.records().map(|record| json::write_record(&record)).collect();
        lines.extend((self.ledger.edits.is_empty() && !lines.is_empty()).then(|| "\n".to_owned()));
        let body = lines.concat();
        let header = format!("{{\"format\":{FORMAT},\"started\":{},\"bytes\":{}}}\n", now(), body.len());
        files::write(&self.path, &format!("{header}{body}"))?;
        (self.fresh_bytes, self.offset) = (body.len() as u64, (header.len() + body.len()) as u64);
        (self.header, self.lines, self.trouble) = (header.into_bytes(), lines.len() + 1, None);
        Ok(())
    }
}

fn set_aside(path: &Path) -> io::Result<()> {
    let mut names = (1..).map(|number: u32| path.with_file_name(format!("edits.damaged-{number}.jsonl")));
    fs::copy(path, names.find(|name| !name.exists()).unwrap_or_default()).map(drop)
}

/// Microseconds, which JSON readers of every kind hold exactly.
fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u64)
}
