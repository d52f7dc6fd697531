//! The memory of one compiled site, and how a value is packed into its one word.
//!
//! The agent and the shim of `--auto` both compile this text, so it uses only `core`. A change to
//! the layout or the packing needs a new number in the runtime's `auto_hooks_4`.

#![expect(unsafe_code)]

use core::sync::atomic::AtomicBool;
pub(crate) use core::sync::atomic::{AtomicU32, AtomicU64};

/// The top half of a word that sends a read down the cold path: a NaN as an `f64`, and no address.
/// A 64-bit integer that looks like such a *mark* is still read correctly, by that path.
pub const MARK: u64 = 0xfff7_54e5;
/// The mark of a slot that was never read.
pub const UNREAD: u64 = MARK << 32;
/// Stands for the type in a read by a gate, whose result the program does not see.
pub const GATE_READ: &str = "gate";
/// The bits that stand for the compiled value of a type that does not fit in them.
const COMPILED: u64 = 0;

/// The state of one compiled site. A read looks only at `hot`; the rest is the agent's.
#[derive(Debug)]
#[repr(C)]
pub struct State {
    /// The value, or a mark whose bottom half is an epoch and a cell.
    pub hot: AtomicU64,
    /// The value and the one before it.
    pub cells: [AtomicU64; 2],
    /// Says which cell is which.
    pub latest_mark: AtomicU32,
    /// The epoch of its last change.
    pub changed_at: AtomicU32,
    /// The epoch of the last mark that a read has met.
    pub read_at: AtomicU32,
    /// Whether it was ever read inside `track`.
    pub is_tracked: AtomicBool,
    /// The site as it was compiled.
    pub description: &'static str,
    /// Under `--auto`, a word that is odd while the code around the site runs on its compiled values.
    pub gate: Option<&'static AtomicU32>,
}

impl State {
    /// The state of a site that was never read.
    pub const fn new(description: &'static str) -> Self {
        Self {
            hot: AtomicU64::new(UNREAD),
            cells: [AtomicU64::new(0), AtomicU64::new(0)],
            latest_mark: AtomicU32::new(0),
            changed_at: AtomicU32::new(0),
            read_at: AtomicU32::new(0),
            is_tracked: AtomicBool::new(false),
            description,
            gate: None,
        }
    }
}

/// A type that a literal can have.
///
/// A string is held as the address of a leaked `&str`. A 128-bit integer is held as twice itself plus
/// one if that fits, and else as the address of a leaked `i128`.
pub trait Value: Copy {
    /// Its name, behind a pointer of one word.
    const NAME: &'static &'static str;

    /// The bits of a compiled value.
    fn to_bits(self) -> u64;

    /// The value that some bits stand for.
    ///
    /// # Safety
    ///
    /// `bits` must come from [`Value::to_bits`] of this type, or be packed for it as said above.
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
    // SAFETY: the address of an `i128` is aligned, so even bits are for `leaked`.
    i128, "i128", |_| COMPILED, |bits, compiled| if bits & 1 == 1 { (bits as i64 >> 1).into() } else { unsafe { leaked(bits, compiled) } };
    // SAFETY: both 128-bit types are held as an `i128`.
    u128, "u128", |_| COMPILED, |bits, compiled| unsafe { i128::from_bits(bits, compiled as i128) as u128 };
    // SAFETY: the caller promises bits of this type.
    &'static str, "&str", |_| COMPILED, |bits, compiled| unsafe { leaked(bits, compiled) };
}

/// # Safety
///
/// `bits` must be `COMPILED`, or the address of a leaked `T`.
#[inline(always)]
unsafe fn leaked<T: Copy>(bits: u64, compiled: T) -> T {
    // SAFETY: what is leaked is never freed or written again, and slots publish its address with
    // release and acquire ordering.
    if bits == COMPILED { compiled } else { unsafe { *core::ptr::with_exposed_provenance(bits as usize) } }
}
