#[test]
fn the_library_opens() {
    // These come with the driver.
    assert!(load_error().is_none_or(|reason| reason.starts_with("libnvidia-")), "{:?}", load_error());
}
