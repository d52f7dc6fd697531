//! Shares work on many files between the cores.
//!
//! Only the command line does. A host inside a program leaves the cores to the program.

/// What `work` gives for each item, in their order.
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Sync + Send) -> Vec<U> {
    #[cfg(feature = "commands")]
    if let Some(pool) = &*POOL {
        use rayon::prelude::*;
        return pool.install(|| items.par_iter().map(work).collect());
    }
    items.iter().map(work).collect()
}

/// `None` if the system has no threads to spare.
#[cfg(feature = "commands")]
static POOL: std::sync::LazyLock<Option<rayon::ThreadPool>> = std::sync::LazyLock::new(|| {
    /// A written file is flushed to the disk, and flushes at one time share their wait.
    const FEWEST_THREADS: usize = 8;
    /// syn recurses once for each operator of an expression.
    const STACK: usize = 256 * 1024 * 1024;
    let threads = std::thread::available_parallelism().map_or(1, usize::from).max(FEWEST_THREADS);
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build().ok()
});
