//! Memory that a read can take without an allocator, which it may be running inside of.

use core::alloc::Layout;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::SeqCst;

use super::list::Pointer;

/// The system gives a page no memory until it is used.
const CHUNK_BYTES: usize = 1 << 20;

/// Nothing in it is ever freed or dropped.
#[repr(C)]
pub struct Arena {
    chunk: Pointer<Chunk>,
    /// Asks the system, and never the program's allocator. It does not return if there is no memory.
    allocate: fn(Layout) -> *mut u8,
}

#[repr(C)]
struct Chunk {
    /// The addresses of the part that is free.
    start: AtomicUsize,
    end: usize,
}

impl Arena {
    /// # Safety
    ///
    /// `allocate` must give new memory of that layout, which is never freed.
    pub(crate) const unsafe fn new(allocate: fn(Layout) -> *mut u8) -> Self {
        Self { chunk: Pointer::new(), allocate }
    }

    /// The agent calls this as it starts and before each change, so that reads find room.
    pub(crate) fn reserve(&self) {
        if self.chunk.get().is_none_or(|chunk| chunk.end - chunk.start.load(SeqCst) < CHUNK_BYTES / 2) {
            self.add_chunk(CHUNK_BYTES);
        }
    }

    pub(crate) fn keep<T>(&self, value: T) -> &'static T {
        let place = self.room_for(Layout::new::<T>()).cast::<T>();
        // SAFETY: the memory has a `T`'s layout, is nobody else's, and is never freed.
        unsafe {
            place.write(value);
            &*place
        }
    }

    fn room_for(&self, layout: Layout) -> *mut u8 {
        loop {
            if let Some(chunk) = self.chunk.get() {
                let end_from = |start: usize| start.next_multiple_of(layout.align()) + layout.size();
                let take = |start| Some(end_from(start)).filter(|&end| end <= chunk.end);
                if let Ok(start) = chunk.start.fetch_update(SeqCst, SeqCst, take) {
                    return core::ptr::with_exposed_provenance_mut(start.next_multiple_of(layout.align()));
                }
            }
            self.add_chunk(CHUNK_BYTES + layout.size() + layout.align());
        }
    }

    fn add_chunk(&self, bytes: usize) {
        let layout = Layout::from_size_align(bytes, align_of::<Chunk>()).expect("a value is far smaller than memory");
        let memory = (self.allocate)(layout);
        let start = memory.expose_provenance();
        let chunk = memory.cast::<Chunk>();
        // SAFETY: the memory is new, aligned for a chunk and larger than one, and is never freed.
        let chunk = unsafe {
            chunk.write(Chunk { start: AtomicUsize::new(start + size_of::<Chunk>()), end: start + bytes });
            &*chunk
        };
        self.chunk.set(Some(chunk));
    }
}
