//! Reads and appends to `.tune/edits.jsonl`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::ledger::Ledger;
use super::line::{self, read_record, write_record};
use super::{Key, Lock, Record, Texts, micros};
use crate::{Error, files};

/// Each format adds fields to the one before, which is read as it is.
const FORMAT: u64 = 4;
/// The last line while no edit is pending, which lets a program start without reading the history.
const NOTHING_PENDING: &str = "{\"pending\":0}\n";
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
    pub texts: Texts,
    /// The files that got a bridge since this was last emptied.
    pub bridged: Vec<Arc<str>>,
    /// The edits that changed since this was last emptied.
    pub touched: Vec<Key>,
    /// The file's first line, which is different each time the file is written afresh.
    header: Vec<u8>,
    /// Whether the file must be written afresh before it is added to: it has an older format, or an
    /// editor took away its last line end.
    is_outdated: bool,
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
            texts: Texts::new(folder.join("texts")),
            bridged: Vec::new(),
            is_outdated: false,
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

    /// Whether no edit is pending, found without reading the history. `false` proves nothing.
    pub fn is_known_empty(&self) -> bool {
        let mut end = [0; NOTHING_PENDING.len()];
        let read = File::open(&self.path).and_then(|mut file| {
            file.seek(SeekFrom::End(-(end.len() as i64)))?;
            file.read_exact(&mut end)
        });
        read.is_ok() && end == NOTHING_PENDING.as_bytes()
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
        let mut start = BufReader::with_capacity(128, (&file).take(4096));
        while header.trim_ascii().is_empty() && start.read_until(b'\n', &mut header)? > 0 {}
        if header != self.header || length < self.offset || header.is_empty() || !self.is_at_line_end(&file)? {
            self.restart(header);
        }
        if length == self.offset || matches!(self.trouble, Some(Trouble::Newer(_))) {
            return Ok(true);
        }
        let mut rest = Vec::new();
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_to_end(&mut rest)?;
        for line in rest.split_inclusive(|&byte| byte == b'\n') {
            let is_empty = line.trim_ascii().is_empty() || line.trim_ascii() == NOTHING_PENDING.trim().as_bytes();
            let record = read_record(line);
            // No part of a record parses, so one that does is whole, with or without its line end.
            if !line.ends_with(b"\n") {
                if record.is_none() && !is_empty {
                    return Ok(false);
                }
                self.is_outdated = true;
            }
            self.offset += line.len() as u64;
            self.lines += 1;
            match record {
                Some(record) => self.play(record),
                None if is_empty => {}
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

    /// Whether what was read still ends a line. An editor that adds a blank one moves all after it.
    fn is_at_line_end(&self, mut file: &File) -> io::Result<bool> {
        let mut last = [0];
        file.seek(SeekFrom::Start(self.offset.saturating_sub(1)))?;
        file.read_exact(&mut last)?;
        Ok(last == *b"\n" || self.offset == file.metadata()?.len())
    }

    /// Forgets everything, to read a different file from the line after `header`.
    fn restart(&mut self, header: Vec<u8>) {
        self.touched.extend(std::mem::take(&mut self.ledger).edits.into_keys());
        // A newer version may give any field but `format` another shape.
        let fields: serde_json::Value = line::parse(&header).unwrap_or_default();
        let [format, bytes] = ["format", "bytes"].map(|field| fields[field].as_u64().unwrap_or(0));
        self.trouble = match format {
            _ if header.trim_ascii().is_empty() => None,
            0 => Some(Trouble::Damaged(1)),
            1..=FORMAT => None,
            _ => Some(Trouble::Newer(format)),
        };
        self.is_outdated = format != FORMAT || !header.ends_with(b"\n");
        self.fresh_bytes = bytes;
        (self.offset, self.lines, self.header) = (header.len() as u64, 1, header);
    }

    fn play(&mut self, record: Record) {
        self.touched.extend(record.put.iter().map(|(key, _)| key).chain(&record.drop));
        self.bridged.extend(record.bridges.iter().map(|bridge| bridge.file.clone()));
        self.ledger.play(record);
    }

    /// Stores a record. If this fails, the store is as it was.
    pub fn commit(&mut self, lock: &Lock, mut record: Record) -> Result<(), Error> {
        if record.is_empty() {
            return Ok(());
        }
        if self.trouble.is_some() {
            set_aside(&self.path).map_err(Error::io("keep a copy of", &self.path))?;
        }
        if self.trouble.is_some() || self.header.is_empty() || self.is_outdated {
            self.write_afresh().map_err(Error::io("write", &self.path))?;
        }
        self.texts.keep(lock, record.texts())?;
        let mut line = write_record(&record);
        let edits = &self.ledger.edits;
        let drops_all = edits.len() <= record.drop.len() && {
            let dropped: HashSet<Key> = record.drop.iter().copied().collect();
            edits.keys().all(|key| dropped.contains(key))
        };
        if drops_all && record.put.is_empty() {
            line += NOTHING_PENDING;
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
        let mut lines: Vec<String> = self.ledger.records().map(|record| write_record(&record)).collect();
        lines.extend((self.ledger.edits.is_empty() && !lines.is_empty()).then(|| NOTHING_PENDING.to_owned()));
        let body = lines.concat();
        let header = format!("{{\"format\":{FORMAT},\"started\":{},\"bytes\":{}}}\n", now(), body.len());
        files::write(&self.path, &format!("{header}{body}"))?;
        (self.fresh_bytes, self.offset) = (body.len() as u64, (header.len() + body.len()) as u64);
        (self.header, self.lines, self.trouble) = (header.into_bytes(), lines.len() + 1, None);
        self.is_outdated = false;
        Ok(())
    }
}

fn set_aside(path: &Path) -> io::Result<()> {
    let mut names = (1..).map(|number: u32| path.with_file_name(format!("edits.damaged-{number}.jsonl")));
    fs::copy(path, names.find(|name| !name.exists()).unwrap_or_default()).map(drop)
}

fn now() -> u64 {
    micros(SystemTime::now())
}
