//! What `serve --web` gives to a page, and keeps from it. The browser tests run real modules.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use tune_agent::message::{Call, Clues, Down, FileFormat, FileReport, Hello, Origin, Reply, Up};
use tune_agent::wire;
use tune_tests::{Api, Project, assert_mentions};
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use super::Server;

struct Site {
    server: Server,
    address: String,
    key: String,
}

impl Site {
    /// Serves the project's own folder.
    fn start(project: &Project) -> Self {
        let mut process = project.tune_command(&["serve", "--web", "."]).stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let said: Vec<String> = lines.filter(|line| line.starts_with("tune: ")).take(4).collect();
        let key = said[1].split_once("/#tune=").unwrap().1.to_owned();
        assert!(said[2].contains("<script") && !said[2].contains(&key), "the user's own page must hold no key");
        Self {
            address: between(&said[1], "game at http://", "/"),
            key,
            server: Server { process, api: Api::at(said[0].trim_start_matches("tune: ")) },
        }
    }

    fn get_with(&self, path: &str, headers: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    fn get(&self, path: &str) -> String {
        self.get_with(path, &format!("Host: {}", self.address))
    }

    fn link(&self, origin: &str, key: &str) -> Option<WebSocket<TcpStream>> {
        let address = between(&self.get("/.tune.js"), "ws://", "/");
        let request = ClientRequestBuilder::new(format!("ws://{address}/{key}").parse().unwrap());
        let stream = TcpStream::connect(address).unwrap();
        tungstenite::client(request.with_header("Origin", origin), stream).ok().map(|(socket, _)| socket)
    }
}

fn between(text: &str, start: &str, end: &str) -> String {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned()
}

#[test]
fn only_the_games_own_files_are_served_and_only_to_its_own_page() {
    let (project, outside) = (Project::showing("tune!(4).to_string()"), tempfile::NamedTempFile::new().unwrap());
    project.write("index.html", "<!-- A game -->\n<!DOCTYPE html>\n<script src=game.js></script>");
    project.write("two words/game.wasm", "module");
    project.write(".git/config", "");
    let wide: Vec<u8> = "\u{feff}<!doctype html>é".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(project.path("wide.html"), wide).unwrap();
    let copies = ["/src/game.rs~", "/src/game.rs.orig"];
    for copy in copies {
        project.write(&copy[1..], "");
    }
    std::os::unix::fs::symlink(outside.path(), project.path("out")).unwrap();
    std::os::unix::fs::symlink(".tune", project.path("store")).unwrap();
    let site = Site::start(&project);

    let line = "html><script src=\"/.tune.js\"></script>\n<script src=game.js>";
    assert_mentions(&site.get("/"), &[line, "Cross-Origin-Resource-Policy: same-origin", "frame-ancestors 'self'"]);
    assert_mentions(&site.get("/two%20words/game.wasm?1"), &["200 OK", "application/wasm"]);
    assert_mentions(&site.get("/two%20words"), &["Location: ./two%20words/"]);
    assert_mentions(&site.get("/wide.html"), &["\u{feff}<!doctype html><script src=\"/.tune.js\"></script>é"]);
    for path in ["/", "/.tune.js", "/missing", "/.tune/page-key"] {
        assert!(!site.get(path).contains(&site.key), "{path}");
    }

    let beside = outside.path().file_name().unwrap().display();
    let escapes = [format!("/../{beside}"), format!("/%2e%2e%2f{beside}"), format!("/{}", outside.path().display())];
    let private = ["/out", "/store/token", "/.tune/token", "/.git/config", "/src/game.rs", "/index.html%00", "/%ff"];
    for path in escapes.iter().map(String::as_str).chain(private).chain(copies) {
        assert!(site.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    for headers in ["Host: elsewhere.test", "Host: localhost\r\nOrigin: http://elsewhere.test"] {
        assert!(site.get_with("/", headers).starts_with("HTTP/1.1 403"), "{headers}");
    }
}

#[test]
fn a_page_gets_values_and_nothing_else() {
    let project = Project::showing("let speed = tune!(4); speed.to_string()");
    project.write("private.json", r#"{"password": "unsent"}"#);
    let site = Site::start(&project);
    let api = &site.server.api;
    site.server.set("speed", "5");

    api.with("Authorization", &format!("Bearer {}", site.key)).get("/api/values").refused(401);
    for (origin, key) in [("http://elsewhere.test", &*site.key), ("null", &site.key), ("http://localhost", "")] {
        assert!(site.link(origin, key).is_none(), "{origin} {key}");
    }

    let private = project.path("private.json").display().to_string();
    let origin = Origin::Root { root: String::new() };
    let clues = Clues { origin, executable: String::new(), package_folder: None, package: None, working_folder: None };
    let hello = Hello {
        clues,
        process: 1,
        built: 0,
        is_auto: false,
        is_launched: false,
        is_library: false,
        was_sent: true,
        pointer_bits: 32,
        compiled_in: String::new(),
        supervisor: None,
    };
    let report = FileReport {
        version: 0,
        path: private.clone(),
        real: private.clone(),
        format: FileFormat::Data,
        reading: tune_agent::message::Reading::JUST_READ,
        problem: None,
        notes: Vec::new(),
        refused: Vec::new(),
        missing: Vec::new(),
    };
    let mut messages = vec![
        Up::Hello { hello },
        Up::File { number: 0, report },
        Up::Embedded { name: format!("{}:private.json", project.name()), held: None },
    ];
    let calls = [
        Call::Apply,
        Call::Values,
        Call::Set { name: "speed".to_owned(), value: "6".to_owned() },
        Call::Remember { real: private, format: FileFormat::Data },
    ];
    messages.extend(calls.iter().map(|call| Up::Call { number: 0, call: call.clone() }));
    let mut bytes = Vec::new();
    wire::send(&mut bytes, &messages).unwrap();
    let mut socket = site.link("http://localhost:8080", &site.key).unwrap();
    socket.send(Message::binary(bytes)).unwrap();

    let (mut heard, mut replies) = (String::new(), 0);
    while replies < calls.len() {
        let mut bytes = &socket.read().unwrap().into_data()[..];
        while let Ok(message) = wire::receive::<Down>(&mut bytes) {
            heard += &format!("{message:?}\n");
            if let Down::Reply { reply, .. } = message {
                assert!(matches!(reply, Reply::Refused { .. }), "{reply:?}");
                replies += 1;
            }
        }
    }
    drop(socket);
    assert_mentions(&heard, &["Some(\"5\")", "no `embed!`"]);
    assert!(!heard.contains(&api.token) && !heard.contains("unsent"), "{heard}");
    assert_eq!(api.values().len(), 1);
    assert_eq!(api.value("speed")["value"], "5");
    assert!(project.source().contains("tune!(4)"));
}
