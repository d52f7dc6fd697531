//! Many programs that start at once, and how long each waits for its host.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use tune_agent::dial::running_host;
use tune_tests::{Project, eventually};

use super::{Server, agent_only};

/// More than a host takes of other connections, and than a listener's usual backlog.
const PROGRAMS: usize = 130;
const GAME: &str = "pub fn show(_: &str) -> String {\n    let speed = 4;\n    speed.to_string()\n}\n";

/// Asserts that every program starts with the edit. Each ends at once, unless it `stays` until all have started.
#[track_caller]
fn all_start_edited(project: &Project, executable: &Path, stays: bool) {
    // Each waits for a line before it becomes the program, so that they start together.
    let mut command = project.command("sh");
    command.args(["-c", "read go; exec \"$0\""]).arg(executable);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut programs: Vec<Child> = (0..PROGRAMS).map(|_| command.spawn().unwrap()).collect();
    for program in &mut programs {
        program.stdin.as_ref().unwrap().write_all(b"\n\n").unwrap();
        program.stdin.take_if(|_| !stays);
    }
    let first_line = |program: &mut Child| BufReader::new(program.stdout.take().unwrap()).lines().next();
    let edited = programs.iter_mut().filter_map(first_line).filter(|line| line.as_ref().unwrap() == "5").count();
    for mut program in programs {
        assert!(program.wait().unwrap().success());
    }
    assert_eq!(edited, PROGRAMS);
}

#[test]
fn all_start_with_the_pending_edits_wherever_the_host_is() {
    let by_hand = Project::new(&GAME.replace("= 4", "= tune_runtime::tune!(4)"));
    for (project, is_auto) in [(Project::plain(GAME), true), (by_hand, false)] {
        let executable = if is_auto { project.build_auto() } else { project.build() };
        project.tune(&["set", "speed", "5"]).exits(0);
        let server = Server::start(&project);
        all_start_edited(&project, &executable, true);
        drop(server);
        for stays in [true, false] {
            all_start_edited(&project, &executable, stays);
            eventually(|| running_host(&project.root()), None);
        }
    }
}

#[test]
fn a_host_that_is_out_of_reach_is_not_taken_for_a_busy_one() {
    let project = agent_only(&GAME.replace("= 4", "= tune_runtime::tune!(4)"));
    let executable = project.build();
    project.tune(&["set", "speed", "5"]).exits(0);
    let claim = File::create(project.path(".tune/host.lock")).unwrap();
    claim.lock().unwrap();
    // The port of a client is nobody else's, and nothing listens on it.
    let port = TcpListener::bind("127.0.0.1:0").unwrap();
    let unheard = TcpStream::connect(port.local_addr().unwrap()).unwrap();
    project.write(".tune/host", format!("{}#abc", unheard.local_addr().unwrap()));
    let mut game = project.launch(&executable);
    assert_eq!(game.first, "4");
    assert!(game.message("tune: ").contains("nothing is there"));
}

#[test]
fn a_handler_of_messages_that_waits_for_the_first_read_holds_it_up_only_briefly() {
    let project = Project::showing(
        "    static LOG: std::sync::Mutex<()> = std::sync::Mutex::new(());
    tune_runtime::on_message(|_| drop(LOG.lock()));
    let _log = LOG.lock();
    let speed = tune!(4);
    speed.to_string()",
    );
    let executable = project.build();
    project.tune(&["set", "speed", "5"]).exits(0);
    let began = Instant::now();
    assert_eq!(project.launch(&executable).first, "5");
    assert!(began.elapsed() < Duration::from_secs(20));
}
