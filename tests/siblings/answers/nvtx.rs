#[test]
fn it_answers() {
    unsafe {
        assert!(nvtxRangePushA(c"range".as_ptr()) <= 0);
        assert!(nvtxRangePop() <= 0);
    }
}
