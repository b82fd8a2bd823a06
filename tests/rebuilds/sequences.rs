//! Random sequences of edits, renames, cleans, failures and kills. After each step the code must be a clean build's.
//!
//! `REBUILD_STEPS` is the number of steps in each case, and `REBUILD_SEED` chooses them.

use crate::caches::Cache;
use crate::kernels::*;
use crate::project::Project;
use crate::random::Random;

const HEADERS: [&str; 4] = ["gpu/a.h", "gpu/b.h", "gpu/newer.h", "my headers/both.h"];

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name)
        .map_or(default, |text| text.trim().parse().unwrap_or_else(|_| panic!("{name} is no number")))
}

/// The commands of one step. There are few values, so that old states come back and a cache has something to serve.
fn invent(random: &mut Random) -> String {
    let (header, value) = (random.pick(&HEADERS), random.below(3));
    let (edit, staged) = (set(header, value), stage(header, value));
    let toggle =
        |file: &str, name: &str| format!("rm {file} 2>/dev/null || echo '#define {name} {value}' > {file}");
    // No cache has seen this, so a compiler must run.
    let novelty = format!("echo '// {}' >> gpu/a.cu", random.bits());
    let build = ". ./settings; cargo check || true";
    match random.below(14) {
        0 | 1 => edit,
        2 => format!("sed -i 's/HERE [0-9]/HERE {value}/' gpu/{}.cu", random.pick(&["a", "b"])),
        3 => format!("{staged}; mv staged '{header}'"),
        4 => format!("{novelty}; {staged}; echo \"mv staged '{header}'\" > hook; {build}; rm -f hook"),
        5 => toggle(random.pick(&["gpu/optional.h", "first/optional.h"]), "OPTIONAL"),
        6 => toggle("first/both.h", "BOTH"),
        7 => "cargo clean".into(),
        8 => format!("{edit}; cargo clean"),
        9 => format!("echo '#error' >> '{header}'; {build}; sed -i /#error/d '{header}'; {edit}"),
        10 => format!("{novelty}; {KILL_CARGO}; {edit}; {build}; {RELEASE_ORPHAN}; touch calls"),
        11 => {
            let victim = random.pick(&["$$", "$PPID"]);
            format!(
                "{novelty}; echo 'echo half > \"$output\"; kill -9 {victim}; exit 1' > hook; {build}; rm -f hook"
            )
        }
        12 => format!(
            "echo export NVCC_APPEND_FLAGS='\"-optf outer\"' HIPCC_COMPILE_FLAGS_APPEND=-DOPTION={value} > settings"
        ),
        _ => format!(
            "echo -DOPTION={value} > inner; rm -rf copy; cp -a gpu copy; {}; rm -r gpu; mv copy gpu",
            set("copy/b.h", value)
        ),
    }
}

fn holds_to_clean_builds(project: &Project, random: &mut Random, steps: usize) {
    project.succeeds("echo -optf inner > outer; echo -DOPTION=0 > inner");
    project.gives("", "own=0");
    let mut history = String::new();
    for _ in 0..steps {
        let step = invent(random);
        history += &format!("{step}\n");
        let (marks, clean) = (project.marks(&step), project.clean_marks());
        assert_eq!(
            clean.as_ref().map(|marks| marks.len()),
            Some(4),
            "two kernels for two architectures, after:\n{history}"
        );
        assert_eq!(marks, clean, "after:\n{history}");
    }
}

fn under(cache: Option<Cache>) {
    let builds = VENDORS.map(|vendor| OUTPUTS.map(|output| (vendor, output))).concat();
    let steps = setting("REBUILD_STEPS", 20).div_ceil(builds.len());
    let mut random = Random(setting("REBUILD_SEED", 1) as u64 * 4 + cache.map_or(3, |cache| cache as u64));
    for (vendor, output) in &builds {
        let mut project = with_kernels(vendor, output);
        cache.inspect(|cache| cache.serve(&mut project));
        holds_to_clean_builds(&project, &mut random, steps);
    }
    println!("\nREBUILDS under {cache:?}: 0 stale in {} steps", steps * builds.len());
}

pub fn without_a_cache() {
    under(None);
}

pub fn under_the_careless_cache() {
    under(Some(Cache::Careless));
}

pub fn under_ccache() {
    under(Some(Cache::Ccache));
}

pub fn under_sccache() {
    under(Some(Cache::Sccache));
}
