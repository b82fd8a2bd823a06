// A user's program over the bindings of awkward.h.

include!(concat!(env!("OUT_DIR"), "/awkward.rs"));

#[cfg(test)]
mod check {
    include!(concat!(env!("OUT_DIR"), "/check.rs"));
}

/// Whether a type has `Default`. An inherent constant wins over the trait's where its bound holds.
struct Has<T>(T);
trait Lacks {
    const DEFAULT: bool = false;
}
impl<T> Lacks for Has<T> {}
impl<T: Default> Has<T> {
    const DEFAULT: bool = true;
}

fn defaults_are_those_of_cpp() {
    let Launch { grid, params: [_, params] } = Launch::default();
    assert_eq!((grid, params.scale, params.window, params.sign), (1.into(), 1.0, -1, Signed::One));
    assert_eq!((unsafe { std::ffi::CStr::from_ptr(params.name) }, params.bits()), (c"p", 0));
    assert_eq!((Constructed::default().count, Fixed::default().count), (7, 0));
    assert_eq!([Has::<Running>::DEFAULT, Has::<Demanding>::DEFAULT, Has::<Referring>::DEFAULT], [false; 3]);
    const { assert!(Has::<Params>::DEFAULT) };
}

fn main() {
    defaults_are_those_of_cpp();
    let mut bits = Bits::default();
    bits.set_dx_(-3);
    bits.set_type(5);
    assert_eq!((bits.dx(), bits.type_(), bits.set_dx()), (-3, 5, 0));
    assert_eq!((LATIN.to_bytes(), ESCAPED.to_bytes()), (&b"caf\xe9"[..], &b"tab\t\xe9\""[..]));
    assert_eq!((MINUS, Nested_LENGTH), (Nested_Sign::Minus, 3));
    assert_eq!((u64::from(HIGH), i64::from(INFERRED), HIGH.0 > LOW.0), (1 << 31, 1 << 31, true));
    assert_eq!(Signed::One.0, 1_i32);
    assert_eq!((geo::Side::Left.0, text::Align::Left.0), (0, 1));
    assert_eq!((size_of::<geo::float3>(), size_of::<geo::cuComplex>()), (8, 1));
    assert_eq!((align_of::<AlignedTag>(), size_of::<PackedVector>(), size_of::<PackedHalves>()), (16, 37, 7));
    let _ = Keywords { match__: 1, match_: 2 };
    let _ = unnamed::Arguments { arg1_: 1, arg1: 2, None: 3 };
    let params = Forward { values: std::ptr::null_mut(), order: 1, scale: 2.0, ..Forward::default() };
    assert_eq!((forward::Arguments { params }.params.flags(), std::mem::offset_of!(Forward, order)), (0, 9));
    let view = View_float4 { data: std::ptr::null_mut::<sys::float4>(), length: 0 };
    let _ = scale::Arguments { factor: scale_ { by: 2.0 }, view, pair: sys::__half2::default() };
    #[cfg(hip_at_least = "7.0")]
    assert_eq!(narrow::Arguments::SIZE, 9);

    let mut timed = Timed::default();
    timed.when.tv_sec = 40;
    let address = address_t { sa_family: 2, ..Default::default() };
    // SAFETY: the pointers are to live values, and a default union is initialised.
    unsafe {
        assert_eq!((dx(bits), Overlaid::default().low(), seconds(&timed, &address)), (-3, 0, 42));
        assert_eq!(gap(Gap { a: 5.0, b: 2.0, ..Gap::default() }), 3.0);
        assert_eq!((match__(5, 3), match_(), größe(5, 1), SAME_VERSION()), (2, 1, 4, 12));
        assert_eq!((geo::step(1), text::step(1)), (2, 0));
    }
}
