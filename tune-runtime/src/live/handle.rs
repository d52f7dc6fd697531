//! A value that follows its file.

use std::any::TypeId;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, PoisonError, RwLock, Weak};

use tune_agent::message::{Call, FileFormat};
use tune_agent::{Landing, calls, tracking};
use tune_source::Format;
use tune_source::data::Fault;

use super::files::{self, File, Interest, Reader, Source, Watched};
use super::starting;
use crate::DataFile;
use crate::loading::{self, Build, Input, LoadError, Rejection, Trace};

/// A program may end before the host has told the command line of its files, so this many are
/// entered as they are loaded.
const REMEMBERED_AT_ONCE: usize = 16;

pub struct Handle<T>(Arc<Cell<T>>);

struct Cell<T> {
    /// With the version of the file that it was made from. Empty only until `open` returns.
    current: RwLock<(Option<Arc<T>>, u64)>,
    /// That version again, for a `track`.
    version: Arc<AtomicU64>,
    /// Itself. A file is followed only while a value needs it, so a `track` keeps the value alive.
    this: Option<Weak<dyn Reader>>,
    source: Option<(Arc<File>, Arc<dyn Build<T>>)>,
}

impl<T: Send + Sync + 'static> Reader for Cell<T> {
    fn makes(&self) -> TypeId {
        TypeId::of::<T>()
    }

    fn prepare(self: Arc<Self>, input: &Input<'_>, trace: &mut Trace) -> Result<Landing, Rejection> {
        let Some((_, build)) = &self.source else { return Ok(Box::new(drop)) };
        // The user's `Deserialize` runs on our threads, which must outlive a panic in it.
        let panicked = |_| Fault::new(0, "the program panicked reading it");
        let mut value = Some(Arc::new(catch_unwind(AssertUnwindSafe(|| build(input, trace))).map_err(panicked)??));
        Ok(Box::new(move |version| {
            let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
            if current.0.is_none() || version > current.1 {
                // The old value stays in this closure, to be dropped where no lock is held.
                std::mem::swap(&mut current.0, &mut value);
                current.1 = version;
                self.version.store(version, SeqCst);
            }
        }))
    }
}

impl<T: Send + Sync + 'static> Handle<T> {
    #[track_caller]
    pub fn open(file: &DataFile, format: Format, build: impl Build<T>) -> Result<Self, LoadError> {
        let (name, folders, build) = (&file.name, starting::folders(Location::caller()), Arc::new(build));
        let format = if format == Format::Catalog { FileFormat::Catalog } else { FileFormat::Data };
        if let Some(embedded) = file.embedded {
            let watched = files::enter(name, name.clone(), format, Source::Embedded(embedded));
            if watched.file.real().as_os_str().is_empty() {
                // The host is told of the file first, and so has supplied it when it answers.
                calls::call(Call::Ping, calls::BRIEFLY);
            }
            return Self::follow(&watched, build);
        }
        let mut opened = Self::open_in(&folders, name, format, build.clone());
        if opened.is_err() && (files::watch(name, Interest::Repair, || folders.clone()) || tracking::is_on()) {
            files::track_repair(name);
            // It may have been repaired just before the watch began.
            opened = Self::open_in(&folders, name, format, build);
        }
        opened.inspect(|_| files::end_repair(name))
    }

    fn open_in(
        folders: &[PathBuf],
        name: &Path,
        format: FileFormat,
        build: Arc<dyn Build<T>>,
    ) -> Result<Self, LoadError> {
        Self::follow(&files::enter(name, loading::find(name, folders)?, format, Source::Disk), build)
    }

    fn follow(watched: &Watched, build: Arc<dyn Build<T>>) -> Result<Self, LoadError> {
        let file = &watched.file;
        let cell = Arc::new_cyclic(|this: &Weak<Cell<T>>| Cell {
            current: RwLock::new((None, 0)),
            version: Arc::default(),
            this: Some(this.clone()),
            source: Some((file.clone(), build)),
        });
        let admitted = watched.admit(cell.clone())?;
        static REMEMBERED: AtomicUsize = AtomicUsize::new(0);
        if admitted.has_refused {
            // The program may end right after this, and `apply` must learn first that an edit is bad.
            calls::call(Call::Sync, calls::BRIEFLY);
        } else if admitted.is_first && file.real().is_absolute() && REMEMBERED.fetch_add(1, SeqCst) < REMEMBERED_AT_ONCE
        {
            calls::call(
                Call::Remember { real: file.real().display().to_string(), format: file.format },
                calls::BRIEFLY,
            );
        }
        Ok(Self(cell))
    }
}

impl<T> Handle<T> {
    pub fn fixed(value: T) -> Self {
        let current = RwLock::new((Some(Arc::new(value)), 0));
        Self(Arc::new(Cell { current, version: Arc::default(), this: None, source: None }))
    }

    pub fn get(&self) -> Arc<T> {
        let (value, version) = self.0.current.read().unwrap_or_else(PoisonError::into_inner).clone();
        if let Some(file) = self.file() {
            tune_agent::forks::explain_in_child();
            file.note_read(version);
        }
        if tracking::is_on() {
            let (latest, cell) = (self.0.version.clone(), self.0.this.as_ref().and_then(Weak::upgrade));
            let file = self.file().cloned();
            tracking::note_file(Arc::as_ptr(&latest).addr(), move || {
                file.iter().for_each(|file| file.pulse.poll());
                cell.is_some() && latest.load(SeqCst) != version
            });
        }
        value.expect("`open` gives out a handle only after its first value has landed")
    }

    pub fn file(&self) -> Option<&Arc<File>> {
        self.0.source.as_ref().map(|(file, _)| file)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
