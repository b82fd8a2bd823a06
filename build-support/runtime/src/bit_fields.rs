//! The methods that reach a record's bit fields.

/// Where a bit field is in its storage. Every target that has a toolkit counts from the lowest bit of the first byte.
pub struct Bits {
    pub start: usize,
    pub width: usize,
    pub is_signed: bool,
}

impl Bits {
    /// # Safety
    /// The bytes that hold the field must be initialised, and `T` must be an integer, an enum's newtype, or a `bool`
    /// of width 1.
    #[inline]
    pub unsafe fn read<T: Copy>(self, storage: *const u8) -> T {
        let mut value = 0_u128;
        for (byte, shift) in self.bytes() {
            // SAFETY: the caller vouches for these bytes.
            value |= shifted(unsafe { *storage.add(byte) }.into(), shift);
        }
        let spare = 128 - self.width;
        let value =
            if self.is_signed { ((value << spare) as i128 >> spare) as u128 } else { value & self.ones() };
        // SAFETY: the low bytes come first, and any value that fits the width is valid for `T`.
        unsafe { core::mem::transmute_copy(&value) }
    }

    /// # Safety
    /// As for [`read`](Self::read), and the bytes must be writable.
    #[inline]
    pub unsafe fn write<T: Copy>(self, storage: *mut u8, value: T) {
        let mut wide = 0_u128;
        // SAFETY: no `T` is larger than this or has padding.
        unsafe { (&raw mut wide).cast::<T>().write(value) };
        for (byte, shift) in self.bytes() {
            let (mask, part) = (shifted(self.ones(), -shift) as u8, shifted(wide, -shift) as u8);
            // SAFETY: the caller vouches for these bytes.
            unsafe { *storage.add(byte) = *storage.add(byte) & !mask | part & mask };
        }
    }

    #[inline]
    fn ones(&self) -> u128 {
        u128::MAX >> (128 - self.width)
    }

    /// Each byte that holds a part of the field, with the place of that byte's lowest bit in the field's value.
    #[inline]
    fn bytes(&self) -> impl Iterator<Item = (usize, isize)> {
        let bytes = self.start / 8..(self.start + self.width).div_ceil(8);
        bytes.map(|byte| (byte, 8 * byte as isize - self.start as isize))
    }
}

#[inline]
fn shifted(value: u128, left: isize) -> u128 {
    if left < 0 { value >> -left } else { value << left }
}

/// `Record.storage: Type, constructor; get, set, get_raw, set_raw: Type = start, width, is_signed; …`
///
/// With `unsafe` before it, the record is a union, whose bytes may be uninitialised.
#[macro_export]
macro_rules! bit_fields {
    (unsafe $record:ident $($rest:tt)*) => { $crate::bit_fields! { [unsafe] $record $($rest)* } };
    ($record:ident $($rest:tt)*) => { $crate::bit_fields! { [] $record $($rest)* } };
    ($safety:tt $record:ident.$storage:ident: $unit:ty, $new:ident;
        $($(#$doc:tt)* $get:ident, $set:ident, $get_raw:ident, $set_raw:ident: $of_type:ty = $start:literal, $width:literal, $is_signed:literal;)*
    ) => {
        impl $record {
            $($crate::bit_field! {
                $safety $(#$doc)* $storage, $get, $set, $get_raw, $set_raw: $of_type = $crate::Bits { start: $start, width: $width, is_signed: $is_signed }
            })*
        }

        const _: () = {
            // A parameter cannot have the name of a constant in scope, so each name is first taken by a function.
            $(fn $get() {})*

            impl $record {
                /// The storage of these bit fields, for the record's literal.
                #[inline]
                pub fn $new($($get: $of_type),*) -> $unit {
                    let mut __unit: $unit = ::core::default::Default::default();
                    // SAFETY: the storage is initialised, and holds each field.
                    $(unsafe { $crate::Bits { start: $start, width: $width, is_signed: $is_signed }.write((&raw mut __unit).cast(), $get) };)*
                    __unit
                }
            }
        };
    };
}

/// The four methods of one bit field.
#[macro_export]
macro_rules! bit_field {
    ([$($safety:tt)?] $(#$doc:tt)* $storage:ident, $get:ident, $set:ident, $get_raw:ident, $set_raw:ident: $of_type:ty = $bits:expr) => {
        $(#$doc)*
        $(#[doc = concat!("\n\nIt is `", stringify!($safety), "` because the union's bytes that hold this field must be initialised.")])?
        #[inline]
        pub $($safety)? fn $get(&self) -> $of_type {
            // SAFETY: a struct's storage is always initialised, and for a union's the caller vouches.
            unsafe { Self::$get_raw(self) }
        }

        #[doc = concat!("Sets [`", stringify!($get), "`](Self::", stringify!($get), "). It reads the bytes that it changes.")]
        #[inline]
        pub $($safety)? fn $set(&mut self, __value: $of_type) {
            // SAFETY: as for reading it.
            unsafe { Self::$set_raw(self, __value) }
        }

        /// Reads the field with no reference to the record, whose other fields may be uninitialised.
        #[inline]
        pub unsafe fn $get_raw(__record: *const Self) -> $of_type {
            // SAFETY: the caller vouches for the field's bytes, and the generator for its type.
            unsafe { $bits.read((&raw const (*__record).$storage).cast()) }
        }

        /// Sets the field with no reference to the record. The bytes that hold it must be initialised.
        #[inline]
        pub unsafe fn $set_raw(__record: *mut Self, __value: $of_type) {
            // SAFETY: as for reading it.
            unsafe { $bits.write((&raw mut (*__record).$storage).cast(), __value) }
        }
    };
}

#[cfg(test)]
mod tests {
    use super::Bits;

    #[test]
    fn a_field_keeps_its_sign_and_spares_its_neighbours() {
        let bits = |is_signed| Bits { start: 6, width: 4, is_signed };
        let mut storage = [0xff_u8; 2];
        // SAFETY: the storage is initialised and holds bits 6 to 9.
        unsafe {
            bits(true).write(storage.as_mut_ptr(), -7_i32);
            assert_eq!(storage, [0b0111_1111, 0b1111_1110]);
            assert_eq!(bits(true).read::<i32>(storage.as_ptr()), -7);
            assert_eq!(bits(false).read::<u8>(storage.as_ptr()), 9);
        }
    }

    #[test]
    fn the_widest_field_may_start_inside_a_byte() {
        let bits = || Bits { start: 3, width: 128, is_signed: true };
        let mut storage = [0_u8; 17];
        // SAFETY: the storage is initialised and holds bits 3 to 130.
        unsafe {
            bits().write(storage.as_mut_ptr(), i128::MIN + 1);
            assert_eq!((storage[0], storage[16]), (0b1000, 0b100));
            assert_eq!(bits().read::<i128>(storage.as_ptr()), i128::MIN + 1);
        }
    }
}
