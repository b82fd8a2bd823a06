#[test]
fn it_answers() {
    unsafe {
        assert_eq!((CONFIG.size, CONFIG.blocking, OLDEST), (size_of::<ncclConfig_t>(), i32::MIN, 22005));
        assert_eq!(ncclGetVersion(&mut 0), ncclSuccess);
    }
}
