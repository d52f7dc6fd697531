//! Large generated projects, and a client that is light enough not to hide the server's time.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::{Map, Value, json};
use tune_tests::{Game, Project};

/// A file of `sites` sites, ten to a function. Its `all()` reads every one.
pub fn file(wrapper: &str, file: usize, sites: usize) -> String {
    let mut text = String::from("pub fn all() -> f32 {\n    let mut sum = 0.0;\n");
    (0..sites / 10).for_each(|function| writeln!(text, "    sum += f{function}(sum);").unwrap());
    text += "    sum\n}\n";
    for function in 0..sites / 10 {
        writeln!(text, "\nfn f{function}(x: f32) -> f32 {{\n    let mut sum = x * 0.0;").unwrap();
        for site in 0..10 {
            let name = format!("v{file}_{function}_{site}");
            writeln!(text, "    let {name} = {wrapper}!({site}.5);\n    sum += {name};").unwrap();
        }
        text += "    sum\n}\n";
    }
    text
}

/// A project with 100 sites in each of `files` files. `game` may call `all()`, which reads them all.
pub fn project(files: usize, game: &str) -> Project {
    let modules: String = (0..files).map(|index| format!("mod m{index:04};\n")).collect();
    let calls: String = (0..files).map(|index| format!("    sum += m{index:04}::all();\n")).collect();
    let project = Project::new(&format!(
        "{modules}\npub fn all() -> f32 {{\n    let mut sum = 0.0;\n{calls}    sum\n}}\n\n{game}"
    ));
    for index in 0..files {
        project.write(format!("src/game/m{index:04}.rs"), file("tune_runtime::tune", index, 100));
    }
    project
}

/// One kept-alive connection.
pub struct Client {
    stream: BufReader<TcpStream>,
    headers: String,
}

impl Client {
    /// `address` is as the runtime prints it.
    pub fn new(address: &str) -> Self {
        let (host, token) = address.split_once("http://").unwrap().1.split_once("/#").unwrap();
        let stream = TcpStream::connect(host).unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream: BufReader::new(stream), headers: format!("Host: {host}\r\nAuthorization: Bearer {token}\r\n") }
    }

    pub fn of(game: &mut Game) -> Self {
        Self::new(&game.message("tune: http://"))
    }

    /// Sets values, and gives the microseconds until that was acknowledged.
    pub fn set<'a>(&mut self, values: impl IntoIterator<Item = (&'a str, String)>) -> f64 {
        let values: Map<String, Value> = values.into_iter().map(|(id, value)| (id.to_owned(), value.into())).collect();
        let body = json!({ "set": values, "gesture": "drag" }).to_string();
        let request =
            format!("POST /api/values HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n{body}", self.headers, body.len());
        let started = Instant::now();
        self.stream.get_mut().write_all(request.as_bytes()).unwrap();
        let head: Vec<String> =
            self.stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
        let mut answer = vec![0; length.unwrap()];
        self.stream.read_exact(&mut answer).unwrap();
        assert!(head[0].contains("200"), "{}", String::from_utf8_lossy(&answer));
        started.elapsed().as_secs_f64() * 1e6
    }

    /// Opens the event stream, as a panel does, and reads it until the program ends.
    pub fn watch(mut self) {
        write!(self.stream.get_mut(), "GET /api/events HTTP/1.1\r\n{}\r\n", self.headers).unwrap();
        std::thread::spawn(move || std::io::copy(&mut self.stream, &mut std::io::sink()));
    }
}

pub fn ids(values: &[Value]) -> Vec<String> {
    values.iter().map(|value| value["id"].as_str().unwrap().to_owned()).collect()
}

/// A figure in kB from Linux's account of a process, in MB.
pub fn memory(process: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    Some(line.trim().trim_end_matches(" kB").parse::<f64>().ok()? / 1000.0)
}
