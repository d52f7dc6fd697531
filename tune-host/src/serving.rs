//! Listens to one program, from its greeting until it goes.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};

use tune_agent::message::{Call, Down, Hello, Reply, Up};
use tune_agent::{Stream, threads, wire};

use crate::check::Recorder;
use crate::embedded::Supplier;
use crate::file_watch::FileWatch;
use crate::hub::Hub;
use crate::link::Link;
use crate::session::{format_of, program_name};
use crate::store::Loaded;
use crate::{Error, keys, supervisors, table, whereabouts};

/// The name of every program in a web page, and the key of the offer to reload them.
pub const PAGES: &str = "browser";

/// What a program has to show, and what it may ask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// The host was started for it.
    Embedder,
    /// It has the token, and must belong to the workspace.
    Stranger,
    /// It is in a web page, with whatever scripts that loads. It gets values, and nothing else.
    #[cfg(feature = "commands")]
    Page,
}

/// Returns when the program has gone, or has sent something that is no message.
pub fn serve(hub: &'static Hub, Stream { mut reader, writer }: Stream, trust: Trust) {
    let mut hello = match wire::receive(&mut reader) {
        Ok(Up::Hello { hello }) => hello,
        Ok(Up::Supervise) if trust == Trust::Stranger => return supervisors::serve(hub, Stream { reader, writer }),
        _ => return,
    };
    let Ok(link) = Link::new(writer, !matches!(trust, Trust::Embedder | Trust::Stranger)).map(Arc::new) else { return };
    if trust == Trust::Stranger && !belongs_here(hub, &hello) {
        return link.send(Down::Refused);
    }
    if link.is_page {
        hello.clues.executable = PAGES.to_owned();
        hello.supervisor = Some(PAGES.to_owned());
    }
    let mut recorder = Recorder::start(&hub.workspace, &hello, link.is_page);
    let mut supplier = Supplier::new(link.clone(), hub.workspace.clone());
    if hello.was_sent {
        // The time of a copy says nothing of its build. Any file may be newer.
        hello.built = 0;
        supplier.follow_all();
        hub.with_session(|_scanned| {});
    }
    // First, so that an edit which is made once the program has its welcome waits for it.
    hub.add_link(&link);
    hub.session().join(link.clone(), &hello, &hub.address);
    hub.wake();

    let program = link.clone();
    let mut files = FileWatch::new(move |file| program.send(Down::Reread { file }));
    let mut keys = None;
    while let Ok(message) = wire::receive(&mut reader) {
        match message {
            Up::Answer { number, refusal } => link.take_answer(number, refusal),
            Up::Embedded { name, held } => supplier.follow(&name, held),
            Up::File { ref report, .. } if link.is_page && !supplier.supplies(Path::new(&report.real)) => {}
            Up::Call { number, .. } if link.is_page => {
                link.send(Down::Reply { number, reply: Reply::Refused { reason: "a page may not ask that".into() } });
            }
            Up::Key { .. } if link.is_page => {}
            // They must keep their order, and may need an answer from the program.
            Up::Key { key } => {
                let _ = keys.get_or_insert_with(|| take_keys(hub, link.clone())).try_send(key);
            }
            // A call can take long, and may itself need an answer from the program.
            Up::Call { number, call } => {
                if call == Call::Sync {
                    supplier.catch_up();
                }
                let (link, name) = (link.clone(), program_name(&hello));
                let reply = move || link.send(Down::Reply { number, reply: answer(hub, &link, &name, call) });
                let _ = threads::spawn("tune-call", reply);
            }
            message => {
                if let Up::File { number, report } = &message
                    && !link.is_page
                    && Path::new(&report.path).is_absolute()
                {
                    files.watch(*number, Path::new(&report.path), Path::new(&report.real));
                }
                if let (Some(recorder), Up::Sites { sites }) = (&mut recorder, &message) {
                    recorder.hear(sites.iter().map(|site| &*site.description));
                }
                hub.post(&link, message);
            }
        }
    }
    link.close();
    hub.with_session(|session| session.leave(&link));
    hub.remove_link(&link);
}

/// Its thread ends with the sender. Keys that come faster than they are carried out are dropped.
fn take_keys(hub: &'static Hub, link: Arc<Link>) -> SyncSender<String> {
    let (sender, receiver) = mpsc::sync_channel::<String>(16);
    let work = move || receiver.iter().filter_map(|key| keys::press(hub, &key)).for_each(|said| link.say(&said));
    let _ = threads::spawn("tune-keys", work);
    sender
}

/// A program on a machine that lacks the source cannot tell, and is believed if it was sent here.
fn belongs_here(hub: &Hub, hello: &Hello) -> bool {
    if hub.workspace.pack().is_some() {
        // On the programmer's machine it would name the workspace that it was built in.
        return hello.was_sent;
    }
    whereabouts::workspace_of(&hello.clues).map_or(hello.was_sent, |own| own.root() == hub.workspace.root())
}

fn answer(hub: &Hub, link: &Arc<Link>, program: &str, call: Call) -> Reply {
    let done = |outcome: Result<(), Error>| outcome.map(|()| Reply::Done);
    let reply = match call {
        Call::Sync => {
            hub.with_session(|session| session.look_at_everything());
            Ok(Reply::Done)
        }
        Call::Remember { real, format } => {
            let name = hub.workspace.name_of(Path::new(&real));
            let loaded = Vec::from_iter(format_of(format).map(|format| (name, format)));
            done(Loaded::enter(&hub.workspace, Some(program), &loaded))
        }
        Call::Ping => Ok(Reply::Done),
        Call::Values => Ok(table::values(hub)),
        Call::Set { name, value } => done(table::set(hub, &name, value)),
        Call::Reset { name } => done(table::reset(hub, &name)),
        Call::Apply => table::apply(hub, link),
    };
    reply.unwrap_or_else(|error| Reply::Refused { reason: error.to_string() })
}
