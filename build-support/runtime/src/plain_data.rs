//! bytemuck's traits, for the crate that has it as a dependency.

/// Makes a struct `Pod`, unless it has more bytes than its fields. Each of those must be `Pod` too.
#[macro_export]
macro_rules! plain_data {
    ($name:ident, $bytes_of_fields:expr) => {
        #[allow(deprecated)]
        const _: () = {
            assert!(size_of::<$name>() == $bytes_of_fields, "a type with padding cannot be `Pod`");
            // SAFETY: it is `repr(C)` with no padding, and any bits are valid for each of its fields.
            unsafe impl ::bytemuck::Zeroable for $name {}
            // SAFETY: as above.
            unsafe impl ::bytemuck::Pod for $name {}
        };
    };
}

/// The same for `Vector: lanes,`, each of whose lanes has the type of its `x`.
#[macro_export]
macro_rules! plain_vectors {
    ($($name:ident: $lanes:literal,)*) => {
        const fn size_of_lane<Vector, Lane: ::bytemuck::Pod>(_: fn(Vector) -> Lane) -> usize {
            size_of::<Lane>()
        }
        $($crate::plain_data!($name, $lanes * size_of_lane(|vector: $name| vector.x));)*
    };
}
