//! Starts a host, in a program or in the command line, and runs the session's thread.

use std::io::{self, BufReader, PipeReader, PipeWriter};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use tune_agent::{Stream, Unshared, forks, threads};

use crate::http::Listener;
use crate::hub::Hub;
use crate::serving::{self, Trust};
use crate::session::Session;
use crate::store::Claim;
use crate::watching::{Folders, Wake, gather};
use crate::{Project, Workspace, restarting};

/// Network mounts and WSL may send no events, so everything is also looked at now and then:
/// every second, or less often where that would cost more than this share of a core.
const POLL_SHARE: u32 = 2000;
/// How long the first scan gives way to the program that the host is started for.
const GREETING_PATIENCE: Duration = Duration::from_secs(1);

/// A running host. It lasts as long as the process.
#[derive(Clone, Copy)]
pub struct Host {
    pub(crate) hub: &'static Hub,
    is_announced: bool,
}

impl Host {
    /// Starts a host for programs in other processes. Gives `None` if the workspace has one.
    pub fn start(workspace: Workspace, lists_auto: bool) -> io::Result<Option<Self>> {
        let mut project = Project::unread(workspace);
        project.list_auto(lists_auto);
        Self::start_after(project, Duration::ZERO)
    }

    /// Starts a host for a program in another process, which is waiting for it.
    pub fn start_awaited(workspace: Workspace) -> io::Result<Option<Self>> {
        Self::start_after(Project::unread(workspace), GREETING_PATIENCE)
    }

    /// Starts a host for this program, and gives the agent's end of the link to it.
    pub fn embed(workspace: Workspace) -> io::Result<Option<Stream>> {
        let ((from_host, to_agent), (from_agent, to_host)) = (pipe()?, pipe()?);
        let Some(Self { hub, .. }) = Self::start_after(Project::unread(workspace), GREETING_PATIENCE)? else {
            return Ok(None);
        };
        let own = Stream { reader: Box::new(BufReader::new(from_agent)), writer: Box::new(to_agent) };
        threads::spawn("tune-link", move || serving::serve(hub, own, Trust::Embedder))?;
        Ok(Some(Stream { reader: Box::new(BufReader::new(from_host)), writer: Box::new(to_host) }))
    }

    fn start_after(project: Project, delay: Duration) -> io::Result<Option<Self>> {
        // In a checkout that cannot be written, the host runs without being found.
        let Some(claim) = Claim::take(project.workspace().home()).transpose() else { return Ok(None) };
        let listener = Listener::bind(project.workspace());
        let address = listener.as_ref().map(Listener::address).map_err(String::clone);
        let (wake, wakes) = mpsc::channel();
        let hub: &'static Hub = Box::leak(Box::new(Hub::new(Session::new(project), address, wake)));
        if let Ok(listener) = listener {
            listener.serve(hub)?;
        }
        let claim =
            claim.ok().filter(|claim| hub.address.as_ref().is_ok_and(|address| claim.announce(address).is_ok()));
        let is_announced = claim.is_some();
        threads::spawn("tune", move || {
            let _claim = claim;
            let _ = wakes.recv_timeout(delay);
            follow_the_source(hub, &wakes);
        })?;
        Ok(Some(Self { hub, is_announced }))
    }

    /// The panel's address, or why it has none.
    pub fn address(&self) -> Result<&str, &str> {
        self.hub.address.as_deref().map_err(String::as_str)
    }

    /// Whether programs find it by themselves. They do not in a checkout that cannot be written.
    pub fn is_announced(&self) -> bool {
        self.is_announced
    }

    /// Whether any program is linked to it.
    pub fn has_programs(&self) -> bool {
        self.hub.has_programs()
    }

    /// Whether any panel is open.
    pub fn has_panels(&self) -> bool {
        self.hub.session().feed.is_watched()
    }

    /// Stores what programs have said, before the process ends.
    pub fn finish(&self) {
        self.hub.with_session(Session::save_types);
    }
}

fn pipe() -> io::Result<(Unshared<PipeReader>, Unshared<PipeWriter>)> {
    forks::hold_off(|| io::pipe().map(|(reader, writer)| (Unshared::new(reader), Unshared::new(writer))))
}

/// Tells the session of saves, of other writers and of what programs say.
fn follow_the_source(hub: &'static Hub, wakes: &Receiver<Wake>) {
    let mut folders = Folders::new(hub.wake.clone());
    let store = hub.workspace.store_folder();
    let mut next_poll = Instant::now();
    loop {
        let deadline = hub.with_session(Session::do_due_work).map_or(next_poll, |due| due.min(next_poll));
        let paths = gather(wakes, deadline, Some(&store));
        let is_structural = folders.forget(&paths);
        let mut must_walk = hub.with_session(|session| session.notice(&paths)) || is_structural;
        must_walk |= Instant::now() >= next_poll;
        // A file can appear in a new folder before that folder is watched, so look once more.
        while must_walk {
            let (wanted, cost) = hub.with_session(|session| {
                let started = Instant::now();
                (session.walk(), started.elapsed())
            });
            next_poll = Instant::now() + (cost * POLL_SHARE).clamp(Duration::from_secs(1), Duration::from_secs(30));
            must_walk = folders.watch(wanted);
        }
        restarting::follow_saves(hub);
    }
}
