//! Programs that do things which an engine inside them could turn into a hang or an end.

use std::fs::File;
use std::time::{Duration, Instant};

use tune_tests::{Game, Project, steadily};

use super::signal;

/// The trait has another name, so that the agent learns of the allocator only when that reads its value.
const TOUCHY: &str = r#"use std::alloc::{GlobalAlloc as Allocator, Layout, System};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tune_runtime::{Data, tune};
unsafe extern "C" {
    fn sigaddset(set: *mut [u64; 16], signal: i32) -> i32;
    fn pthread_sigmask(how: i32, set: *const [u64; 16], old: *mut [u64; 16]) -> i32;
}
static BUDGET: AtomicUsize = AtomicUsize::new(0);
#[global_allocator]
static COUNTING: Counting = Counting;
struct Counting;
unsafe impl Allocator for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if is_budgeted() {
            let budget = tune!(100);
            BUDGET.store(budget, Relaxed);
        }
        unsafe { System.alloc(layout) }
    }
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
fn is_budgeted() -> bool {
    unsafe extern "C" { fn getenv(name: *const std::ffi::c_char) -> *const u8; }
    unsafe { !getenv(c"BUDGETED".as_ptr()).is_null() }
}
pub fn show(input: &str) -> String {
    match input {
        "budget" => return BUDGET.load(Relaxed).to_string(),
        "load" => return Data::<BTreeMap<String, u8>>::load("waves.json").unwrap().get()["bats"].to_string(),
        "block" => unsafe {
            let mut set = [0; 16];
            sigaddset(&mut set, 15);
            pthread_sigmask(if cfg!(target_os = "linux") { 0 } else { 1 }, &set, std::ptr::null_mut());
        },
        _ => {}
    }
    let _screen = std::io::stderr().lock();
    std::thread::spawn(|| { let speed = tune!(4); speed }).join().unwrap().to_string()
}"#;

#[test]
fn locks_signals_and_an_allocator_of_its_own() {
    let project = Project::new(TOUCHY);
    project.write("waves.json", r#"{"bats": 2}"#);
    let executable = project.build();
    project.tune(&["set", "speed", "5"]).exits(0);
    project.tune(&["set", "budget", "200"]).exits(0);

    let mut game = project.launch(&executable);
    assert_eq!(game.first, "5", "the first read, while another thread holds stderr");
    game.api().values();

    let store = File::open(project.path(".tune/lock")).unwrap();
    store.lock().unwrap();
    let started = Instant::now();
    assert_eq!(game.ask("load"), "2");
    assert!(started.elapsed() < Duration::from_secs(8), "it waited for the store's lock, which takes 10 s");
    drop(store);

    game.ask("block");
    signal("TERM", game.id());
    steadily(|| game.show(), "5");
    game.finish();

    let mut game = Game::start(project.command(&executable).env("BUDGETED", "1"));
    assert_eq!([game.first.clone(), game.ask("budget")], ["5", "200"]);
    game.set("budget", "300");
    assert_eq!(game.ask("budget"), "300");
    game.finish();
}

/// Its literal is first read long after the start, with the lock held.
const LOCKING: &str = r#"use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
static IS_LOCKED: AtomicBool = AtomicBool::new(false);
static PADDING: AtomicUsize = AtomicUsize::new(0);
#[global_allocator]
static LOCKING: Locking = Locking;
struct Locking;
unsafe impl GlobalAlloc for Locking {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        while IS_LOCKED.swap(true, SeqCst) {
            std::thread::yield_now();
        }
        if layout.size() == 77_777 {
            pad();
        }
        IS_LOCKED.store(false, SeqCst);
        unsafe { System.alloc(layout) }
    }
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
fn pad() {
    let padding = 16;
    PADDING.store(padding, SeqCst);
}
pub fn show(_: &str) -> String {
    std::hint::black_box(Vec::<u8>::with_capacity(77_777));
    PADDING.load(SeqCst).to_string()
}"#;

#[test]
fn an_allocator_that_holds_a_lock_is_tuned() {
    let by_hand = Project::new(&LOCKING.replace("= 16", "= tune_runtime::tune!(16)"));
    for (project, is_auto) in [(Project::plain(LOCKING), true), (Project::new(LOCKING), true), (by_hand, false)] {
        let executable = if is_auto { project.build_auto() } else { project.build() };
        assert_eq!(Game::start(project.command(&executable).env("TUNE", "off")).first, "16");
        project.tune(&["set", "padding", "32"]).exits(0);
        let mut game = if is_auto {
            Game::start(&mut project.tune_command(&["run", "--auto"]))
        } else {
            project.launch(&executable)
        };
        assert_eq!(game.first, "32");
        game.set("padding", "64");
        assert_eq!(game.show(), "64");
        game.finish();
    }
}

/// Counts what a thread allocates, and reads values for the first time in a signal handler.
const HANDLING: &str = r#"use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
unsafe extern "C" { fn signal(number: i32, handler: extern "C" fn(i32)) -> usize; fn raise(number: i32) -> i32; }
thread_local!(static ALLOCATIONS: std::cell::Cell<usize> = const { std::cell::Cell::new(usize::MIN) });
#[global_allocator]
static COUNTING: Counting = Counting;
struct Counting;
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
static SEEN: AtomicU32 = AtomicU32::new(u32::MIN);
#[path = "limits.rs"]
mod limits;
extern "C" fn on_signal(_: i32) {
    SEEN.store(limits::STEPS.iter().sum::<u32>() + limits::BONUS + limits::NAME.len() as u32, SeqCst);
}
pub fn show(_: &str) -> String {
    let before = ALLOCATIONS.get();
    unsafe { (signal(2, on_signal), raise(2)) };
    let allocations = ALLOCATIONS.get() - before;
    format!("{} with {allocations} allocations", SEEN.load(SeqCst))
}"#;

#[test]
fn no_read_allocates_not_even_the_first_or_that_of_an_edited_constant() {
    let project = Project::plain(HANDLING);
    let limits =
        "pub const BONUS: u32 = 100;\npub const STEPS: [u32; 2] = [BONUS, 20];\npub const NAME: &str = \"a\";\n";
    project.write("src/limits.rs", limits);
    project.build_auto();
    let follows = |start: &dyn Fn() -> Game| {
        project.tune(&["set", "BONUS", "200"]).exits(0);
        let mut game = start();
        assert_eq!(game.first, "421 with 0 allocations");
        game.api().set(&[("BONUS", "300"), ("NAME", "abc")]).expect(200);
        assert_eq!(game.show(), "623 with 0 allocations");
        project.tune(&["reset"]).exits(0);
    };
    follows(&|| Game::start(&mut project.tune_command(&["run", "--auto"])));
    project.tune(&["wrap"]).exits(0);
    follows(&|| project.start());
}
