#[test]
fn it_answers() {
    unsafe {
        let (_, mut major): (unsafe extern "C" fn(), _) = (nvshmem_init, 0);
        nvshmem_info_get_version(&mut major, &mut 0);
        assert_eq!(major, 1);
    }
}
