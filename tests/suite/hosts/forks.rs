//! Programs that fork, and what their children and their hosts inherit.

use std::io::Read;
use std::process::Stdio;

use tune_agent::dial::running_host;
use tune_tests::{Project, eventually, steadily};

use super::{Server, programs};

const NOT_FOLLOWED: &str = "values will not change in this process";

/// What the programs below need of the system. It has no literal that could be live.
const SYSTEM: &str = r#"unsafe extern "C" {
    pub fn fork() -> i32;
    pub fn _exit(status: i32) -> !;
    pub fn waitpid(process: i32, status: *mut i32, options: i32) -> i32;
    pub fn alarm(seconds: u32) -> u32;
    pub fn dup2(from: i32, to: i32) -> i32;
}

/// Gives its status. It is ended if it hangs.
pub fn in_child(work: impl FnOnce()) -> i32 {
    let mut status = i32::default();
    match unsafe { fork() } {
        0 => unsafe {
            alarm(u8::BITS);
            work();
            _exit(status)
        },
        child => unsafe { waitpid(child, &mut status, status) },
    };
    status
}

pub fn daemonise() {
    match unsafe { fork() } {
        0 => {}
        _ => unsafe { _exit(i32::default()) },
    }
}
"#;

const DAEMON: &str = r#"#[path = "system.rs"]
mod system;
use std::os::unix::process::CommandExt;
const LIVES: u32 = 3;
pub fn show(input: &str) -> String {
    match input {
        "daemon" => system::daemonise(),
        "exec" => {
            let mut command = std::process::Command::new(String::from_iter(['t', 'r', 'u', 'e']));
            system::in_child(|| if lives() != 0 { drop(command.exec()) });
        }
        "constant" => return system::in_child(|| (0..2000).for_each(|_| _ = std::hint::black_box(lives()))).to_string(),
        _ => {}
    }
    let speed = 4;
    [speed, lives()].map(|it| it.to_string()).concat()
}
fn lives() -> u32 {
    LIVES
}"#;

fn with_system(project: Project) -> Project {
    project.write("src/system.rs", SYSTEM);
    project
}

fn times_said(messages: &[String]) -> usize {
    messages.iter().filter(|line| line.contains(NOT_FOLLOWED)).count()
}

#[test]
fn a_daemon_keeps_its_values_and_leaves_the_workspace_to_others() {
    let project = with_system(Project::new(&DAEMON.replace("= 4", "= tune_runtime::tune!(4)")));
    let mut daemon = project.start();
    daemon.set("speed", "5");
    let port = daemon.api().port;
    assert_eq!([daemon.ask("exec"), daemon.ask("daemon")], ["53", "53"]);
    daemon.message(NOT_FOLLOWED);
    eventually(|| running_host(&project.root()), None);
    eventually(|| std::net::TcpListener::bind(("127.0.0.1", port)).is_ok(), true);

    let mut next = project.start();
    next.set("speed", "6");
    assert_eq!([next.first.clone(), next.show()], ["53", "63"]);
    steadily(|| daemon.show(), "53");
    assert_eq!(times_said(&daemon.finish()), 1);
}

#[test]
fn a_host_does_not_take_a_daemon_for_its_program() {
    let project = with_system(Project::plain(DAEMON));
    let executable = project.build_auto();
    let server = Server::start(&project);
    let mut daemon = project.launch(&executable);
    server.set("speed", "5");
    // By now its reads are on the fast path.
    steadily(|| daemon.ask("exec"), "53");
    assert_eq!(daemon.ask("constant"), "0");
    server.set("speed", "6");
    assert_eq!([daemon.show(), daemon.ask("daemon")], ["63", "63"]);
    eventually(|| programs(&server.api), [""; 0]);
    server.set("speed", "7");
    steadily(|| daemon.show(), "63");
    eventually(|| (daemon.show(), times_said(daemon.messages())), ("63".to_owned(), 2));
    assert_eq!(times_said(&daemon.finish()), 2, "by the child that kept reading a constant, and by the daemon");
}

/// Its file is slow to read, so that tune's thread is nearly always inside the file's lock.
const BUSY: &str = r#"#[path = "system.rs"]
mod system;
use std::sync::LazyLock;
use tune_runtime::{Data, frame, sync, table, text, track, tune};
struct Slow(u32);
impl<'de> serde::Deserialize<'de> for Slow {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        std::thread::sleep(std::time::Duration::from_millis(10));
        Ok(Self(std::collections::BTreeMap::<String, u32>::deserialize(input)?["bats"]))
    }
}
static WAVES: LazyLock<Data<Slow>> = LazyLock::new(|| Data::load("waves.json").unwrap());
fn speed() -> u32 {
    let speed = tune!(4);
    speed
}
pub fn show(input: &str) -> String {
    let status = match input {
        "fork" => system::in_child(|| {
            let (bats, reads) = track(|| WAVES.get().0 + speed());
            assert!(!frame().any() && !sync().any() && !reads.changed());
            assert!(table::values().is_empty() && table::set("speed", 9).is_err());
            assert!(Data::<Slow>::load("waves.json").is_ok());
            assert_eq!((text!("Hello"), tune!(7)), ("Hello".to_owned(), 7));
            assert_eq!(WAVES.get().0 + speed(), bats);
        }),
        "busy" => {
            std::thread::spawn(|| loop {
                track(speed);
                frame();
            });
            std::thread::spawn(|| for bats in 0.. {
                std::fs::write("waves.draft", format!("{{\"bats\": {bats}}}")).unwrap();
                std::fs::rename("waves.draft", "waves.json").unwrap();
                std::thread::sleep(std::time::Duration::from_millis(5));
            });
            0
        }
        _ => (WAVES.get().0 + speed()) as i32,
    };
    status.to_string()
}"#;

#[test]
fn no_call_in_a_child_waits_for_a_thread_that_it_lacks() {
    let project = with_system(Project::new(BUSY));
    project.depend_on(&(Project::runtime("") + "serde = \"1\"\n"));
    project.write("waves.json", r#"{"bats": 2}"#);
    let mut game = project.start();
    game.ask("busy");
    for _ in 0..60 {
        assert_eq!(game.ask("fork"), "0", "{:#?}", game.messages());
    }
    game.set("speed", "1000000");
    eventually(|| game.show().len(), 7);
}

/// Any thread but the main one dawdles inside its lock.
const LOCKING: &str = r#"#[path = "system.rs"]
mod system;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
static IS_LOCKED: AtomicBool = AtomicBool::new(false);
static IS_SLOW: AtomicBool = AtomicBool::new(false);
thread_local!(static IS_MAIN: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
#[global_allocator]
static LOCKING: Locking = Locking;
struct Locking;
unsafe impl GlobalAlloc for Locking {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        while IS_LOCKED.swap(true, SeqCst) {
            std::thread::yield_now();
        }
        if IS_SLOW.load(SeqCst) && !IS_MAIN.get() {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        IS_LOCKED.store(false, SeqCst);
        unsafe { System.alloc(layout) }
    }
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
pub fn show(_: &str) -> String {
    IS_MAIN.set(true);
    IS_SLOW.store(true, SeqCst);
    let began = std::time::Instant::now();
    let mut status = 0;
    while status == 0 && began.elapsed().as_secs() < 2 {
        status = system::in_child(|| drop(std::hint::black_box(Box::new(began))));
    }
    status.to_string()
}"#;

#[test]
fn a_child_finds_the_programs_allocator_unlocked() {
    let project = with_system(Project::plain(LOCKING));
    let executable = project.build_auto();
    let _server = Server::start(&project);
    assert_eq!(project.launch(&executable).first, "0");
}

/// As a daemon may, it uses the numbers of descriptors that it did not open.
#[cfg(target_os = "linux")]
const REUSING: &str = r#"#[path = "system.rs"]
mod system;
use std::io::Write;
use std::os::fd::{AsRawFd, FromRawFd};
pub fn show(input: &str) -> String {
    let Ok(number) = input.parse() else { return String::new() };
    let log = std::fs::File::create("log").unwrap();
    unsafe { system::dup2(log.as_raw_fd(), number) };
    system::in_child(|| unsafe { std::fs::File::from_raw_fd(number) }.write_all(b"from the child").unwrap()).to_string()
}"#;

#[cfg(target_os = "linux")]
#[test]
fn a_child_keeps_a_file_that_has_taken_the_number_of_ours() {
    let start = "    tune_runtime::start();\n    let Ok(";
    let project = with_system(Project::new(&REUSING.replace("    let Ok(", start)));
    project.write("log", "");
    let mut game = project.start();
    let mut all = std::fs::read_dir(format!("/proc/{}/fd", game.id())).unwrap().flatten();
    let lock = all.find(|it| std::fs::read_link(it.path()).is_ok_and(|file| file.ends_with("host.lock"))).unwrap();
    assert_eq!(game.ask(lock.file_name().to_str().unwrap()), "0");
    assert_eq!(project.read("log"), "from the child");
}

/// It closes all descriptors, and takes their numbers for sockets. It shows how many of those are as it left them.
#[cfg(target_os = "linux")]
const CLOSING: &str = r#"use std::io::{ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::sync::Mutex;
unsafe extern "C" {
    fn close(descriptor: i32) -> i32;
}
static SOCKETS: Mutex<Vec<UnixStream>> = Mutex::new(Vec::new());
pub fn show(input: &str) -> String {
    let mut sockets = SOCKETS.lock().unwrap();
    if input == "close" {
        unsafe { (3..64).for_each(|descriptor| _ = close(descriptor)) };
        sockets.extend((0..8).flat_map(|_| <[_; 2]>::from(UnixStream::pair().unwrap())));
    }
    let is_untouched = |mut socket: &UnixStream| {
        socket.set_nonblocking(true).is_ok() && socket.read(&mut [0]).is_err_and(|it| it.kind() == ErrorKind::WouldBlock)
    };
    let speed = 4;
    format!("{speed} {}", sockets.iter().filter(|socket| is_untouched(socket)).count())
}"#;

#[cfg(target_os = "linux")]
#[test]
fn a_program_that_closes_our_socket_keeps_its_own_and_follows_edits() {
    let project = Project::plain(CLOSING);
    let executable = project.build_auto();
    let server = Server::start(&project);
    let mut game = project.launch(&executable);
    assert_eq!(game.ask("close"), "4 16");
    for speed in ["5", "6", "7"] {
        server.set("speed", speed);
        game.comes_to_show(&format!("{speed} 16"));
    }
    steadily(|| game.show(), "7 16");
}

#[cfg(target_os = "linux")]
#[test]
fn a_host_inside_such_a_program_writes_to_none_of_its_sockets() {
    let project = Project::new(&CLOSING.replace("= 4", "= tune_runtime::tune!(4)"));
    let (source, executable) = (project.source(), project.build());
    let keeps_its_sockets = |attempt: usize| {
        project.write(tune_tests::GAME, &source);
        let mut game = project.launch(&executable);
        // Once it has seen a save, it has a watcher.
        project.edit("tune!(4)", "tune!(5)");
        game.comes_to_show("5 0");
        steadily(|| game.show(), "5 0");
        game.ask("close");
        project.write(format!("src/new{attempt}/mod.rs"), "");
        project.edit("tune!(5)", "tune!(6)");
        eventually(|| game.show().starts_with('6'), true);
        std::thread::sleep(std::time::Duration::from_secs(3));
        game.show() == "6 16"
    };
    // Nothing can guard a descriptor that the host is using just as it is closed. Any other fault shows every time.
    assert!((0..5).any(keeps_its_sockets));
}

#[test]
fn a_host_in_the_background_holds_none_of_the_programs_descriptors() {
    let project = with_system(Project::plain(DAEMON));
    let executable = project.build_auto();
    let mut command = project.command("sh");
    command.args(["-c", "exec \"$0\" 7>&1 >/dev/null"]).arg(&executable).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut first = command.stderr(Stdio::null()).spawn().unwrap();
    eventually(|| running_host(&project.root()).is_some(), true);
    // The host lasts while this one does.
    let mut second = project.launch(&executable);
    let mut pipe = first.stdout.take().unwrap();
    assert!(first.wait().unwrap().success());
    let reader = std::thread::spawn(move || pipe.read_to_end(&mut Vec::new()));
    eventually(|| reader.is_finished(), true);
    second.set("speed", "5");
    assert_eq!(second.show(), "53");
}
