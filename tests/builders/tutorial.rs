//! Follows docs/tutorial.md, from its own text.

use crate::project::*;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

/// Each command with what its comment says that it prints, once the files before it are written.
fn follow(project: &mut Project, mut run: impl FnMut(&mut Project, &str, &str)) {
    for block in TUTORIAL.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        let (first, rest) = text.split_once('\n').unwrap();
        let file = first.trim_start_matches(['/', '#', ' ']);
        match (language, file.strip_suffix(", at its end")) {
            ("sh", _) => {
                let (command, printed) = first.split_once(" # ").unwrap_or((first, ""));
                run(project, command.trim(), printed)
            }
            ("toml", _) => {
                project.write(file, &(rest.lines().map(by_path).collect::<String>() + "[workspace]"))
            }
            (_, Some(file)) => {
                project.write(file, &(std::fs::read_to_string(project.at(file)).unwrap() + rest))
            }
            (_, None) => project.write(file, rest),
        }
    }
}

fn by_path(line: &str) -> String {
    line.split_once(" = { git").map_or(format!("{line}\n"), |(name, _)| dependency(name, &[]))
}

pub fn every_step_works() {
    let (mut project, mut steps) = (Project::new("", "", ""), 0);
    // Cargo would take an earlier run's crate for this one.
    project.succeeds("sed -i s/dependent/numbers/ Cargo.toml; cargo clean -p numbers; rm src/main.rs");
    project.use_cuda_of_version_99();
    // SAFETY: the call takes no pointer.
    let started = unsafe { cuda_driver_sys::cuInit(0) }.result();
    follow(&mut project, |project, command, printed| {
        if command.contains("CUDA_HIP_SAVE_BINDINGS") {
            project.set("CUDAARCHS", "");
        } else if command.contains("CUDA_HIP_BINDINGS") {
            project.set("CUDA_PATH", "").set("LIBCLANG_PATH", "/nowhere").succeeds("rm -r future");
        }
        let outcome = match started {
            Err(status) if !printed.is_empty() => project.fails(command).with(&format!("Error: {status:?}")),
            _ => project.succeeds(command).with(printed),
        };
        outcome.without("left out").without("`numbers` (");
        steps += 1;
    });
    assert_eq!(steps, 5);

    let with_saved = "CUDA_HIP_BINDINGS=$PWD/saved cargo check";
    project
        .fails(&format!("sed -i 's/0.5, 1.5/0.5_f32, 1.5/' src/bin/generic.rs; {with_saved}"))
        .with("no kernel has the arguments");
    project
        .fails(&format!("echo '// Edited' >> kernels/math.cu; {with_saved}"))
        .with("kernels/math.cu has changed");
}
