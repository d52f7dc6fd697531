//! One side of a link dies, stalls or talks nonsense, and the other carries on.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use tune_agent::wire::PROTOCOL;
use tune_tests::{Game, Project, eventually, program, steadily};

use super::{Server, agent_only, pause, programs, signal};

const BODY: &str = r#"    if input == "apply" {
        return tune_runtime::table::apply().unwrap_err().to_string();
    }
    if input == "late" {
        let late = tune!(1);
        return late.to_string();
    }
    let speed = tune!(4);
    speed.to_string()"#;

const OVERSIZED: &[u8] = &[0xff; 4];
const MALFORMED: &[u8] = &[2, 0, 0, 0, 0xee, 0xee];

fn read_head(stream: &TcpStream) -> Vec<String> {
    BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect()
}

#[test]
fn a_program_outlasts_its_hosts_and_a_host_its_programs() {
    let project = agent_only(&program(BODY));
    let executable = project.build();
    let first = Server::start(&project);
    let mut game = project.launch(&executable);
    first.set("speed", "5");

    pause(&project, game.id());
    first.set("speed", "6");
    assert_eq!(first.api.value("speed")["value"], "6");
    signal("CONT", game.id());
    game.comes_to_show("6");

    // The save makes a first read want to ask the host.
    pause(&project, first.process.id());
    project.edit("tune!(1)", "tune!(2)");
    let mut newcomer = project.launch(&executable);
    assert_eq!([game.show(), newcomer.first.clone(), game.ask("late")], ["6", "4", "1"]);
    newcomer.message("it does not answer");
    assert_eq!(game.ask("apply"), "tune's host does not answer");
    signal("CONT", first.process.id());
    newcomer.comes_to_show("6");
    eventually(|| game.ask("late"), "2");

    eventually(|| project.source().contains("tune!(6)"), true);

    drop(first);
    steadily(|| game.show(), "6");
    let second = Server::start(&project);
    eventually(|| programs(&second.api), [project.name()]);
    second.set("speed", "7");
    game.comes_to_show("7");
    newcomer.comes_to_show("7");
    assert_eq!(newcomer.ask("late"), "2", "the first host saw that save, and the second did not");
    assert!(game.finish().iter().all(|line| !line.contains("cannot")));
}

#[test]
fn what_is_no_host_of_ours_leaves_the_program_running() {
    let project = agent_only(&program(BODY));
    let executable = project.build();
    let sent_to = |address: &str| Game::start(project.command(&executable).env("TUNE_HOST", address));

    let accepted = b"HTTP/1.1 101 Switching Protocols\r\n\r\n";
    for (answer, message) in [
        (b"HTTP/1.1 426 Upgrade Required\r\n\r\n".to_vec(), Some("another version")),
        (b"\xff\xfe\r\n\r\n".to_vec(), Some("does not answer as a host does")),
        ([accepted, OVERSIZED].concat(), None),
        ([accepted, MALFORMED].concat(), None),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("{}#abc", listener.local_addr().unwrap());
        let mock = std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            assert!(read_head(&stream).contains(&format!("Upgrade: {PROTOCOL}")));
            stream.write_all(&answer).unwrap();
            // Ends when the program hangs up.
            let _ = stream.read_to_end(&mut Vec::new());
        });
        let mut game = sent_to(&address);
        eventually(|| mock.is_finished(), true);
        mock.join().unwrap();
        message.map(|message| game.message(message));
        assert_eq!(game.show(), "4");

        let server = Server::start(&project);
        server.set("speed", "5");
        game.comes_to_show("5");
        server.set("speed", "4");
    }

    // That is no loopback address, but a connection to it would come to this listener.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    sent_to(&format!("0.0.0.0:{}#abc", listener.local_addr().unwrap().port())).message("only loopback is allowed");
    assert!(listener.accept().is_err());

    let other = Project::showing(BODY);
    let server = Server::start(&other);
    server.set("speed", "9");
    for (token, message) in [("abc", "its token is wrong"), (&server.api.token, "it serves another workspace")] {
        let mut game = sent_to(&format!("127.0.0.1:{}#{token}", server.api.port));
        game.message(message);
        assert_eq!((game.show(), programs(&server.api)), ("4".to_owned(), vec![]));
    }
}

#[test]
fn a_host_hangs_up_on_what_is_no_program_of_its_version() {
    let project = Project::showing(BODY);
    let server = Server::start(&project);
    let Server { api, .. } = &server;
    api.anonymous().with("Upgrade", PROTOCOL).get("/api/link").refused(401);
    assert!(api.with("Upgrade", "tune-link/0").get("/api/link").refused(426).contains(PROTOCOL));
    for message in [OVERSIZED, MALFORMED] {
        let mut stream = TcpStream::connect(("127.0.0.1", api.port)).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
        let headers = format!("Host: 127.0.0.1:{}\r\nAuthorization: Bearer {}", api.port, api.token);
        write!(stream, "GET /api/link HTTP/1.1\r\n{headers}\r\nUpgrade: {PROTOCOL}\r\n\r\n").unwrap();
        assert!(read_head(&stream)[0].contains("101"));
        stream.write_all(message).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
    server.set("speed", "5");
}
