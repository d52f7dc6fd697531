//! The session, as the host's threads share it.
//!
//! No program is ever waited for while the session is locked.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tune_agent::lock;
use tune_agent::message::{Question, Up};
use tune_source::Id;

use crate::link::{Link, PATIENCE};
use crate::project::{Applied, Selection};
use crate::session::Session;
use crate::watching::Wake;
use crate::{Error, Project, Workspace, check};

pub struct Hub {
    pub workspace: Workspace,
    /// `None` if the panel could not start, and then why.
    pub address: Result<String, String>,
    session: Mutex<Session>,
    /// What programs have said, and the session has yet to take in.
    inbox: Mutex<Vec<(Arc<Link>, Up)>>,
    links: Mutex<Vec<Arc<Link>>>,
    pub wake: Sender<Wake>,
    /// Locked during a restart.
    pub restart_turn: Mutex<()>,
}

impl Hub {
    pub fn new(session: Session, address: Result<String, String>, wake: Sender<Wake>) -> Self {
        let workspace = session.project.workspace().clone();
        Self {
            workspace,
            address,
            session: Mutex::new(session),
            inbox: Mutex::default(),
            links: Mutex::default(),
            wake,
            restart_turn: Mutex::default(),
        }
    }

    /// Runs `work` on a session that knows all the source, and passes on what it changed.
    pub fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = self.session();
        session.scan_once();
        for (link, message) in std::mem::take(&mut *lock(&self.inbox)) {
            session.hear(&link, message);
        }
        session.publish();
        let outcome = work(&mut session);
        session.publish();
        outcome
    }

    /// The session as it is, for what must not wait for the first scan.
    pub fn session(&self) -> MutexGuard<'_, Session> {
        lock(&self.session)
    }

    /// Has the session's thread look at what is due.
    pub fn wake(&self) {
        let _ = self.wake.send(Wake::News);
    }

    pub fn post(&self, link: &Arc<Link>, message: Up) {
        lock(&self.inbox).push((link.clone(), message));
        self.wake();
    }

    pub fn add_link(&self, link: &Arc<Link>) {
        lock(&self.links).push(link.clone());
    }

    pub fn remove_link(&self, link: &Arc<Link>) {
        lock(&self.links).retain(|other| !Arc::ptr_eq(other, link));
    }

    pub fn has_programs(&self) -> bool {
        !lock(&self.links).is_empty()
    }

    pub fn has_silent_program(&self) -> bool {
        lock(&self.links).iter().any(|link| link.is_silent())
    }

    /// For work that may change the status and no value.
    pub fn change_status<T>(&self, work: impl FnOnce(&mut Project) -> T) -> T {
        self.with_session(|session| {
            session.feed.status_changed();
            work(&mut session.project)
        })
    }

    /// Waits until every program has what was sent to it, and has said all that it knows.
    pub fn wait_for_programs(&self) {
        self.ask_programs(&Question::Ready);
    }

    /// Takes in what the command line or an editor did a moment ago, before any event has told of it.
    pub fn catch_up(&self) {
        self.ask_programs(&Question::Reloaded);
        self.with_session(Session::look_at_disk);
    }

    /// Gives the programs what another process has stored or written, and takes in what they make of it.
    pub fn pass_on_changes(&self) {
        // The edits go first, so that no program reads a file without them.
        self.with_session(Session::look_at_disk);
        self.ask_programs(&Question::Reloaded);
        self.wait_for_shaders();
        self.wait_for_programs();
    }

    /// Waits until the games have judged the shaders that they were sent. That takes them some frames.
    fn wait_for_shaders(&self) {
        let began = Instant::now();
        while self.with_session(|session| session.awaits_shaders()) && began.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Writes edits as [`check::apply`] does, with a word about data that no program has tried, and unknown tokens.
    pub fn apply(&self, selection: &Selection) -> Result<Applied, Error> {
        self.require_source()?;
        self.wait_for_shaders();
        let mut applied = check::apply(&mut &*self, selection, &|_, _| {})?;
        let loaded = self.with_session(|session| session.loaded_files());
        applied.notes.extend(check::notes_on_untried(&applied, &loaded));
        applied.notes.extend(self.with_session(|session| check::notes_on_tokens(&applied, |it| session.tokens_of(it))));
        Ok(applied)
    }

    /// Fails in a pack.
    pub fn require_source(&self) -> Result<(), Error> {
        match self.workspace.pack() {
            Some(_) => Err(Error::Refused("a pack has no source; use Export, and send that file back".to_owned())),
            None => Ok(()),
        }
    }

    fn ask_programs(&self, question: &Question) {
        let links = lock(&self.links).clone();
        let asked: Vec<_> = links.iter().map(|link| link.ask(question.clone())).collect();
        asked.into_iter().for_each(|asked| drop(asked.refusal()));
    }

    /// Sets values, all or none. Those of data files are first tried on the types that read them.
    pub fn set(&self, values: &[(Id, String)], gesture: Option<&str>) -> Result<(), Error> {
        self.after_trials(values, |project| project.set(values, gesture))
    }

    /// Switches edits that may have caused a crash off or on.
    pub fn switch_suspects(&self, ids: &[Id], on: bool) -> Result<(), Error> {
        let (values, unticked) = self.with_session(|session| session.switch_suspects(ids, on));
        self.after_trials(&values, |project| project.set_and_untick(&values, &unticked, None))
    }

    fn after_trials(
        &self,
        values: &[(Id, String)],
        set: impl Fn(&mut Project) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let trials = self.with_session(|session| match session.trials(values)? {
            none if none.is_empty() => set(&mut session.project).map(|()| none),
            trials => Ok(trials),
        })?;
        if trials.is_empty() {
            return Ok(());
        }
        for (link, question) in trials {
            if let Some(reason) = link.ask(question).refusal() {
                return Err(Error::Refused(reason));
            }
        }
        self.with_session(|session| set(&mut session.project))
    }
}

impl check::Host for &Hub {
    fn with_project<T>(&mut self, work: impl FnOnce(&mut Project) -> T) -> T {
        self.with_session(|session| work(&mut session.project))
    }
}
