//! Runs cases so that one that cannot run is reported as ignored, by `cargo test` and by nextest.

use crate::needs::{Need, Obstacle};
use libtest_mimic::{Arguments, Completion, Trial};

pub struct Case {
    name: String,
    needs: Vec<Need>,
    body: Box<dyn FnOnce() + Send>,
}

impl Case {
    pub fn new(name: impl Into<String>, needs: &[Need], body: impl FnOnce() + Send + 'static) -> Self {
        Self { name: name.into(), needs: needs.into(), body: Box::new(body) }
    }

    /// Lists cases whose code is not in this build, for want of `need`.
    pub fn absent(name: &str, need: Need) -> Self {
        Self::new(name, &[need], || panic!("its need is met, but it was not built"))
    }

    fn into_trial(self, arguments: &Arguments, required: &[&str]) -> Trial {
        let Self { name, needs, body } = self;
        let reason = match needs.iter().find_map(|need| need.obstacle()) {
            None => {
                return Trial::test(name, || {
                    body();
                    Ok(())
                });
            }
            Some(Obstacle::Broken(reason)) => return Trial::test(name, || Err(reason.into())),
            Some(Obstacle::NoDevice(api, reason)) if required.contains(&api) => {
                return Trial::test(name, move || {
                    Err(format!("GPU_TESTS_REQUIRE has {api}, but {reason}").into())
                });
            }
            Some(Obstacle::NoDevice(_, reason) | Obstacle::Lacks(reason)) => reason,
        };
        if arguments.list || arguments.ignored || arguments.include_ignored {
            // nextest shows only the listed name, and takes a run-time ignore for a pass.
            Trial::test(format!("{name} ({reason})"), || Err(reason.into())).with_ignored_flag(true)
        } else {
            Trial::ignorable_test(name, || Ok(Completion::ignored_with(reason)))
        }
    }
}

/// Lists `unsafe fn()`s as cases, each named by its path.
#[macro_export]
macro_rules! cases {
    ($($function:path: $needs:expr;)*) => {
        vec![$($crate::Case::new(stringify!($function), &$needs, || unsafe { $function() })),*]
    };
}

/// For a program that runs only when it is named. A filter that matches no case is then a mistake, and not one that is
/// meant for another program.
pub fn run_selected(cases: Vec<Case>) -> ! {
    let arguments = Arguments::from_args();
    let is_selected = |case: &Case| !arguments.is_filtered_out(&Trial::test(&case.name, || Ok(())));
    if !arguments.list && !arguments.ignored && !cases.iter().any(is_selected) {
        eprintln!("no case matches {:?}", arguments.filter.unwrap_or_default());
        std::process::exit(2)
    }
    run(cases)
}

pub fn run(cases: Vec<Case>) -> ! {
    let setting = std::env::var_os("GPU_TESTS_REQUIRE").unwrap_or_default();
    let required = required_apis(&setting.to_string_lossy()).unwrap_or_else(|message| {
        eprintln!("{message}");
        std::process::exit(2)
    });
    // The cases share the device, and its last error.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    let uses_cuda = cases.iter().flat_map(|case| &case.needs).any(|need| {
        matches!(need, Need::Cuda) || (matches!(need, Need::Hip) && cfg!(hip_platform = "nvidia"))
    });
    let trials = cases.into_iter().map(|case| case.into_trial(&arguments, &required)).collect();
    let conclusion = libtest_mimic::run(&arguments, trials);
    if uses_cuda && !arguments.list && Need::Cuda.obstacle().is_none() {
        // compute-sanitizer looks for leaks when the context ends.
        crate::check!(unsafe { cuda_runtime_sys::cudaDeviceReset() });
    }
    conclusion.exit()
}

fn required_apis(setting: &str) -> Result<Vec<&'static str>, String> {
    let words = setting.split([',', ';', ' ', '"', '\'']).filter(|word| !word.is_empty());
    let known = |word: &str| ["cuda", "hip"].into_iter().find(|api| word.trim().eq_ignore_ascii_case(api));
    words
        .map(|word| known(word).ok_or(format!("GPU_TESTS_REQUIRE: `{word}` is neither `cuda` nor `hip`")))
        .collect()
}

#[test]
fn the_setting_is_read_as_people_type_it() {
    assert_eq!(required_apis("CUDA, hip,"), Ok(vec!["cuda", "hip"]));
    assert_eq!(required_apis(""), Ok(vec![]));
    assert!(required_apis("1").unwrap_err().contains("`1` is neither"));
}
