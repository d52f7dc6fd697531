//! All that a crate built with `--auto` sees of tune: the read path, and a way to reach the engine.
//!
//! The engine is a shared library, loaded at the first read. Its dependencies' trait impls thus
//! cannot upset the program's type inference, and it uses neither the program's allocator nor its
//! panic handler.

#![no_std]
#![expect(unsafe_code)]

use core::ffi::{c_char, c_void};
use core::fmt;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64};

/// The top half of a word that sends a read to the engine. It and [`Slot`] match the runtime's.
const MARK: u64 = 0xfff7_54e5;

/// The state of one literal.
#[repr(C)]
pub struct Slot {
    hot: AtomicU64,
    cells: [AtomicU64; 2],
    epochs: [AtomicU32; 3],
    description: &'static str,
    gate: Option<&'static Gate>,
    /// The runtime's slot ends before this.
    compiled: AtomicU64,
}

/// The engine's cold path: given a slot, the name of its type and its compiled bits, the bits to use.
pub type Engine = extern "C" fn(&'static Slot, &&'static str, u64) -> u64;

static ENGINE: AtomicPtr<c_void> = AtomicPtr::new(core::ptr::null_mut());

/// The slots of one item.
pub const fn slots<const COUNT: usize>(descriptions: [&'static str; COUNT]) -> [Slot; COUNT] {
    let mut slots = [const {
        let (cells, epochs) = ([const { AtomicU64::new(0) }; 2], [const { AtomicU32::new(0) }; 3]);
        Slot {
            hot: AtomicU64::new(MARK << 32),
            cells,
            epochs,
            description: "",
            gate: None,
            compiled: AtomicU64::new(0),
        }
    }; COUNT];
    let mut index = 0;
    while index < COUNT {
        slots[index].description = descriptions[index];
        index += 1;
    }
    slots
}

/// Lets a function that has no loop and no call run as it was written, while that makes no difference.
///
/// Such a function is often a table that the optimiser folds into its callers, which reads would prevent.
#[derive(Default)]
#[repr(C)]
pub struct Gate {
    /// Odd while each of the function's slots has been read and holds its compiled value. The engine
    /// makes it even whenever it marks one.
    word: AtomicU32,
    /// The slot that last kept it shut, and is thus the first to look at.
    obstacle: AtomicU32,
}

impl Gate {
    /// A gate that is shut.
    pub const fn new() -> Self {
        Self { word: AtomicU32::new(0), obstacle: AtomicU32::new(0) }
    }

    /// Ties a gate to the slots from `start` to before `end`.
    pub const fn over<const COUNT: usize>(
        &'static self,
        mut start: usize,
        end: usize,
        mut slots: [Slot; COUNT],
    ) -> [Slot; COUNT] {
        while start < end {
            slots[start].gate = Some(self);
            start += 1;
        }
        slots
    }

    /// Whether the function may run as it was written.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.word.load(Acquire) & 1 == 1
    }

    /// Runs the function with live reads, and opens the gate if its `slots` allow.
    #[cold]
    #[inline(never)]
    pub fn run<Output>(&self, slots: &[Slot], body: impl FnOnce() -> Output) -> Output {
        let differs = |slot: &Slot| {
            let bits = slot.hot.load(SeqCst);
            bits >> 32 == MARK || bits != slot.compiled.load(Relaxed)
        };
        if !slots.get(self.obstacle.load(Relaxed) as usize).is_some_and(differs) {
            let word = self.word.load(SeqCst);
            match slots.iter().position(differs) {
                Some(obstacle) => self.obstacle.store(obstacle as u32, Relaxed),
                None => drop(self.word.compare_exchange(word, word | 1, SeqCst, SeqCst)),
            }
        }
        body()
    }
}

/// Reads a literal. The ABI tells the compiler that it never unwinds, which keeps callers small.
#[inline]
#[expect(improper_ctypes_definitions)]
pub extern "C" fn read<T: Value>(slots: &'static [Slot], index: usize, compiled: T) -> T {
    let slot = &slots[index];
    let mut bits = slot.hot.load(Acquire);
    if bits >> 32 == MARK {
        bits = read_marked(slot, T::NAME, compiled.to_bits());
    }
    // SAFETY: each slot is paired with one literal, and the engine makes its bits for that type.
    unsafe { T::from_bits(bits, compiled) }
}

#[cold]
#[inline(never)]
extern "C" fn read_marked(slot: &'static Slot, ty: &&'static str, compiled: u64) -> u64 {
    slot.compiled.store(compiled, Relaxed);
    if ENGINE.load(Acquire).is_null() {
        ENGINE.store(load_engine().unwrap_or(keep_compiled as Engine as *mut c_void), Release);
    }
    // SAFETY: only functions of this type are stored there.
    let engine = unsafe { core::mem::transmute::<*mut c_void, Engine>(ENGINE.load(Acquire)) };
    engine(slot, ty, compiled)
}

/// Stands in for the engine on a machine that lacks it.
extern "C" fn keep_compiled(slot: &'static Slot, _: &&'static str, compiled: u64) -> u64 {
    slot.hot.store(compiled, Release);
    compiled
}

fn load_engine() -> Option<*mut c_void> {
    const PATH: &str = match option_env!("TUNE_ENGINE") {
        Some(path) => path,
        None => "",
    };
    #[cfg(unix)]
    // SAFETY: both strings end in a NUL. The library is ours, and is never unloaded.
    let symbol = unsafe {
        unsafe extern "C" {
            fn dlopen(path: *const c_char, flags: core::ffi::c_int) -> *mut c_void;
            fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
        }
        const RTLD_NOW: core::ffi::c_int = 2;
        let mut path = [0; PATH.len() + 1];
        path[..PATH.len()].copy_from_slice(PATH.as_bytes());
        let library = Some(dlopen(path.as_ptr().cast(), RTLD_NOW)).filter(|library| !library.is_null())?;
        dlsym(library, c"tune_read".as_ptr())
    };
    #[cfg(windows)]
    // SAFETY: as above.
    let symbol = unsafe {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            fn LoadLibraryW(path: *const u16) -> *mut c_void;
            fn GetProcAddress(library: *mut c_void, name: *const c_char) -> *mut c_void;
        }
        let mut path = [0; PATH.len() + 1];
        path.iter_mut().zip(PATH.encode_utf16()).for_each(|(place, unit)| *place = unit);
        let library = Some(LoadLibraryW(path.as_ptr())).filter(|library| !library.is_null())?;
        GetProcAddress(library, c"tune_read".as_ptr())
    };
    Some(symbol).filter(|symbol| !symbol.is_null())
}

/// Makes the program's own runtime the engine, so that there is one panel and one `frame()`.
///
/// # Safety
///
/// `engine` must be an [`Engine`], or null.
pub unsafe fn use_engine(engine: *const ()) {
    ENGINE.store(engine.cast_mut().cast(), Release);
}

/// Calls [`use_engine`] before `main`, in a crate that depends on the runtime.
#[macro_export]
macro_rules! host {
    ($root:literal) => {
        const _: () = {
            extern crate __tune_host;
            extern "C" fn host() {
                // SAFETY: the runtime gives an engine, or null.
                unsafe { $crate::use_engine(__tune_host::__private::host_auto_1($root)) }
            }
            #[used]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
            #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
            static HOST: extern "C" fn() = host;
        };
    };
}

/// A type that a literal can have, packed as the runtime packs it.
pub trait Value: Copy {
    /// Its name.
    const NAME: &'static &'static str;

    /// Its bits. A value that does not fit in them is 0, which stands for the compiled one.
    fn to_bits(self) -> u64;

    /// # Safety
    ///
    /// `bits` must come from [`Value::to_bits`] of this type, or from the engine for its name.
    unsafe fn from_bits(bits: u64, compiled: Self) -> Self;
}

macro_rules! values {
    ($($ty:ty, $name:expr, |$value:pat_param| $to:expr, |$bits:ident, $compiled:pat_param| $from:expr;)*) => {$(
        impl Value for $ty {
            const NAME: &'static &'static str = &$name;

            #[inline(always)]
            fn to_bits(self) -> u64 {
                let $value = self;
                $to
            }

            #[inline(always)]
            unsafe fn from_bits($bits: u64, $compiled: Self) -> Self {
                $from
            }
        }
    )*};
    ($($ty:ident)*) => { values!($($ty, stringify!($ty), |value| value as u64, |bits, _| bits as $ty;)*); };
}

values!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
values! {
    f32, "f32", |value| value.to_bits() as u64, |bits, _| f32::from_bits(bits as u32);
    f64, "f64", |value| value.to_bits(), |bits, _| f64::from_bits(bits);
    bool, "bool", |value| value as u64, |bits, _| bits != 0;
    char, "char", |value| value as u64, |bits, compiled| char::from_u32(bits as u32).unwrap_or(compiled);
    // SAFETY: odd bits hold a small number, and other bits are for `boxed`.
    i128, "i128", |_| 0, |bits, compiled| if bits & 1 == 1 { (bits as i64 >> 1).into() } else { unsafe { boxed(bits, compiled) } };
    // SAFETY: both 128-bit types are held as an `i128`.
    u128, "u128", |_| 0, |bits, compiled| unsafe { i128::from_bits(bits, compiled as i128) as u128 };
    // SAFETY: the caller promises bits of this type.
    &'static str, "&str", |_| 0, |bits, compiled| unsafe { boxed(bits, compiled) };
}

/// # Safety
///
/// `bits` must be 0, or the address of a `T` that the engine leaked.
#[inline(always)]
unsafe fn boxed<T: Copy>(bits: u64, compiled: T) -> T {
    // SAFETY: what is leaked is never freed or written again.
    if bits == 0 { compiled } else { unsafe { *core::ptr::with_exposed_provenance(bits as usize) } }
}

/// A live constant. It has no operators, so a use that was not rewritten fails to compile.
pub struct Live<T>(pub fn() -> T);

impl<T> Live<T> {
    /// The value now. No other type has a method of this name.
    #[inline(always)]
    pub fn __tune_get(self) -> T {
        self.0()
    }
}

macro_rules! formatting {
    ($($format:ident)*) => {$(
        impl<T: fmt::$format> fmt::$format for Live<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0().fmt(formatter)
            }
        }
    )*};
}

formatting!(Display Debug Binary Octal LowerHex UpperHex LowerExp UpperExp);
