//! What can be plotted.

/// A value that [`plot!`](crate::plot) can draw.
pub trait Sample {
    /// Its height on the graph.
    fn height(self) -> f64;
}

macro_rules! numbers {
    ($($ty:ty)*) => {$(
        impl Sample for $ty {
            #[inline]
            fn height(self) -> f64 {
                self as f64
            }
        }
    )*};
}

numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

impl Sample for bool {
    #[inline]
    fn height(self) -> f64 {
        f64::from(self)
    }
}

/// In seconds.
impl Sample for std::time::Duration {
    #[inline]
    fn height(self) -> f64 {
        self.as_secs_f64()
    }
}
