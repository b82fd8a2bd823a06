//! What the import asks of libclang, behind safe functions.
//!
//! Every call is sound for one reason: a cursor or a type borrows the translation unit that it came from.

/// Defines methods that each make one call on the handle and convert its result.
macro_rules! queries {
    ($($(#[$doc:meta])* $name:ident -> $result:ty = $function:ident $convert:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(self) -> $result {
            // SAFETY: the handle borrows its unit.
            ($convert)(unsafe { $function(self.0) })
        }
    )*};
}

mod cursor;
mod handles;
mod library;
mod types;
mod unit;

pub use cursor::unescaped;
pub use handles::{Cursor, Place, Type, Unit};
pub use library::{library_file, load_library};
pub use unit::Diagnostic;
