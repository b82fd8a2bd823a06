//! Compiled modules among the saved bindings, with which a crate builds and runs on a machine that has no compiler for them.

use crate::compile::artifact::Artifact;
use crate::compile::build::Build;
use crate::compile::portable;
use crate::compile::settings::{Output, Settings};
use crate::typed::Requests;
use base64::prelude::{BASE64_STANDARD, Engine};
use cuda_hip_generator::contents::Contents;
use cuda_hip_generator::output::Writer;
use cuda_hip_generator::saved;
use cuda_hip_toolkit::{Environment, HipPlatform, Result, bail, error, files};

/// `artifact` is as it was planned, with any source that is for none of the build's architectures.
pub fn save(build: &Build, requests: &Requests, artifact: &Artifact) -> Result<()> {
    let settings = build.settings();
    if settings.output == Output::Library {
        return Ok(());
    }
    writer(settings, requests, artifact)?.save(|| {
        let mut read = build.users_files(&build.without_unfit_sources(artifact))?;
        read.extend(artifact.sources.iter().cloned());
        Ok(Contents {
            sources: saved::checksums(&read)?,
            architectures: architectures_in_variables(settings)?,
            module: BASE64_STANDARD.encode(files::read_bytes(&artifact.path)?),
            // The format ends with this section, which must have text.
            rust: "// A compiled module has no Rust.".into(),
            ..Contents::default()
        })
    })
}

/// Puts each saved module in its place, and returns true, unless the folder lacks one. One that no longer fits is an error.
pub fn restore(settings: &Settings, requests: &Requests, artifacts: &[Artifact]) -> Result<bool> {
    let writers =
        artifacts.iter().map(|artifact| writer(settings, requests, artifact)).collect::<Result<Vec<_>>>()?;
    if writers.is_empty() || !writers.iter().all(Writer::has_saved) {
        return Ok(false);
    }
    let wanted = architectures_in_variables(settings)?;
    for (artifact, writer) in artifacts.iter().zip(writers) {
        let (name, saved) = (files::name(&artifact.path), writer.saved()?.unwrap_or_default());
        if !wanted.is_empty() && wanted != saved.architectures {
            bail!(
                "CUDA_HIP_BINDINGS: the module {name} was not saved for the architectures {}, and there is no compiler to make \
                 it. Unset the variable that names them, or save the bindings again with it.",
                wanted.join(" ")
            );
        }
        let bytes = BASE64_STANDARD.decode(saved.module.trim());
        files::write(&artifact.path, &bytes.map_err(|cause| error!("the saved module {name}: {cause}"))?)?;
    }
    Ok(true)
}

/// Bindings record what changes their Rust. No compiler checks a saved module, so it records all that could change its code.
fn writer(settings: &Settings, requests: &Requests, artifact: &Artifact) -> Result<Writer> {
    let package = files::absolute(".".as_ref())?.display().to_string();
    let mut recorded = vec![];
    let include_dirs = settings.cpp.own_include_dirs()?;
    for (what, path) in
        artifact.sources.iter().map(|it| ("source", it)).chain(include_dirs.iter().map(|it| ("include", it)))
    {
        // A path outside the package differs between machines.
        let path = portable::path(path)?;
        recorded.push(format!(
            "{what} {}",
            if path.is_absolute() { files::name(&path).into() } else { path.to_string_lossy() }
        ));
    }
    for source in &artifact.sources {
        let own = settings.for_source(source)?;
        recorded.extend(own.cpp.recorded());
        recorded.extend(
            own.flags.iter().map(|flag| format!("flag {}", flag.to_string_lossy().replace(&package, "."))),
        );
        recorded.extend(own.architectures.map(|list| format!("architectures {list}")));
        recorded.extend(own.oldest_architecture.map(|oldest| format!("at_least {oldest}")));
    }
    let switches = [
        (settings.per_thread_default_stream, "per_thread_default_stream"),
        (settings.relocatable_device_code, "relocatable_device_code"),
        (settings.device_debug, "device_debug"),
    ];
    recorded.extend(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, name)| name.to_string()));
    recorded.extend(requests.instances.iter().map(|instance| format!("instance {}", instance.code)));
    Writer::for_dependent(files::name(&artifact.path), &settings.cpp.toolkits()?, &recorded)
}

/// The list that the environment gives, without the differences in its spelling. It is empty if there is none, or it has no say.
fn architectures_in_variables(settings: &Settings) -> Result<Vec<String>> {
    let environment = Environment::of_build_script()?;
    let list = match settings.cpp.platform()? {
        Some(HipPlatform::Amd) => {
            environment.setting("GPU_TARGETS")?.or(environment.setting("AMDGPU_TARGETS")?)
        }
        _ => environment.setting("CUDAARCHS")?,
    };
    environment.watch_consulted();
    let list = list.filter(|_| settings.architectures.is_none()).unwrap_or_default().to_lowercase();
    let words = list.split([';', ',', ' ']).filter(|word| !word.is_empty());
    let words = words.map(|word| word.trim_start_matches("sm_").trim_end_matches("+ptx").replace('.', ""));
    Ok(std::collections::BTreeSet::from_iter(words).into_iter().collect())
}
