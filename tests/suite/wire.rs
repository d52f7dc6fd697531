//! HTTP as real clients speak it, and its limits.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

use tune_tests::{Api, Project, assert_mentions};

use crate::SPEED_AND_LIVES;

/// Sends bytes on one connection, and gives all that comes back.
fn exchange(api: &Api, request: impl AsRef<[u8]>) -> String {
    let mut connection = TcpStream::connect(("127.0.0.1", api.port)).unwrap();
    connection.write_all(request.as_ref()).unwrap();
    connection.shutdown(Shutdown::Write).unwrap();
    let mut answer = String::new();
    connection.read_to_string(&mut answer).unwrap();
    answer
}

fn statuses(answer: &str) -> Vec<&str> {
    answer.split("HTTP/1.1 ").skip(1).map(|rest| &rest[..3]).collect()
}

#[test]
fn every_usual_way_to_send_a_request_works() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    let api = game.api();
    let id = api.value("speed")["id"].clone();
    let body = |speed: usize| format!(r#"{{"set": {{{id}: "{speed}"}}}}"#);
    let post = format!("POST /api/values?x=1 HTTP/1.1\r\nhost: localhost\r\nAUTHORIZATION: Bearer {}\r\n", api.token);
    let sized =
        |headers: &str, speed| format!("{post}{headers}Content-Length: {}\r\n\r\n{}", body(speed).len(), body(speed));
    let chunks: String = body(7).chars().map(|character| format!("1;note\r\n{character}\r\n")).collect();

    let requests = [
        (sized("Cookie: other=caf\u{e9}\r\n", 5), &["200"][..]),
        (sized("Expect: 100-continue\r\n", 6), &["100", "200"]),
        (format!("{post}Transfer-Encoding: Chunked\r\n\r\n{chunks}0\r\n\r\n"), &["200"]),
        (sized("", 1) + "\r\n" + &sized("", 8), &["200", "200"]),
        (sized("", 9).replace("\r\n", "\n"), &["200"]),
        (sized("Connection: close\r\n", 10), &["200"]),
        (sized("", 11).replace("HTTP/1.1", "HTTP/1.0"), &["200"]),
    ];
    for (speed, (request, expected)) in (5..).zip(requests) {
        assert_eq!(statuses(&exchange(&api, &request)), expected, "{request}");
        assert_eq!(game.show(), format!("{speed} 3"));
    }
    let head = exchange(&api, "HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n");
    assert!(head.ends_with("\r\n\r\n") && !head.contains("Content-Length: 0"), "{head}");
}

#[test]
fn a_request_past_a_limit_or_out_of_shape_is_told_why() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    let api = game.api();
    let post = format!("POST /api/reset HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\n", api.token);
    let (chunked, mebibyte) = (format!("{post}Transfer-Encoding: chunked\r\n\r\n"), " ".repeat(1 << 20));
    game.set("speed", "5");

    for (request, status, reason) in [
        (format!("{post}Cookie: {mebibyte}"), "431", "64 KiB"),
        (format!("{post}{}\r\n", "A: b\r\n".repeat(200)), "431", "128 headers"),
        (format!("{post}Content-Length: {}\r\n\r\n{}", 5 << 20, mebibyte.repeat(5)), "413", "4 MiB"),
        (chunked.clone() + &format!("100000\r\n{mebibyte}\r\n").repeat(5), "413", "4 MiB"),
        (format!("{chunked}ffffffffffffffff\r\n"), "413", "4 MiB"),
        (format!("{chunked}1\r\n{{}}\r\n0\r\n\r\n"), "400", "a chunk does not end"),
        (format!("{chunked}2\r\n{{}}\r\n"), "400", "a chunk lacks its size"),
        (format!("{post}Content-Length: 3\r\n\r\n{{}}"), "400", "ends early"),
        (format!("{post}Content-Length: -1\r\n\r\n"), "400", "Content-Length"),
        (format!("{post}Transfer-Encoding: gzip\r\n\r\n"), "400", "Transfer-Encoding"),
        ("hello\r\n\r\n".to_owned(), "400", "not HTTP/1"),
        // The body of a refused request is not taken for the next one.
        (format!("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 500\r\n\r\n{post}\r\n"), "404", "no such call"),
    ] {
        let answer = exchange(&api, &request);
        assert_eq!(statuses(&answer), [status], "{request:.200}");
        assert_mentions(&answer, &[reason]);
    }
    assert_eq!(game.show(), "5 3");
}
