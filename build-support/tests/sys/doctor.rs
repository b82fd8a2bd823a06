#[test]
fn it_outlives_its_reader() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut doctor = std::process::Command::new(env!("CARGO_BIN_EXE_cuda-hip-doctor"));
    assert_eq!(String::from_utf8_lossy(&doctor.stdout(writer).output().unwrap().stderr), "");
}
