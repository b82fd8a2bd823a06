use crate::machine::*;
use cuda_hip_toolkit::Api;
use cuda_hip_toolkit::locate::{self, Needs};

#[test]
fn sources_are_tried_in_the_documented_order() {
    let machine = Machine::new(LINUX);
    let places = [
        "a",
        "b",
        "c",
        "d",
        "on-path",
        "conda",
        "venv",
        "pc",
        "usr/local/cuda",
        "opt/cuda",
        "usr/local/cuda-12.10",
        "usr/local/cuda-12.9",
        "usr",
    ];
    for (minor, place) in places.iter().enumerate() {
        machine.cuda(place, 12000 + 10 * minor as u32);
    }
    machine.write("on-path/bin/nvcc", "");
    let include_dir = machine.at("pc/include");
    machine.script(
        "pkg-config",
        &format!(
            "case $1 in --list-all) echo 'cudart-12.7 text';; *) echo '{}';; esac",
            include_dir.display()
        ),
    );
    let variables = [
        ("CUDA_PATH", "@/a"),
        ("CUDA_HOME", "@/b"),
        ("CUDA_ROOT", "@/c"),
        ("CUDAToolkit_ROOT", "@/d"),
        ("PATH", "relative:@/nowhere:@/on-path/bin"),
        ("CONDA_PREFIX", "@/conda"),
        ("VIRTUAL_ENV", "@/venv"),
        ("PKG_CONFIG", "@/pkg-config"),
    ];
    for (minor, place) in places.iter().enumerate() {
        assert_eq!(machine.chosen(variables.get(minor..).unwrap_or_default()), format!("12.{minor}"));
        std::fs::remove_dir_all(machine.at(place).join("include")).unwrap();
    }
}

#[test]
fn a_root_is_read_as_people_type_it() {
    let machine = Machine::new(LINUX);
    machine.cuda("my cudå", 13000);
    machine.link("link", "my cudå");
    for typed in [
        "@/my cudå",
        "@/my cudå/",
        "@//my cudå/.",
        " @/my cudå\r\n",
        "\"@/my cudå\"",
        "'@/my cudå/' ",
        "@/link",
    ] {
        let toolkit = machine.find_cuda(&[("CUDA_PATH", ""), ("CUDA_HOME", typed)]).unwrap().toolkit;
        assert_eq!(
            toolkit.include_dirs[0].canonicalize().unwrap(),
            machine.at("my cudå/include").canonicalize().unwrap()
        );
    }
    let home = machine.environment(&[("CUDA_PATH", "~/cuda")]).path("CUDA_PATH").unwrap();
    assert_eq!(home, Some(std::env::home_dir().unwrap().join("cuda")));
}

#[test]
fn a_wrong_root_never_falls_through() {
    let machine = Machine::new(LINUX);
    machine.cuda("usr/local/cuda", 13000);
    machine.cuda("old", 11070);
    machine.write("empty/file", "");
    for (typed, cause) in [
        ("@/absent", "@/absent: No such file"),
        ("@/empty", "no include/cuda.h"),
        ("@/empty/file", "a file, not a folder"),
        ("@/old", "version 11.7 is too old; 11.8"),
        ("cuda", "relative path"),
        ("@/a\ncargo::warning=b", "line break"),
    ] {
        assert_refused(
            machine.find_cuda(&[("CUDA_PATH", typed), ("CUDA_HOME", "@/usr/local/cuda")]),
            &["CUDA_PATH", cause],
        );
    }
}

#[test]
fn with_no_toolkit_every_place_and_the_remedy_are_named() {
    let phrases = [
        "CUDAToolkit_ROOT: not set",
        "nvcc on PATH: none",
        "CONDA_PREFIX",
        "VIRTUAL_ENV",
        "pkg-config",
        "@/opt/cuda: No such",
        "pip install",
        "set CUDA_PATH",
    ];
    assert_refused(Machine::new(LINUX).find_cuda(&[]), &phrases);
}

#[test]
fn an_incomplete_toolkit_is_the_last_resort() {
    let machine = Machine::new(LINUX);
    machine.cuda_headers("venv/include", 12040);
    let in_venv = [("VIRTUAL_ENV", "@/venv")];
    assert_refused(
        machine.find_cuda(&in_venv).unwrap().shortcoming.map_or(Ok(()), Err),
        &["crt/host_config.h", "nvidia-cuda-crt"],
    );
    machine.cuda("opt/cuda", 13000);
    assert_eq!(machine.chosen(&in_venv), "13.0");
    assert_eq!(machine.chosen(&[("CUDA_PATH", "@/venv")]), "12.4");
}

#[test]
fn features_and_saved_bindings_narrow_the_choice() {
    let machine = Machine::new(LINUX);
    machine.cuda("usr/local/cuda", 13000);
    machine.cuda("opt/cuda", 12040);
    machine.write("opt/cuda/include/nvrtc.h", "");
    let find =
        |headers, major| machine.report(locate::cuda(&machine.environment(&[]), &Needs { headers, major }));
    assert_eq!(find(vec!["nvrtc.h"], None).unwrap().toolkit.version.major, 12);
    assert_eq!(find(vec![], Some(12)).unwrap().toolkit.version.major, 12);
    assert_refused(
        find(vec!["cudaProfiler.h"], None),
        &["cudaProfiler.h is missing", "nvidia-cuda-profiler-api"],
    );
}

#[test]
fn wheels_are_found_from_any_of_their_folders() {
    let machine = Machine::new(LINUX);
    let packages = "lib/python3.12/site-packages";
    machine.cuda(&format!("new/{packages}/nvidia/cu13"), 13020);
    machine.write(&format!("new/{packages}/nvidia/cu13/bin/nvcc"), "");
    machine.cuda_headers(&format!("old/{packages}/nvidia/cuda_runtime/include"), 11080);
    machine.library(&format!("old/{packages}/nvidia/cuda_runtime/lib/libcudart.so.11.0"), 62);
    machine.write(&format!("old/{packages}/nvidia/cuda_nvcc/include/crt/host_config.h"), "");
    for (venv, part, has_nvcc) in [("new", "cu13", true), ("old", "cuda_runtime", false)] {
        for below in [
            String::new(),
            packages.into(),
            format!("{packages}/nvidia"),
            format!("{packages}/nvidia/{part}"),
        ] {
            let choice = machine.find_cuda(&[("CUDA_PATH", &format!("@/{venv}/{below}"))]).unwrap();
            assert_eq!(
                (choice.shortcoming, choice.toolkit.compiler.is_some()),
                (None, has_nvcc),
                "{venv}/{below}"
            );
        }
    }
}

#[test]
fn the_target_picks_among_a_toolkits_targets() {
    for (target, part, elf_machine) in [(LINUX, "x86_64", 62), (ARM, "sbsa", 183), (ARM, "aarch64", 183)] {
        let machine = Machine::new(target);
        let part = format!("cuda/targets/{part}-linux");
        machine.cuda_for("cuda/targets/ppc64le-linux", 12000, 21);
        machine.link("cuda/include", "cuda/targets/ppc64le-linux/include");
        machine.cuda_for(&part, 12060, elf_machine);
        machine.write("cuda/bin/nvcc", "");
        machine.link("elsewhere/bin/nvcc", "cuda/bin/nvcc");
        for variable in
            [("CUDA_PATH", "@/cuda"), ("CUDA_PATH", &format!("@/{part}")), ("PATH", "@/elsewhere/bin")]
        {
            let choice = machine.find_cuda(&[variable]).unwrap();
            assert_eq!(
                (choice.shortcoming, choice.toolkit.compiler),
                (None, Some(machine.at("cuda/bin/nvcc")))
            );
            assert_eq!(choice.toolkit.library_dirs, [machine.at(&part).join("lib")]);
        }
    }
}

#[test]
fn debians_libraries_are_in_the_targets_multiarch_folder() {
    let machine = Machine::new(ARM);
    machine.cuda_headers("usr/include", 12040);
    machine.write("usr/include/crt/host_config.h", "");
    machine.library("usr/lib/x86_64-linux-gnu/libcudart.so.12", 62);
    assert!(machine.find_cuda(&[]).unwrap().shortcoming.unwrap().contains("no cudart library for aarch64"));
    machine.library("usr/lib/aarch64-linux-gnu/libcudart.so.12", 183);
    assert_eq!(machine.find_cuda(&[]).unwrap().shortcoming, None);
}

#[test]
fn a_library_of_another_major_or_architecture_is_named() {
    let machine = Machine::new(LINUX);
    machine.cuda("mixed", 12040);
    machine.cuda_headers("mixed/include", 13000);
    machine.cuda_for("arm", 13000, 183);
    let check = |root| {
        locate::check_runtime(
            &machine.find_cuda(&[("CUDA_PATH", root)]).unwrap().toolkit,
            &machine.environment(&[]).target,
        )
    };
    assert_refused(check("@/mixed"), &["headers are version 13.0", "libcudart.so.12"]);
    assert_refused(check("@/arm"), &["is not built for x86_64"]);
}

#[test]
fn a_named_target_is_not_swapped_for_its_sibling() {
    let machine = Machine::new(ARM);
    machine.cuda_for("cuda/targets/sbsa-linux", 12060, 183);
    machine.cuda_for("cuda/targets/aarch64-linux", 12020, 183);
    assert_eq!(machine.chosen(&[("CUDA_PATH", "@/cuda/targets/aarch64-linux/")]), "12.2");
    assert_eq!(machine.chosen(&[("CUDA_PATH", "@/cuda")]), "12.6");
}

#[test]
fn a_toolkit_that_is_merged_by_links_is_found_from_its_nvcc() {
    let machine = Machine::new(LINUX);
    machine.cuda("usr/local/cuda", 13000);
    machine.cuda("store/merged", 12080);
    machine.write("store/nvcc/bin/nvcc", "");
    machine.link("store/merged/bin/nvcc", "store/nvcc/bin/nvcc");
    machine.link("profile/bin/nvcc", "store/merged/bin/nvcc");
    for path in ["@/store/merged/bin", "@/profile/bin"] {
        assert_eq!(machine.chosen(&[("PATH", path)]), "12.8");
    }
}

#[test]
fn a_part_of_a_toolkit_suggests_its_root() {
    let machine = Machine::new(LINUX);
    machine.cuda("cuda", 13000);
    machine.write("cuda/bin/nvcc", "");
    for typed in ["@/cuda/bin", "@/cuda/include/", "@/cuda/bin/nvcc"] {
        assert_refused(machine.find_cuda(&[("CUDA_PATH", typed)]), &["did you mean @/cuda?"]);
    }
}

#[test]
fn parts_of_different_releases_are_named() {
    let machine = Machine::new(LINUX);
    machine.cuda("cuda", 13000);
    machine.write("cuda/include/cuda_runtime_api.h", "#define CUDART_VERSION  13000\n");
    machine.library("cuda/lib/libnvrtc-builtins.so.13.0", 62);
    let toolkit = || machine.find_cuda(&[("CUDA_PATH", "@/cuda")]).unwrap().toolkit;
    let with_nvcc = |release: &str| {
        machine.script(
            "cuda/bin/nvcc",
            &format!("echo 'Cuda compilation tools, release {release}, V{release}.1'"),
        );
        locate::mixed_releases(Api::Cuda, &toolkit()).map_or(Ok(()), Err)
    };
    assert_eq!(with_nvcc("13.0"), Ok(()));
    assert_refused(
        with_nvcc("13.5"),
        &["cuda.h is 13.0", "libnvrtc-builtins.so.13.0 is 13.0", "nvcc is 13.5"],
    );

    machine.script("cuda/nvvm/bin/cicc", "echo '// Cuda compilation tools, release 13.5, V13.5.1' > \"$3\"");
    assert_refused(with_nvcc("13.0"), &["nvcc is 13.0", "nvvm is 13.5"]);

    let mut saved = toolkit();
    assert_eq!(locate::older_than_bindings(Api::Cuda, &saved), None);
    saved.version.minor = 2;
    assert!(
        locate::older_than_bindings(Api::Cuda, &saved)
            .unwrap()
            .contains("for CUDA 13.2, but the library that is linked is 13.0's")
    );
}
