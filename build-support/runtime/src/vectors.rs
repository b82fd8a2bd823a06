//! What C++ has and C lacks: the constructors of `dim3`, and channel descriptions by element type.

/// `dim3`, `ChannelDescription`, `SIGNED`, `UNSIGNED`, `FLOAT` and the vector types must be in scope.
#[macro_export]
macro_rules! vectors {
    () => {
        impl dim3 {
            /// A size in three dimensions. For fewer, use `dim3::from(256)` or `(16, 16).into()`.
            #[inline]
            pub const fn new(x: u32, y: u32, z: u32) -> Self {
                Self { x, y, z }
            }
        }

        impl Default for dim3 {
            /// 1 × 1 × 1, as in C++.
            #[inline]
            fn default() -> Self {
                Self::new(1, 1, 1)
            }
        }

        impl Eq for dim3 {}

        $crate::dim3_from! {
            u32: x => Self::new(x, 1, 1);
            (u32, u32): (x, y) => Self::new(x, y, 1);
            (u32, u32, u32): (x, y, z) => Self::new(x, y, z);
            [u32; 3]: [x, y, z] => Self::new(x, y, z);
            uint3: uint3 { x, y, z } => Self::new(x, y, z);
        }

        impl From<dim3> for $crate::launch::Size {
            #[inline]
            fn from(dim3 { x, y, z }: dim3) -> Self {
                Self([x, y, z])
            }
        }

        impl From<uint3> for $crate::launch::Size {
            #[inline]
            fn from(size: uint3) -> Self {
                dim3::from(size).into()
            }
        }

        /// A type that an array or a texture can hold: an 8-, 16- or 32-bit integer or `f32`, or a vector of one,
        /// two or four of them.
        pub trait ChannelElement {
            /// Its channel description.
            const DESCRIPTION: ChannelDescription;
        }

        impl ChannelDescription {
            /// The description of elements of type `T`, as C++'s `cudaCreateChannelDesc<T>()` and
            /// `hipCreateChannelDesc<T>()` give it. It calls no library.
            #[inline]
            pub const fn of<T: ChannelElement>() -> Self {
                T::DESCRIPTION
            }
        }

        $crate::channel_elements! {
            SIGNED, i8: i8, char1, char2, char4;
            UNSIGNED, u8: u8, uchar1, uchar2, uchar4;
            SIGNED, i16: i16, short1, short2, short4;
            UNSIGNED, u16: u16, ushort1, ushort2, ushort4;
            SIGNED, i32: i32, int1, int2, int4;
            UNSIGNED, u32: u32, uint1, uint2, uint4;
            FLOAT, f32: f32, float1, float2, float4;
        }
    };
}

#[macro_export]
macro_rules! dim3_from {
    ($($source:ty: $pattern:pat => $size:expr;)*) => {$(
        impl From<$source> for dim3 {
            #[inline]
            fn from($pattern: $source) -> Self {
                $size
            }
        }
    )*};
}

#[macro_export]
macro_rules! channel_elements {
    ($($kind:ident, $scalar:ty: $($element:ty),*;)*) => {$($(
        impl ChannelElement for $element {
            const DESCRIPTION: ChannelDescription = {
                let (bits, channels) = (8 * size_of::<$scalar>() as i32, size_of::<Self>() / size_of::<$scalar>());
                let (y, rest) = (if channels > 1 { bits } else { 0 }, if channels > 2 { bits } else { 0 });
                ChannelDescription { x: bits, y, z: rest, w: rest, f: $kind }
            };
        }
    )*)*};
}
