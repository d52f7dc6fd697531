//! Who may talk to a running program, and how much they may send.

use std::io::{Read, Write};
use std::net::TcpStream;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use tune_tests::Project;

use crate::SPEED_AND_LIVES;

#[test]
fn a_call_needs_the_token_and_the_panels_own_host_and_origin() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    let api = game.api();
    let (port, token) = (api.port, &api.token);
    let edit = json!({"set": {api.value("speed")["id"].as_str().unwrap(): "9"}});

    for (client, status) in [
        (api.anonymous(), 401),
        (api.with("Authorization", "Bearer "), 401),
        (api.with("Authorization", &format!("Bearer {}", &token[1..])), 401),
        (api.with("Authorization", &format!("Bearer {token}0")), 401),
        (api.anonymous().with("Cookie", &format!("token={token}")), 401),
        (api.with("Host", &format!("other.example:{port}")), 403),
        (api.with("Host", &format!("127.0.0.1.other.example:{port}")), 403),
        (api.with("Origin", "http://other.example"), 403),
        (api.with("Origin", "null"), 403),
        (api.with("Origin", &format!("http://127.0.0.1:{}", port - 1)), 403),
    ] {
        client.get("/api/values").refused(status);
        client.get("/api/events").refused(status);
        client.post("/api/values", edit.clone()).refused(status);
        client.post("/api/apply", json!({})).refused(status);
    }
    assert_eq!(game.show(), "4 3");

    for host in ["127.0.0.1", "localhost"].map(|name| format!("{name}:{port}")) {
        api.with("Host", &host).with("Origin", &format!("http://{host}")).post("/api/values", edit.clone()).expect(200);
    }
    assert_eq!(game.show(), "9 3");
}

#[test]
#[cfg(unix)]
fn the_page_holds_no_secret_and_other_pages_cannot_use_it() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    let api = game.api();
    let page = api.anonymous().get("/");
    assert_eq!(page.status, 200);
    assert!(page.text.contains("<script") && !page.text.contains(&api.token));
    assert!(page.headers["content-security-policy"].to_str().unwrap().contains("frame-ancestors 'none'"));

    let preflight =
        api.anonymous().with("Origin", "http://other.example").request("OPTIONS", "/api/values", b"").unwrap();
    for reply in [page, preflight, api.get("/api/values")] {
        assert!(!reply.headers.keys().any(|name| name.as_str().starts_with("access-control-")), "{reply:?}");
    }
    for path in ["/Cargo.toml", "/src/game.rs", "/../Cargo.toml", "/api/nothing"] {
        assert_eq!(api.get(path).status, 404, "{path}");
    }

    let other = Project::showing(SPEED_AND_LIVES);
    assert_ne!(other.start().api().token, api.token);
    assert!(api.token.len() >= 22);

    let mut holders = 0;
    let mut folders = vec![project.path(".tune")];
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if project.read(&path).contains(&api.token) {
                assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "others can read {path:?}");
                holders += 1;
            }
        }
    }
    assert!(holders > 0);
}

#[test]
fn bad_and_oversized_requests_change_nothing() {
    let project = Project::showing(r#"let title = tune!("hi"); title.len().to_string()"#);
    let mut game = project.start();
    let api = game.api();
    let id = api.value("title")["id"].clone();

    let nested = "[".repeat(100_000);
    let wrong_type = format!(r#"{{"set": {{{id}: 5}}}}"#);
    for body in ["", "{\"set\": ", "[]", "{}", "{\"set\": []}", &wrong_type, &nested] {
        api.request("POST", "/api/values", body.as_bytes()).unwrap().refused(400);
    }
    api.request("POST", "/api/values", b"\xFF\xFE").unwrap().refused(400);
    api.set(&[("title", &"x".repeat(64 * 1024 + 1))]).refused(400);

    // The refusal must come from the header alone, with no wait for the body.
    for length in [4 * 1024 * 1024 + 1, u64::MAX / 2] {
        let mut connection = TcpStream::connect(("127.0.0.1", api.port)).unwrap();
        connection.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
        let head = format!("Host: 127.0.0.1:{}\r\nAuthorization: Bearer {}", api.port, api.token);
        write!(connection, "POST /api/values HTTP/1.1\r\n{head}\r\nContent-Length: {length}\r\n\r\n").unwrap();
        let mut status = [0; 12];
        connection.read_exact(&mut status).unwrap();
        assert_eq!(String::from_utf8_lossy(&status), "HTTP/1.1 413");
    }
    assert_eq!(game.show(), "2");

    game.set("title", &"x".repeat(64 * 1024));
    assert_eq!(game.show(), "65536");
}

#[test]
fn clients_that_stall_hold_up_nobody_else() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    let api = game.api();
    let head = format!("HTTP/1.1\r\nHost: 127.0.0.1:{}\r\nAuthorization: Bearer {}\r\n", api.port, api.token);
    let stalled = [
        "GET /api/val".to_owned(),
        format!("POST /api/values {head}Content-Length: 5000\r\n\r\n{{"),
        format!("GET /api/events {head}\r\n"),
    ]
    .map(|start| {
        let mut connection = TcpStream::connect(("127.0.0.1", api.port)).unwrap();
        connection.write_all(start.as_bytes()).unwrap();
        connection
    });
    game.set("speed", "5");
    assert_eq!(game.show(), "5 3");
    game.finish();
    drop(stalled);
}
