//! Every way to change what a kernel is made from leads to new code, and nothing else does.

use crate::kernels::*;

pub fn only_what_changed_is_compiled() {
    for output in ["compile all", "output ptx; compile_each"] {
        let project = with_kernels("cuda", output);
        project.compiles("", "a.cu b.cu");
        project.succeeds("cargo check -v").without("Running");
        project.succeeds("touch src/lib.rs; cargo check -v").without("build-script-build");
        project.compiles("echo '// edited' >> gpu/b.cu", "b.cu");
        project.compiles(&set("gpu/a.h", 1), "a.cu");
        project.compiles(&set("my headers/both.h", 1), "a.cu b.cu");
        project.compiles("touch calls gpu/* first/new.h; PATH=$PATH:/nowhere", "");
        project.compiles(
            "sed 's/void a/void c/' gpu/a.cu > gpu/c.cu; sed -i 's,^cuda,&; file gpu/c.cu,' calls",
            "c.cu",
        );
        project.compiles("export NVCC_APPEND_FLAGS=-DOTHER", "a.cu b.cu c.cu");
    }
}

pub fn a_header_of_one_pass() {
    for (vendor, output) in VENDORS.into_iter().flat_map(|vendor| OUTPUTS.map(|output| (vendor, output))) {
        let project = with_kernels(vendor, output);
        project.gives("", "newer=0");
        project.gives(&set("gpu/newer.h", 1), "newer=1");
        project.fails("echo '#include \"later.h\"' >> gpu/newer.h; cargo check").with("later.h");
        project.gives("touch gpu/later.h", "newer=1");
    }
}

pub fn options_files() {
    for (calls, setting) in [
        ("flag --options-file; flag outer", ""),
        ("flag -optf=empty,inner,empty", ""),
        ("flag -Xcompiler=@inner", ""),
        ("", "export NVCC_APPEND_FLAGS='-optf empty,outer'"),
    ] {
        let project =
            with_kernels("cuda", &format!("{calls}; architectures 80-real; output fatbin; compile_each"));
        for (file, text) in
            [("outer", "--options-file inner\n"), ("inner", "-DOPTION=0\n"), ("empty", "-DX\n")]
        {
            project.write(file, text);
        }
        project.write("settings", setting);
        project.gives("", "option=0");
        project.gives(&set("inner", 1), "option=1");
    }
}

pub fn headers_that_appear_and_vanish() {
    for vendor in VENDORS {
        let project = with_kernels(vendor, OUTPUTS[1]);
        project.gives("", "optional=OPTIONAL");
        project.gives("echo '#define OPTIONAL 1' > gpu/optional.h", "optional=1");
        project.gives("echo '#define BOTH 2' > first/both.h", "both=2");
        project.gives("rm gpu/optional.h first/both.h", "both=0");
        project.gives("echo '#define OPTIONAL 3' > first/optional.h", "optional=3");
    }

    // Here the header is only asked for, by a macro, in the folder that holds Cargo's output.
    let project = with_kernels("cuda", "include .; output fatbin; compile_each");
    project.write(
        "gpu/a.h",
        "#define FILE_NAME \"asked.h\"\n#if __has_include(FILE_NAME)\n#define OWN 1\n#endif\n",
    );
    project.gives("", "a both=0 own=OWN");
    project.gives("touch asked.h", "a both=0 own=1");
    project.gives("rm asked.h", "a both=0 own=OWN");
}

pub fn a_header_whose_name_is_pasted_together() {
    let project = with_kernels("cuda", OUTPUTS[1]);
    let name = |stem| {
        format!(
            "#define QUOTE(x) #x\n#define FILE_OF(stem) QUOTE(deep/stem.h)\n#define FILE_NAME FILE_OF({stem})\n"
        )
    };
    project.write("gpu/a.h", &format!("{}#include FILE_NAME\n", name("pasted")));
    project
        .write("gpu/b.h", &format!("{}#if __has_include(FILE_NAME)\n#define OWN 3\n#endif\n", name("asked")));
    project.write("my headers/deep/pasted.h", "#define OWN 1\n");
    project.gives("", "a both=0 own=1");
    project.gives("mkdir first/deep; echo '#define OWN 2' > first/deep/pasted.h", "a both=0 own=2");
    project.gives("touch first/deep/asked.h", "b both=0 own=3");
}

pub fn a_header_that_is_installed_in_the_system() {
    let mut project = with_kernels("cuda", OUTPUTS[1]);
    let (system, path) = (project.at("system"), std::env::var("PATH").unwrap());
    project.write("bin/c++", &format!("#!/bin/sh\nPATH={path:?} exec c++ -isystem {system:?} \"$@\"\n"));
    project.write("system/library.h", "#if __has_include(<extra.h>)\n#define OWN 1\n#endif\n");
    project.write("gpu/a.h", "#include <library.h>\n");
    let path = format!("{}:{path}", project.at("bin").display());
    project.set("PATH", path).gives("chmod +x bin/c++", "a both=0 own=OWN");
    project.gives("touch -d 2020-01-01 system/extra.h", "a both=0 own=1");
}

pub fn an_archive_of_the_device_link() {
    for flags in
        ["flag -Llibraries; flag -lcommon", "flag --library-path=libraries; flag -l; flag other,common"]
    {
        let project =
            with_kernels("cuda", &format!("relocatable_device_code; {flags}; output fatbin; compile all"));
        let links =
            |change: &str| project.succeeds(&format!(": > commands; {change}; cargo check; cat commands"));
        let archive = |text| {
            format!(
                "echo {text} > member; rm -f new.a; ar rc new.a member; touch -d 2020-01-01 new.a; mv new.a libraries/libcommon.a"
            )
        };
        links(&format!(
            "mkdir libraries; {}; cp libraries/libcommon.a libraries/libother.a",
            archive("first")
        ))
        .with("--device-link");
        links("touch calls").without("--device-link");
        links(&archive("second")).with("--device-link").without(" -c ");
    }
}

pub fn awkward_names() {
    let names = ["pri$ce.h", "two$$.h", "number#.h", "a: b.h", "é.h"];
    for (vendor, output) in [("cuda", OUTPUTS[0]), ("cuda", "output ptx; compile_each"), ("hip", OUTPUTS[1])]
    {
        let project = with_kernels(vendor, output);
        project.write("gpu/a.h", &names.map(|name| format!("#include \"{name}\"\n")).concat());
        names.iter().for_each(|name| project.write(&format!("gpu/{name}"), &format!("// {name} 0\n")));
        project.compiles("", "a.cu b.cu");
        names.iter().for_each(|name| project.compiles(&set(&format!("gpu/{name}"), 1), "a.cu"));
        project.compiles("touch calls", "");
    }
}

pub fn an_older_file_moved_into_place() {
    let project = with_kernels("cuda", OUTPUTS[1]);
    project.gives("touch gpu/lib.rs", "own=0");
    project.gives(&format!("{}; mv staged gpu/a.h", stage("gpu/a.h", 1)), "own=1");
    let source = "sed s/option=OPTION/option=7/ gpu/a.cu > old.cu; touch -d 2020-01-01 old.cu";
    project.gives(&format!("{source}; mv old.cu gpu/a.cu"), "option=7");
    let other_folder = format!("{}; mkdir other; mv staged other/both.h", stage("my headers/both.h", 2));
    project.gives(&format!("{other_folder}; rm -r my*; mv other 'my headers'"), "both=2");
}

pub fn a_change_during_the_compilation() {
    let project = with_kernels("cuda", OUTPUTS[1]);
    project.succeeds("cp -r 'my headers' copy; cp -r copy again");
    project.gives(&format!("{}; {}", set("copy/both.h", 2), set("again/both.h", 3)), "own=0");
    for (round, (change, mark)) in [
        ("mv staged gpu/a.h", "own=1"),
        ("mv 'my headers' old; mv copy 'my headers'", "both=2"),
        ("mv 'my headers' older; ln -s again 'my headers'", "both=3"),
    ]
    .into_iter()
    .enumerate()
    {
        project.write("hook", change);
        project.succeeds(&format!("{}; echo '// {round}' >> gpu/a.cu; cargo check", stage("gpu/a.h", 1)));
        project.gives("", mark);
    }
}

pub fn a_replaced_compiler() {
    let project = with_kernels("cuda", "output ptx; compile_each");
    project.compiles("", "a.cu b.cu");
    project.compiles("touch toolkit/bin/nvcc", "");
    project.compiles(
        "sed -i '$a # patched' toolkit/bin/nvcc; touch -d 2020-01-01 toolkit/bin/nvcc",
        "a.cu b.cu",
    );
}

pub fn another_build_of_the_package_compiles_nothing() {
    for (vendor, output) in VENDORS.into_iter().zip(OUTPUTS) {
        let project = with_kernels(vendor, output);
        // Another set of features has another `OUT_DIR`, as clippy has.
        project.succeeds(
            "printf '\\n[features]\\none = []\\ntwo = []' >> Cargo.toml; cargo check --features one",
        );
        project.compiles("", "");
        project.compiles(&format!("{}; cargo check --features two; : > log", set("gpu/a.h", 1)), "");
        project.gives("", "own=1");
        // The others have this source and this command, but with an older header.
        project.compiles(&set("gpu/a.h", 2), "a.cu");
        // Another build's output may be half written.
        let damage = "find target/*/build/*/out -name '*.o' -o -name '*.module' | xargs truncate -s 9";
        project.compiles(
            &format!("{}; cargo check --features one; {damage}; : > log", set("gpu/a.h", 3)),
            "a.cu b.cu",
        );
        project.gives("", "own=3");
        project.compiles("cargo clean -p dependent", "a.cu b.cu");
    }
}

pub fn the_slowest_source_starts_first() {
    let project = with_kernels("cuda", "jobs 1; output ptx; compile_each");
    project.compiles("", "a.cu b.cu");
    let times = "cd target/debug/build/dependent-*/out/kernels; for name in a:1 b:9; do printf ${name#*:} > $(ls ${name%:*}.ptx/*/*.milliseconds); done";
    let script = format!("({times}); : > log; {}; cargo check; xargs < log", set("my headers/both.h", 1));
    project.succeeds(&script).with("b.cu a.cu");
}
