//! Clients and machines that misbehave. The game must not notice, and the panel must recover.

use std::io::{Read, Write};
use std::net::TcpStream;

use tune_tests::{Game, Project, eventually, steadily};

use crate::SPEED_AND_LIVES;

/// As `panic = "abort"` does, without building every dependency again.
#[cfg(unix)]
const ABORT_ON_PANIC: &str = "fn main() { std::panic::set_hook(Box::new(|_| std::process::abort()));";

#[test]
fn clients_that_send_rubbish_or_vanish_change_nothing() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    let api = game.api();
    let head = format!("HTTP/1.1\r\nHost: 127.0.0.1:{}\r\nAuthorization: Bearer {}\r\n", api.port, api.token);
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..300 {
        let start = match round % 6 {
            0 => String::new(),
            1 => format!("POST /api/values {head}"),
            2 => format!("POST /api/values {head}Content-Length: {}\r\n\r\n", u64::MAX),
            3 => format!("POST /api/values {head}Transfer-Encoding: chunked\r\n\r\n"),
            4 => format!("POST /api/values {head}Content-Length: 900\r\n\r\n{}", "[".repeat(600)),
            _ => format!("GET /api/values {head}\r\n"),
        };
        let rubbish: Vec<u8> = (0..random.usize(..2000)).map(|_| random.u8(..)).collect();
        // The server may well hang up first.
        let _ = TcpStream::connect(("127.0.0.1", api.port)).unwrap().write_all(&[start.as_bytes(), &rubbish].concat());
    }
    assert_eq!(game.show(), "4 3");
    game.set("speed", "5");
    assert_eq!(game.show(), "5 3");
    assert_eq!(game.finish().len(), 1, "only the address is printed");
}

#[test]
#[cfg(unix)]
fn the_program_and_its_edits_outlast_a_shortage_of_descriptors() {
    let project = Project::showing(&format!(
        r#"static HOARD: std::sync::Mutex<Vec<std::fs::File>> = std::sync::Mutex::new(Vec::new());
    match input {{
        "hoard" => HOARD.lock().unwrap().extend(std::iter::from_fn(|| std::fs::File::open("/dev/null").ok())),
        "spare" => drop(HOARD.lock().unwrap().pop()),
        "free" => HOARD.lock().unwrap().clear(),
        _ => {{}}
    }}
    {SPEED_AND_LIVES}"#
    ));
    project.write("src/main.rs", project.read("src/main.rs").replace("fn main() {", ABORT_ON_PANIC));
    let mut command = project.command("sh");
    let mut game = Game::start(command.args(["-c", "ulimit -n 128; exec \"$0\""]).arg(project.build()));
    game.set("speed", "5");
    let api = game.api();
    game.ask("hoard");

    // With one descriptor to spare, a connection is accepted and nothing more can be opened for it.
    let knock = |_| (game.ask("spare"), TcpStream::connect(("127.0.0.1", api.port)));
    let knocks: Vec<_> = (0..4).map(knock).collect();
    project.edit("tune!(3)", "tune!(7)");
    steadily(|| game.ask("hoard").split(' ').next().unwrap().to_owned(), "5");
    drop(knocks);

    game.ask("free");
    game.comes_to_show("5 7");
    eventually(|| api.request("GET", "/api/values", b"").is_ok_and(|reply| reply.status == 200), true);
    game.set("speed", "6");
    assert_eq!(game.show(), "6 7");
}

#[test]
fn a_crowd_of_stalled_clients_is_bounded_and_gives_way_to_the_panel() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    let api = game.api();
    let stream = api.events();
    let stall = |_| {
        let mut connection = TcpStream::connect(("127.0.0.1", api.port)).unwrap();
        connection.write_all(b"GET / HTTP/1.1\r\nHost:").unwrap();
        connection
    };
    let crowd: Vec<TcpStream> = (0..200).map(stall).collect();
    game.set("speed", "5");
    assert_eq!(game.show(), "5 3");
    stream.until(|event| event.reports("speed", "value", "5.0"));

    let is_held = |mut connection: &TcpStream| {
        connection.set_nonblocking(true).unwrap();
        connection.read(&mut [0]).is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
    };
    assert!(crowd.iter().filter(|connection| is_held(connection)).count() < 100);
}

#[test]
#[cfg(unix)]
fn stalled_clients_do_not_keep_the_last_descriptors() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut command = project.command("sh");
    let mut game = Game::start(command.args(["-c", "ulimit -n 48; exec \"$0\""]).arg(project.build()));
    let api = game.api();
    game.set("speed", "5");
    let crowd: Vec<TcpStream> = (0..60).map(|_| TcpStream::connect(("127.0.0.1", api.port)).unwrap()).collect();

    // Well before the server's own wait for a request runs out.
    let mut first = &crowd[0];
    first.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
    assert_eq!(first.read(&mut [0]).unwrap(), 0);
    let edit = serde_json::json!({"set": {api.value("speed")["id"].as_str().unwrap(): "6"}});
    eventually(|| api.post("/api/values", edit.clone()).status, 200);
    assert_eq!(game.show(), "6 3");
}
