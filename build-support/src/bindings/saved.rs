//! Saved bindings: one self-checking text file for each API.
//!
//! ```text
//! cuda-hip-bindings 4
//! checksum <FNV-1a, 64 bits, of everything after this line but white space at the ends of lines>
//! name hip-nvidia
//! target x86_64-unknown-linux-gnu
//! toolkit 5.7
//! cuda 12.9
//! features gl profiler
//! settings <what another crate's build script asked for>
//! library libnppc.so.13,libnpps.so.13
//! --- sources
//! <checksum> src/kernels.h
//! --- kernels
//! <symbol> <offset>+<size> ...
//! --- headers
//! <a header that is bound because the library exports its functions>
//! --- names
//! --- wrappers
//! --- rust
//! ```
//!
//! Lines above the first of these, such as a licence, are passed over. Format 1 lacks `name`, `settings`, `library` and `sources`.
//! Formats 1 and 2 lack `kernels` and `headers`, list a constructor as a function, and have their own code for bit fields.

use super::names::{NameKind, Names};
use super::parameters::Expectation;
use super::quirks::WRAPPER_MARK;
use cuda_hip_toolkit::{Api, Environment, Result, Version, bail, cargo, error, files};
use std::path::{Path, PathBuf};

const SIGNATURE: &str = "cuda-hip-bindings";
const FORMAT: u32 = 4;

/// The build that bindings are for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Purpose {
    pub target: String,
    pub toolkit: Version,
    /// Under HIP on NVIDIA; otherwise empty.
    pub cuda: String,
    pub features: Vec<String>,
    /// Empty for the three -sys crates, whose settings belong to a release and not to a build.
    pub settings: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    pub rust: String,
    pub names: Names,
    /// C functions that call the header's inline ones, where `WRAPPER_MARK` ends each name. For the bindings of
    /// `Kernels`, what is compiled after each source.
    pub wrappers: String,
    pub kernels: Vec<Expectation>,
    /// The file names of a sibling's libraries.
    pub libraries: Vec<String>,
    /// The headers that those libraries' exports have added, as an `#include` would name them.
    pub headers: Vec<String>,
    /// The package's own headers, each with its checksum.
    pub sources: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Saved {
    pub file: PathBuf,
    pub purpose: Purpose,
    contents: Contents,
}

/// How a compiler's flag is recorded in [`Purpose::settings`]. One with a path is not, since that differs between machines.
pub fn setting_for(flag: &str) -> Option<String> {
    (!flag.contains(['/', '\\'])).then(|| format!("flag {flag}"))
}

fn file_in(dir: &Path, name: &str) -> PathBuf {
    dir.join(format!("{name}.bindings"))
}

/// The folder of a package whose saved bindings serve on docs.rs.
pub const FOR_DOCS: &str = "docs-bindings";

pub fn is_on_docs_rs(environment: &Environment) -> Result<bool> {
    Ok(environment.setting("DOCS_RS")?.is_some())
}

/// The folder that `CUDA_HIP_BINDINGS` names, unless it holds only the other API's bindings. On docs.rs it is
/// otherwise the package's own.
pub fn folder_for(api: Api, environment: &Environment) -> Result<Option<PathBuf>> {
    let (cuda, hip) = (&["cuda-driver", "cuda-runtime"], &["hip-amd", "hip-nvidia"]);
    let (own, other) = if api == Api::Cuda { (cuda, hip) } else { (hip, cuda) };
    let holds = |dir: &Path, names: &[&str]| names.iter().any(|name| file_in(dir, name).exists());
    let Some(dir) = environment.path("CUDA_HIP_BINDINGS")? else {
        let package =
            std::env::var_os("CARGO_MANIFEST_DIR").map(|package| Path::new(&package).join(FOR_DOCS));
        let is_on_docs_rs = is_on_docs_rs(environment)?;
        return Ok(package.filter(|dir| is_on_docs_rs && dir.is_dir()));
    };
    Ok((holds(&dir, own) || !holds(&dir, other)).then_some(dir))
}

pub fn write(dir: &Path, name: &str, purpose: &Purpose, contents: &Contents) -> Result<PathBuf> {
    let (
        Purpose { target, toolkit, cuda, features, settings },
        Contents { rust, names, wrappers, kernels, libraries, headers, sources },
    ) = (purpose, contents);
    let sums: String = sources.iter().map(|(path, sum)| format!("{sum} {path}\n")).collect();
    let kernels: String = kernels.iter().map(|kernel| format!("{kernel}\n")).collect();
    let (library, headers) =
        (libraries.join(","), String::from_iter(headers.iter().map(|name| format!("{name}\n"))));
    let body = without_trailing_space(&format!(
        "name {name}\ntarget {target}\ntoolkit {toolkit}\ncuda {cuda}\nfeatures {}\nsettings {settings}\nlibrary {library}\n\
         --- sources\n{sums}--- kernels\n{kernels}--- headers\n{headers}--- names\n{names}\n--- wrappers\n{wrappers}\n--- rust\n{rust}",
        features.join(" "),
    ));
    let file = file_in(dir, name);
    let text = format!("{SIGNATURE} {FORMAT}\nchecksum {}\n{body}\n", checksum(&body));
    let old = files::read(&file).unwrap_or_default();
    if from_signature(&without_trailing_space(&old)) == text.trim_end() {
        // An unchanged file is not written again, because Cargo would rebuild whatever watches its date.
        return Ok(file);
    }
    let licence = &old[..old.len() - from_signature(&old).len()];
    // Renamed into place, so that an interrupted build leaves the earlier file whole.
    let partial = file.with_extension(format!("partial-{}", std::process::id()));
    files::write(&partial, &(licence.to_owned() + &text))?;
    std::fs::rename(&partial, &file).map_err(|cause| files::cannot("write", &file, cause))?;
    Ok(file)
}

/// git and editors change the white space at the ends of lines.
fn without_trailing_space(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .trim_end()
        .lines()
        .map(str::trim_ascii_end)
        .collect::<Vec<_>>()
        .join("\n")
}

fn from_signature(text: &str) -> &str {
    let is_at_line_start = |at: &usize| *at == 0 || text[..*at].ends_with('\n');
    &text[text.match_indices(SIGNATURE).map(|(at, _)| at).find(is_at_line_start).unwrap_or(0)..]
}

/// Format 1 does not state its name, so it is known by its status type. That format has no other names.
fn name_in_format_1(names: &Names, purpose: &Purpose) -> String {
    let platform = if purpose.cuda.is_empty() { "amd" } else { "nvidia" };
    match () {
        _ if names.kind("hiprtcResult").is_some() => format!("hiprtc-{platform}"),
        _ if names.kind("hipError_t").is_some() => format!("hip-{platform}"),
        _ if names.kind("nvrtcResult").is_some() => "nvrtc".into(),
        _ if names.kind("cudaError_t").is_some() => "cuda-runtime".into(),
        _ => "cuda-driver".into(),
    }
}

/// Before format 3, a constructor was known by its name. Under HIP on NVIDIA those that have wrappers are none.
fn mark_constructors(Contents { names, wrappers, .. }: &mut Contents) {
    for (name, kind) in &mut names.0 {
        if *kind == NameKind::Function
            && name.starts_with("make_")
            && !wrappers.contains(&format!("{name}{WRAPPER_MARK}"))
        {
            *kind = NameKind::Constructor;
        }
    }
}

/// Format 3 has the symbols of variables in device memory only in its Rust.
fn add_variables(Contents { rust, kernels, .. }: &mut Contents) {
    let definitions = rust.split("\ndevice_variable! {\n").skip(1).filter_map(|rest| rest.split_once("\n}"));
    let symbols =
        definitions.filter_map(|(definition, _)| definition.rsplit_once(" = c\"")?.1.split('"').next());
    kernels.extend(symbols.map(|symbol| Expectation {
        symbol: symbol.into(),
        source: None,
        parameters: vec![],
    }));
}

fn checksum(text: &str) -> String {
    let add = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325, add);
    format!("{hash:016x}")
}

/// How a source that the build script writes is recorded.
const IN_OUT_DIR: &str = "$OUT_DIR/";

/// How a source is recorded, so that it is found on another machine. `None` for one that lies elsewhere on each.
pub fn name_of_source(file: &Path) -> Result<Option<String>> {
    let file = files::absolute(file)?;
    let text = |path: &Path| Result::Ok(cargo::text(path)?.replace('\\', "/"));
    if let Ok(out_dir) = cargo::out_dir() {
        // `Kernels` writes its macros to files of its own, and those are among the settings already.
        if let Some(name) = file.strip_prefix(&out_dir).ok().filter(|name| !name.starts_with("kernels")) {
            return Ok(Some(format!("{IN_OUT_DIR}{}", text(name)?)));
        }
        if out_dir.ancestors().nth(2).is_some_and(|all_scripts| file.starts_with(all_scripts)) {
            return Ok(None);
        }
    }
    // A build script runs in its package's folder.
    file.strip_prefix(files::absolute(".".as_ref())?).ok().map(text).transpose()
}

pub fn source_named(name: &str) -> PathBuf {
    name.strip_prefix(IN_OUT_DIR).map_or(name.into(), |name| cargo::out_dir().unwrap_or_default().join(name))
}

pub fn checksum_of(name: &str) -> Result<String> {
    Ok(checksum(&without_trailing_space(&files::read(&source_named(name))?)))
}

impl Saved {
    pub fn read(dir: &Path, name: &str) -> Result<Self> {
        let file = file_in(dir, name);
        // The text is first tried as it is, because trimming every line is slow in an unoptimised build script.
        let saved = files::read(&file).and_then(|text| {
            Self::parse(&file, name, text.trim_end())
                .or_else(|_| Self::parse(&file, name, &without_trailing_space(&text)))
        });
        saved.map_err(|cause| refusal(&file, &cause.to_string()))
    }

    fn parse(file: &Path, name: &str, text: &str) -> Result<Self> {
        let damaged = || error!("it is damaged or half-written");
        let mut rest = from_signature(text);
        let mut field = |key: &str| {
            let (line, after) = rest.split_once('\n').ok_or_else(damaged)?;
            rest = after;
            line.strip_prefix(key).map(|value| (value.trim(), after)).ok_or_else(damaged)
        };
        let (format, _) = field(SIGNATURE)?;
        if !matches!(format.parse(), Ok(known @ 1..=FORMAT) if format == known.to_string()) {
            bail!("it has format {format}, and this release reads formats 1 to {FORMAT}");
        }
        let (expected, body) = field("checksum")?;
        if expected != checksum(body) {
            return Err(damaged());
        }
        let stated_name = if format == "1" { None } else { Some(field("name")?.0) };
        let (target, toolkit, cuda) =
            (field("target")?.0.into(), field("toolkit")?.0.parse()?, field("cuda")?.0.into());
        let (features, after_features) = field("features")?;
        let features = features.split_whitespace().map(String::from).collect();
        let (settings, library, sections) = match format {
            "1" => ("", "", after_features),
            _ => (field("settings")?.0, field("library")?.0, field("--- sources")?.1),
        };
        let (sums, sections) = sections.split_once("--- names\n").ok_or_else(damaged)?;
        let (names, sections) = sections.split_once("\n--- wrappers\n").ok_or_else(damaged)?;
        let (wrappers, rust) = sections.split_once("\n--- rust\n").ok_or_else(damaged)?;
        let (sums, headers) = sums.split_once("--- headers\n").unwrap_or((sums, ""));
        let (sums, kernels) = sums.split_once("--- kernels\n").unwrap_or((sums, ""));
        let sources = sums.lines().filter_map(|line| line.split_once(' '));
        let mut contents = Contents {
            rust: rust.into(),
            names: Names::parse(names)?,
            wrappers: wrappers.into(),
            kernels: kernels.lines().map(Expectation::parse).collect::<Option<_>>().ok_or_else(damaged)?,
            libraries: library.split_terminator(',').map(String::from).collect(),
            headers: headers.lines().map(String::from).collect(),
            sources: sources.map(|(sum, path)| (path.into(), sum.into())).collect(),
        };
        if matches!(format, "1" | "2") {
            mark_constructors(&mut contents);
        }
        if format == "3" {
            add_variables(&mut contents);
            // It recorded the file that `Kernels` writes its macros to, which no other build has.
            contents.sources.retain(|(name, _)| !name.contains("/out/kernels/"));
        }
        let purpose = Purpose { target, toolkit, cuda, features, settings: settings.into() };
        let saved_as = stated_name.map_or_else(|| name_in_format_1(&contents.names, &purpose), String::from);
        if saved_as != name {
            bail!("it holds the bindings `{saved_as}`, not `{name}`");
        }
        Ok(Self { file: file.into(), purpose, contents })
    }

    /// The contents, if they fit this build. Features beyond those asked for do no harm.
    pub fn contents_for(self, wanted: &Purpose) -> Result<Contents> {
        let Purpose { target, toolkit, cuda, features, settings } = &self.purpose;
        let has_changed = |(path, sum): &&(String, String)| checksum_of(path).ok().as_ref() != Some(sum);
        let cause = if *target != wanted.target {
            format!("it is for the target {target}, not {}", wanted.target)
        } else if *toolkit != wanted.toolkit {
            format!("it is for version {toolkit}, and the rest of the build for {}", wanted.toolkit)
        } else if *cuda != wanted.cuda {
            format!("it is for CUDA {cuda}, and the rest of the build for {}", wanted.cuda)
        } else if let Some(feature) = wanted.features.iter().find(|name| !features.contains(name)) {
            format!("it was saved without the feature `{feature}`")
        } else if *settings != wanted.settings {
            format!("it was saved for {settings}, and the build script now asks for {}", wanted.settings)
        } else if let Some((path, _)) = self.contents.sources.iter().find(has_changed) {
            format!("{path} has changed since")
        } else {
            return Ok(self.contents);
        };
        Err(refusal(&self.file, &cause))
    }
}

pub fn refusal(file: &Path, cause: &str) -> cuda_hip_toolkit::Error {
    error!(
        "CUDA_HIP_BINDINGS: cannot use {}: {cause}.\nSave the bindings again: build with CUDA_HIP_SAVE_BINDINGS \
         set to that folder, with the same target, features and HIP_PLATFORM.",
        file.display()
    )
}

/// The name that tells the two HIP platforms apart.
pub fn name_for(name: &str, platform: Option<cuda_hip_toolkit::HipPlatform>) -> String {
    platform.map_or(name.into(), |platform| format!("{name}-{}", platform.name()))
}
