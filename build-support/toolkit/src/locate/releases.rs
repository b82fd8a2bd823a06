//! Notices a toolkit whose components are of different releases, as pip leaves it when one wheel is upgraded alone.

use super::{cuda, hip};
use crate::api::Api;
use crate::programs::{self, program_in};
use crate::toolkit::Toolkit;
use crate::version::Version;
use crate::{cargo, files};
use std::process::Command;

/// A warning that names each component's release, if they differ.
pub fn mixed_releases(api: Api, toolkit: &Toolkit) -> Option<String> {
    let (components, root) = (components(api, toolkit), toolkit.root.as_ref()?);
    let (mut list, mut is_mixed) = (vec![], false);
    for (component, version) in &components {
        list.push(format!("{component} is {version}"));
        is_mixed |= *version != components[0].1;
    }
    is_mixed.then_some(format!(
        "the {api} in {} mixes releases: {}. Install them from one release.",
        root.display(),
        list.join(", ")
    ))
}

/// A warning, if saved bindings may have functions that this toolkit's library lacks.
pub fn older_than_bindings(api: Api, toolkit: &Toolkit) -> Option<String> {
    let (installed, root) = (main_header(api, toolkit)?.1, toolkit.root.as_ref()?);
    (installed < toolkit.version).then(|| {
        format!(
            "the saved bindings are for {api} {}, but the library that is linked is {installed}'s, in {}. It lacks \
             the newer functions and fields: upgrade it, or save the bindings from it.",
            toolkit.version,
            root.display()
        )
    })
}

/// A file or a program of the toolkit, with its release.
type Component = (String, Version);

fn header(toolkit: &Toolkit, name: &str, version_in: fn(&str) -> Option<Version>) -> Option<Component> {
    Some((name.into(), version_in(&files::read(&toolkit.header(name)?).ok()?)?))
}

fn main_header(api: Api, toolkit: &Toolkit) -> Option<Component> {
    match api {
        Api::Cuda => header(toolkit, "cuda.h", |text| cuda::version_in(text, "CUDA_VERSION")),
        Api::Hip => header(toolkit, "hip/hip_version.h", hip::version_in),
    }
}

/// Each component that states its release.
fn components(api: Api, toolkit: &Toolkit) -> Vec<Component> {
    let main = main_header(api, toolkit);
    // Only a library's full file name has the release in it. Shorter names, such as `libcudart.so.11.0`, never change.
    let library = |start: &str, numbers: usize| {
        let mut component = None;
        for file in toolkit.libraries_starting_with(start) {
            let (name, found) = (files::name(&file), files::numbers_in(&files::name(&file)[start.len()..]));
            // A system folder may hold other releases beside this one.
            let is_settled =
                matches!((&component, &main), (Some((_, own)), Some((_, wanted))) if own == wanted);
            if found.len() >= numbers && !is_settled {
                component = Some((name.into(), Version::new(found[0], found[1])));
            }
        }
        component
    };
    let others = if api == Api::Cuda {
        vec![
            header(toolkit, "cuda_runtime_api.h", |text| cuda::version_in(text, "CUDART_VERSION")),
            library("libcudart.so.", 3),
            library("libnvrtc-builtins.so.", 2),
            nvcc(toolkit),
            nvvm(toolkit),
        ]
    } else {
        vec![library("libamdhip64.so.", 3)]
    };
    main.clone().into_iter().chain(others.into_iter().flatten()).collect()
}

fn nvcc(toolkit: &Toolkit) -> Option<Component> {
    let printed = programs::stdout_of(Command::new(toolkit.compiler.as_ref()?).arg("--version")).ok()?;
    Some(("nvcc".into(), release_in(&printed)?))
}

/// The wheel nvidia-nvvm holds `cicc`, the stage of nvcc that writes PTX. It states its release only in that PTX.
fn nvvm(toolkit: &Toolkit) -> Option<Component> {
    let cicc = program_in(&toolkit.compiler.as_ref()?.with_file_name("../nvvm/bin"), "cicc")?;
    let folder = cargo::out_dir().unwrap_or_else(|_| std::env::temp_dir());
    let [source, ptx] = ["i", "ptx"].map(|end| folder.join(format!("nvvm-{}.{end}", std::process::id())));
    std::fs::File::create_new(&source).ok()?;
    let printed =
        programs::run(Command::new(cicc).arg(&source).arg("-o").arg(&ptx)).and_then(|_| files::read(&ptx));
    files::remove(&source).and(files::remove(&ptx)).ok()?;
    Some(("nvvm".into(), release_in(&printed.ok()?)?))
}

/// From a line such as "Cuda compilation tools, release 13.0, V13.0.88".
fn release_in(text: &str) -> Option<Version> {
    text.split_once("release ")?.1.split(',').next()?.parse().ok()
}
