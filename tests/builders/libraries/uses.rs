include!(concat!(env!("OUT_DIR"), "/acme.rs"));

#[cfg(test)]
mod check {
    include!(concat!(env!("OUT_DIR"), "/check.rs"));
}

extern "C" fn plus_one(number: i32) -> i32 {
    number + 1
}

fn main() {
    assert_eq!(
        (ACME_H264.first, ACME_H264.rest, ACME_WEIGHTS),
        (0x6bc8_2762, [0xaa, 0, 0x1e, 0], [0.25, 0.75])
    );
    assert_eq!((OLDEST, ACME_ORIGIN.y, ACME_IS_NEW, PICTURE_LIMIT), (207, -4, 1, 9));
    let config = ACME_CONFIG_INITIALIZER;
    assert_eq!((config.size as usize, config.type_, config.code), (size_of::<AcmeConfig>(), -1, ACME_BUSY));
    assert_eq!((config.low(), config.high(), config.corners[1].x), (5, -2, 3));
    unsafe {
        assert_eq!((std::ffi::CStr::from_ptr(config.name), config.share()), (c"default", 0.5));
        let (error, mut out) = (acmeOpen(), 0);
        print!("{} {} {:x} ", error.inner.code, error.detail, acmeFlat());
        println!(
            "{} {out} {} {}",
            acmeInit(&mut out),
            acmeTwice(Some(plus_one), &ACME_ORIGIN),
            pictureCount()
        );
    }
}
