//! The build script of `scripts/bench import`. It binds the header that `HEADER` names, and says what that cost.

fn main() {
    println!("cargo::rerun-if-env-changed=HEADER");
    let header = std::env::var("HEADER").unwrap();
    let mut bindings = cuda_hip_build::Bindings::cuda();
    if header == "cublas_v2.h" {
        let (no_library, no_symbol) = ("CUBLAS_STATUS_NOT_INITIALIZED", "CUBLAS_STATUS_NOT_SUPPORTED");
        bindings.library("cublas").status("cublasStatus_t", no_library, no_symbol);
    }
    bindings.header(header).write("measured");

    // The whole process's user and system time, in hundredths of a second. libclang parses on threads of its own.
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let times = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    let seconds = times.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / 100.0;
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
    println!("cargo::warning=measured {seconds} {}", peak.trim().parse::<u64>().unwrap() / 1024);
}
