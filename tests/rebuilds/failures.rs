//! Builds that fail or are killed.

use crate::kernels::*;
use crate::project::OUT;

pub fn what_was_finished_is_kept() {
    let project = with_kernels("cuda", "jobs 1; output fatbin; try_compile_each");
    project.succeeds("echo '#error' >> gpu/b.cu; cargo check").with("made: false");
    project.compiles("sed -i /#error/d gpu/b.cu", "b.cu");
    project
        .succeeds(&format!("echo '#error' >> gpu/a.h; cargo check; test ! -e {OUT}/a.fatbin"))
        .with("made: false");
    project.compiles("sed -i /#error/d gpu/a.h", "a.cu");

    // The build script is killed when b's output is half written.
    project.write("hook", r#"echo 'echo half > "$output"; kill -9 $PPID' > hook"#);
    project.succeeds(&format!("{}; ! cargo check", set("my headers/both.h", 1)));
    project.compiles("", "b.cu");
    project.gives("", "b both=1");
    project.compiles("touch calls", "");
}

pub fn an_orphaned_compiler_overwrites_nothing() {
    for output in OUTPUTS {
        let project = with_kernels("cuda", output);
        project.gives("", "own=0");
        project.succeeds(&format!("{}; {KILL_CARGO}; test -e held", set("gpu/a.h", 1)));
        project.gives(&set("gpu/a.h", 2), "own=2");
        project.gives(RELEASE_ORPHAN, "own=2");
        project.gives("touch calls", "own=2");
    }
}

pub fn a_hidden_cause_is_named() {
    let project = with_kernels("cuda", "jobs 1; output ptx; compile_each");
    let failure_after = |hook: &str| {
        project.write("hook", hook);
        project.fails("cargo check")
    };
    for kill in [
        "kill -9 $$",
        "echo Killed >&2; exit 137",
        "echo 'c++: Killed signal terminated program' >&2; exit 1",
    ] {
        failure_after(kill).with("memory ran out").with("jobs(1)");
    }
    failure_after("kill -TERM $$").without("memory");
    let error_in =
        |file| failure_after(&format!("echo '{file}(206): error: it is incompatible' >&2; exit 2"));
    error_in("/usr/include/bits/mathcalls.h").with("too new for this nvcc");
    error_in("/usr/include/c++/12/bits/stl_pair.h").without("too new");
    error_in("gpu/a.cu").without("too new");
}

pub fn names_are_not_shared() {
    let project = with_kernels("cuda", "");
    let refuses = |calls: &str, phrase: &str| {
        project.write("calls", &format!("include my headers; file gpu/a.cu; {calls}"));
        project.fails("cargo check").with(phrase);
    };
    refuses("output ptx; compile a; compile a", "already made a.ptx");
    refuses("file other/a.cu; output ptx; compile_each", "would both make the module `a`");
    refuses("compile_each", "makes modules");
    project.write("calls", "file gpu/a.cu; try_compile k; include my headers; compile k");
    project.succeeds("cargo check").with("made: false");
}
