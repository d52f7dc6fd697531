//! A program on a machine that lacks its source, at the end of a slow link that breaks.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;
use tune_tests::{Game, Project, eventually, steadily};

use super::{Server, programs};

const DELAY: Duration = Duration::from_millis(50);

const GAME: &str = r#"use std::{collections::BTreeMap, sync::LazyLock};
use tune_runtime::{Data, embed, tune};
static WAVES: LazyLock<Data<BTreeMap<String, u8>>> = LazyLock::new(|| Data::load(embed!("waves.json")).unwrap());
pub fn show(input: &str) -> String {
    if input == "late" {
        let late = tune!(1);
        return late.to_string();
    }
    if input == "sync" {
        tune_runtime::sync();
    }
    let speed = tune!(4);
    format!("{speed} {}", WAVES.get()["size"])
}
"#;

/// Stands for a tunnel. It passes bytes on late, and not at all while `flow` is locked.
struct Relay {
    port: u16,
    /// `None` while it is cut.
    connections: Arc<Mutex<Option<Vec<TcpStream>>>>,
    flow: Arc<Mutex<()>>,
}

impl Relay {
    fn to(port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (connections, flow) = (Arc::new(Mutex::new(Some(Vec::new()))), Arc::new(Mutex::new(())));
        let relay =
            Self { port: listener.local_addr().unwrap().port(), connections: connections.clone(), flow: flow.clone() };
        thread::spawn(move || {
            for program in listener.incoming().flatten() {
                let Some(connections) = &mut *connections.lock().unwrap() else { continue };
                let Ok(host) = TcpStream::connect(("127.0.0.1", port)) else { continue };
                for (from, to) in [(&program, &host), (&host, &program)] {
                    let (from, to, flow) = (from.try_clone().unwrap(), to.try_clone().unwrap(), flow.clone());
                    thread::spawn(move || pass_on(from, to, &flow));
                }
                connections.extend([program, host]);
            }
        });
        relay
    }

    fn cut(&self) {
        for connection in self.connections.lock().unwrap().take().unwrap() {
            let _ = connection.shutdown(Shutdown::Both);
        }
    }

    fn mend(&self) {
        *self.connections.lock().unwrap() = Some(Vec::new());
    }
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, flow: &Mutex<()>) {
    let mut bytes = [0; 4096];
    while let Ok(length @ 1..) = from.read(&mut bytes) {
        thread::sleep(DELAY);
        drop(flow.lock());
        let _ = to.write_all(&bytes[..length]);
    }
    let _ = to.shutdown(Shutdown::Both);
}

#[test]
fn a_program_with_no_source_is_tuned_through_a_link_that_stalls_and_breaks() {
    // The program is built in a folder that then goes, so it can find nothing of the host's checkout.
    let built = Project::new(GAME);
    built.write("waves.json", r#"{"size": 10}"#);
    let device = tempfile::tempdir().unwrap();
    let executable = device.path().join("game");
    fs::copy(built.build(), &executable).unwrap();
    let project = Project::new(GAME);
    for file in ["Cargo.toml", "waves.json"] {
        project.write(file, built.read(file));
    }
    drop(built);
    let start = |name: &str, value: &str| {
        Game::start(project.command(&executable).current_dir(&device).env_clear().env(name, value))
    };

    let said = start("TUNE", "on").finish();
    assert!(matches!(&said[..], [only] if only.contains("source is not on this machine")), "{said:?}");

    let server = Server::start(&project);
    let relay = Relay::to(server.api.port);
    server.set("speed", "5");
    project.edit("tune!(1)", "tune!(2)");
    project.write("waves.json", r#"{"size": 11}"#);
    let mut game = start("TUNE_HOST", &format!("127.0.0.1:{}#{}", relay.port, server.api.token));
    assert_eq!(game.first, "5 11");
    eventually(|| server.api.values().len(), 3);

    // With nothing getting through, a first read still has the literal that was saved since the build.
    let stalled = relay.flow.lock().unwrap();
    assert_eq!(game.ask("late"), "2");
    server.set("speed", "6");
    relay.cut();
    drop(stalled);
    eventually(|| programs(&server.api).len(), 0);
    server.set("size", "12");
    steadily(|| game.show(), "5 11");
    relay.mend();
    game.comes_to_show("6 12");

    server.api.post("/api/apply", json!({})).expect(200);
    assert!(project.source().contains("tune!(6)"));
    assert_eq!(project.read("waves.json"), r#"{"size": 12}"#);
    assert_eq!(fs::read_dir(&device).unwrap().count(), 1);
}

#[test]
fn an_embedded_file_is_tuned_on_the_desktop_too() {
    let project = Project::new(GAME);
    project.write("waves.json", r#"{"size": 10}"#);
    let executable = project.build();
    project.write("waves.json", r#"{"size": 11}"#);
    let mut game = project.launch(&executable);
    eventually(|| game.api().values().len(), 3);
    game.set("size", "12");
    game.comes_to_show("4 12");
    game.api().post("/api/apply", json!({})).expect(200);
    project.write("waves.json", r#"{"size": 13}"#);
    assert_eq!(game.ask("sync"), "4 13");
    game.finish();

    let game = Game::start(project.command(&executable).env("TUNE", "off"));
    assert_eq!(game.first, "4 10");
    // A program that takes itself for a test says why it ignores a host that it was sent to.
    let mut command = project.command(&executable);
    let game = Game::start(command.env_remove("TUNE").env("NEXTEST", "1").env("TUNE_HOST", "unused"));
    let said = game.finish();
    assert!(matches!(&said[..], [only] if only.contains("looks like a test")), "{said:?}");
}
