//! Naming the traits that a type implements. The Bevy plugin's list of signatures uses it too.

use std::panic::{RefUnwindSafe, UnwindSafe};

/// All the traits that the compiler gives a type unasked, and which a new private field can take away.
pub trait AutoTraits: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> AutoTraits for T {}

/// `implements!(Type: Bounds)` compiles only if the type meets the bounds.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn meets<T: $($bounds)+>() {}
        meets::<$type>();
    }};
}
