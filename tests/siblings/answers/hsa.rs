#[test]
fn it_answers() {
    // This is in a header that the build script does not name.
    let _ = hsa_ext_image_destroy;
    assert_eq!(unsafe { hsa_shut_down() }, HSA_STATUS_ERROR_NOT_INITIALIZED);
    assert_eq!(load_error(), None);
}
