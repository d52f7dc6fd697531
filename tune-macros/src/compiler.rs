//! The process that runs the macros, and when it started.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};
use std::{env, fs, process};

use tune_source::CompiledCrate;

/// FAT rounds a file's time up to a multiple of this.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// Whether this is rustc, which reads each file once. An editor's macro server lives through many saves.
pub fn is_rustc() -> bool {
    static IS_RUSTC: LazyLock<bool> =
        LazyLock::new(|| env::current_exe().is_ok_and(|program| program.file_stem() == Some("rustc".as_ref())));
    *IS_RUSTC
}

/// Whether this is rustc, and it optimises for speed.
pub fn is_optimising() -> bool {
    static IS_OPTIMISING: LazyLock<bool> = LazyLock::new(|| {
        let mut levels = arguments().iter().filter_map(|argument| argument.split_once("opt-level="));
        is_rustc() && levels.any(|(_, level)| matches!(level, "2" | "3"))
    });
    *IS_OPTIMISING
}

/// Describes the crate that is being compiled, so that Apply's check can build it the same way.
pub fn compiled_crate() -> &'static str {
    static DESCRIPTION: LazyLock<String> = LazyLock::new(|| {
        let values = |option| arguments().windows(2).filter(move |pair| pair[0] == option).map(|pair| &*pair[1]);
        let features = values("--cfg").filter_map(|cfg| cfg.strip_prefix("feature=\"")?.strip_suffix('"')).collect();
        let package = &env::var("CARGO_PKG_NAME").unwrap_or_default();
        CompiledCrate { package, target: values("--target").next(), features }.describe()
    });
    &DESCRIPTION
}

/// The value of one of rustc's options.
pub fn value_of(option: &str) -> Option<&'static str> {
    arguments().windows(2).find(|pair| pair[0] == option).map(|pair| &*pair[1])
}

/// The root file of the crate that is being compiled, and not its copy in a mirror.
pub fn root_file() -> Option<PathBuf> {
    let path = Path::new(arguments().iter().find(|word| word.ends_with(".rs") && !word.starts_with('-'))?);
    let mirror = env::var_os("TUNE_MIRRORED_ROOT");
    mirror.and_then(|mirror| path.strip_prefix(mirror).ok()).unwrap_or(path).canonicalize().ok()
}

/// Those of this process. Cargo moves a long command line into a file, and passes `@file`.
fn arguments() -> &'static [String] {
    static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let expand = |word: String| match word.strip_prefix('@').and_then(|file| fs::read_to_string(file).ok()) {
            Some(list) => list.lines().map(str::to_owned).collect(),
            None => vec![word],
        };
        env::args_os().filter_map(|word| word.into_string().ok()).flat_map(expand).collect()
    });
    &ARGUMENTS
}

/// Whether a file of this time was surely written since this process started.
pub fn was_written_meanwhile(modified: SystemTime) -> bool {
    static STARTED: LazyLock<Option<SystemTime>> = LazyLock::new(started);
    STARTED.is_some_and(|started| lies_between(modified, started, SystemTime::now()))
}

/// A time in the future comes from another machine's clock, and says nothing.
fn lies_between(modified: SystemTime, started: SystemTime, now: SystemTime) -> bool {
    let is_coarse = modified.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() == 0);
    let rounding = if is_coarse { COARSEST_CLOCK } else { Duration::ZERO };
    started + rounding < modified && modified <= now + rounding
}

/// An empty file that is newer than this build. Cargo builds a crate again that has included it.
pub fn rebuild_marker() -> Option<&'static str> {
    static MARKER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let now = SystemTime::now();
        let moment = now.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_nanos();
        let path = env::temp_dir().join(format!("tune-rebuild-{}-{moment}", process::id()));
        // The target folder's clock may be coarser than this one, or ahead of it.
        fs::File::create_new(&path).ok()?.set_modified(now + Duration::from_secs(3600)).ok()?;
        std::path::absolute(path).ok()
    });
    MARKER.as_ref()?.to_str()
}

/// Never earlier than the real start, so that a file saved just before the build raises no alarm.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn started() -> Option<SystemTime> {
    let status = fs::read_to_string("/proc/self/stat").ok()?;
    // The 22nd field. The second is the program's name in brackets, which may hold spaces.
    let ticks: u64 = status.rsplit_once(')')?.1.split_whitespace().nth(19)?.parse().ok()?;
    // SAFETY: a `timespec` is plain integers, and the calls write to nothing else.
    let (ticks_a_second, uptime) = unsafe {
        let mut uptime: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_BOOTTIME, &mut uptime);
        (libc::sysconf(libc::_SC_CLK_TCK), uptime)
    };
    let uptime = Duration::new(uptime.tv_sec.try_into().ok()?, uptime.tv_nsec.try_into().ok()?);
    let since_boot = Duration::from_secs(ticks + 1).checked_div(ticks_a_second.try_into().ok()?)?;
    SystemTime::now().checked_sub(uptime.checked_sub(since_boot)?)
}

#[cfg(target_os = "macos")]
#[expect(unsafe_code)]
fn started() -> Option<SystemTime> {
    let size = size_of::<libc::proc_bsdinfo>() as libc::c_int;
    // SAFETY: the structure is plain integers, and the call is told its size.
    let (written, info) = unsafe {
        let mut info: libc::proc_bsdinfo = std::mem::zeroed();
        (libc::proc_pidinfo(libc::getpid(), libc::PROC_PIDTBSDINFO, 0, (&raw mut info).cast(), size), info)
    };
    let since_1970 = Duration::from_secs(info.pbi_start_tvsec) + Duration::from_micros(info.pbi_start_tvusec);
    (written == size).then(|| SystemTime::UNIX_EPOCH + since_1970)
}

#[cfg(windows)]
#[expect(unsafe_code)]
fn started() -> Option<SystemTime> {
    use std::ffi::c_void;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCurrentProcess() -> *mut c_void;
        fn GetProcessTimes(
            process: *mut c_void,
            start: *mut u64,
            end: *mut u64,
            kernel: *mut u64,
            user: *mut u64,
        ) -> i32;
    }
    /// Windows counts steps of 100 ns from 1601.
    const STEPS_TO_1970: u64 = 116_444_736_000_000_000;

    let (mut start, mut end, mut kernel, mut user) = (0, 0, 0, 0);
    // SAFETY: each pointer is to eight bytes of ours, which a `FILETIME` fills with its low half first.
    let is_known = unsafe { GetProcessTimes(GetCurrentProcess(), &mut start, &mut end, &mut kernel, &mut user) } != 0;
    let since_1970 = Duration::from_nanos(start.checked_sub(STEPS_TO_1970)?.checked_mul(100)?);
    is_known.then(|| SystemTime::UNIX_EPOCH + since_1970)
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
fn started() -> Option<SystemTime> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_time_that_is_surely_within_the_build_counts() {
        let at = |milliseconds| SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds);
        let counts = |modified| lies_between(at(modified), at(10_500), at(13_500));
        assert!(counts(10_501) && counts(13_499));
        assert!(!counts(10_499), "saved just before the build");
        assert!(!counts(13_501) && !counts(99_000), "dated in the future");
        assert!(!counts(12_000), "a coarse clock may have rounded 10.1 s up");
        assert!(counts(14_000), "a coarse clock gives this time only after 12 s");
    }
}
