//! The search that CUDA and HIP share: first the variables, and then each usual place until a toolkit is complete.

use super::layout::Layout;
use crate::environment::Environment;
use crate::error::Result;
use crate::files;
use crate::toolkit::Toolkit;
use crate::version::Version;
use std::path::{Path, PathBuf};

/// What a build asks of a toolkit.
#[derive(Default)]
pub struct Needs<'a> {
    /// The headers of the features that are on.
    pub headers: Vec<&'a str>,
    /// The major version of the saved bindings in use.
    pub major: Option<u32>,
}

pub struct Choice {
    pub toolkit: Toolkit,
    /// The setting or search step that led to it.
    pub source: &'static str,
    /// The folder that the source named.
    pub folder: PathBuf,
    /// What it lacks that this build has not asked for.
    pub shortcoming: Option<String>,
}

pub struct Search {
    pub choice: Option<Choice>,
    /// One line for each place that was tried and not taken.
    pub rejected: Vec<String>,
    plan: &'static SearchPlan,
}

impl Search {
    pub fn required(self) -> Result<Choice> {
        let SearchPlan { name, floor, help, .. } = self.plan;
        let tried = self.rejected.join("\n  ");
        self.choice
            .ok_or_else(|| error!("found no usable {name} {floor} or later. Tried:\n  {tried}\n{help}"))
    }
}

pub type Source = (&'static str, fn(&Environment) -> Result<Vec<PathBuf>>);
/// Fails if the toolkit is of no use; otherwise says what keeps it from being complete.
pub type Inspect<'a> = &'a dyn Fn(&Toolkit) -> Result<Option<String>>;

/// Where the toolkits of one API are sought, and how one is recognised.
pub struct SearchPlan {
    pub name: &'static str,
    pub floor: Version,
    pub variables: &'static [&'static str],
    pub sources: &'static [Source],
    pub layouts: fn(&Path, &Environment) -> Vec<Layout>,
    /// Paths below a folder, one of which appears when a toolkit is installed there or completed.
    pub landmarks: fn(&Path) -> Vec<PathBuf>,
    pub version_header: &'static str,
    pub version: fn(&str) -> Option<Version>,
    pub help: &'static str,
}

pub fn search(
    plan: &'static SearchPlan,
    environment: &Environment,
    needs: &Needs,
    inspect: Inspect,
) -> Result<Search> {
    let mut search = Search { choice: None, rejected: vec![], plan };
    let visit = |search: &mut Search, source, folder: &Path| {
        search.visit(source, folder, environment, needs, inspect)
    };
    for variable in plan.variables {
        if let Some(folder) = environment.path(variable)? {
            visit(&mut search, variable, &folder);
            if search.choice.is_none() {
                let SearchPlan { name, help, .. } = plan;
                let reasons = search.rejected.join("\n  ");
                bail!(
                    "{variable} names no usable {name}, and while it is set no other is tried:\n  {reasons}\n{help}"
                );
            }
            return Ok(search);
        }
    }
    search.rejected.push(format!("{}: not set", plan.variables.join(", ")));
    let mut visited = vec![];
    for (source, folders) in plan.sources {
        match folders(environment) {
            Err(cause) => search.rejected.push(format!("{source}: {}", cause.to_string().replace('\n', " "))),
            Ok(folders) if folders.is_empty() => search.rejected.push(format!("{source}: none")),
            Ok(folders) => {
                for folder in folders {
                    if !visited.contains(&folder) && visit(&mut search, source, &folder) {
                        return Ok(search);
                    }
                    visited.push(folder);
                }
            }
        }
    }
    Ok(search)
}

impl Search {
    /// Returns true at a complete toolkit. The first incomplete one is kept in case there is none.
    fn visit(
        &mut self,
        source: &'static str,
        folder: &Path,
        environment: &Environment,
        needs: &Needs,
        inspect: Inspect,
    ) -> bool {
        let SearchPlan { version_header: header, layouts, .. } = *self.plan;
        let toolkits_in = |folder: &Path| -> Vec<_> {
            layouts(folder, environment)
                .into_iter()
                .filter(|layout| layout.header(header).is_some())
                .collect()
        };
        let toolkits = toolkits_in(folder);
        if !self.plan.variables.contains(&source) {
            (self.plan.landmarks)(folder).into_iter().for_each(|path| environment.note_missed(path));
        }
        if toolkits.is_empty() {
            // People name `bin`, `include`, `lib/x64` or the compiler itself.
            let hint_at = |above: &Path| {
                (!toolkits_in(above).is_empty()).then(|| format!("; did you mean {}?", above.display()))
            };
            let hint = match folder.parent() {
                Some(parent) if folder.exists() && self.plan.variables.contains(&source) => {
                    hint_at(parent).or_else(|| hint_at(parent.parent()?))
                }
                _ => None,
            };
            let reason = match folder.metadata() {
                Ok(found) if found.is_dir() => {
                    format!("no include/{header} for this target in any known layout")
                }
                Ok(_) => "a file, not a folder".into(),
                Err(cause) => cause.to_string(),
            };
            self.rejected.push(format!(
                "{source}: {}: {reason}{}",
                folder.display(),
                hint.unwrap_or_default()
            ));
        }
        for layout in toolkits {
            let place = format!("{source}: {}", layout.root.display());
            match self.examine(layout, needs).and_then(|toolkit| Ok((inspect(&toolkit)?, toolkit))) {
                Err(reason) => self.rejected.push(format!("{place}: {reason}")),
                Ok((shortcoming, toolkit)) => {
                    let complete = shortcoming.is_none();
                    if let Some(reason) = &shortcoming {
                        self.rejected.push(format!("{place}: {reason}"));
                    }
                    if complete || self.choice.is_none() {
                        self.choice = Some(Choice { toolkit, source, folder: folder.into(), shortcoming });
                    }
                    if complete {
                        return true;
                    }
                }
            }
        }
        false
    }

    fn examine(&self, layout: Layout, needs: &Needs) -> Result<Toolkit> {
        let SearchPlan { floor, version_header, .. } = *self.plan;
        let text = files::read(&layout.header(version_header).unwrap_or_default())?;
        let Some(version) = (self.plan.version)(&text) else { bail!("{version_header} states no version") };
        if version < floor {
            bail!("version {version} is too old; {floor} is the oldest supported");
        }
        if let Some(major) = needs.major.filter(|major| *major != version.major) {
            bail!("version {version}, but the bindings in CUDA_HIP_BINDINGS are for major version {major}");
        }
        let toolkit = layout.into_toolkit(version);
        require_headers(&toolkit, &needs.headers)?;
        Ok(toolkit)
    }
}

/// The packages that ship a header apart from the main one. Headers do not say, so this is kept by hand.
const PACKAGES: [(&str, &str); 6] = [
    ("crt/", "the wheel nvidia-cuda-crt (nvidia-cuda-nvcc-cu12 or -cu11 before 13) or conda's cuda-crt"),
    ("nv/", "the wheel nvidia-cuda-cccl or conda's cuda-cccl"),
    ("nvrtc", "the wheel nvidia-cuda-nvrtc or conda's cuda-nvrtc-dev"),
    ("cudaProfiler", "the wheel nvidia-cuda-profiler-api or conda's cuda-profiler-api"),
    ("cuda_profiler", "the wheel nvidia-cuda-profiler-api or conda's cuda-profiler-api"),
    ("hip/nvidia_detail", "AMD's package hip-runtime-nvidia, or Debian's libamdhip64-dev 5"),
];

pub fn require_headers(toolkit: &Toolkit, headers: &[&str]) -> Result<()> {
    let Some(header) = headers.iter().find(|header| toolkit.header(header).is_none()) else { return Ok(()) };
    match PACKAGES.iter().find(|(prefix, _)| header.starts_with(prefix)) {
        Some((_, package)) => bail!("{header} is missing; it comes with {package}"),
        None => bail!("{header} is missing; install the toolkit's development package"),
    }
}

/// The value of `#define NAME <integer>`.
pub fn defined_number(header: &str, name: &str) -> Option<u32> {
    for line in header.lines() {
        let mut words = line.trim_start().strip_prefix('#').unwrap_or("").split_ascii_whitespace();
        if let (Some("define"), Some(defined), Some(value)) = (words.next(), words.next(), words.next())
            && defined == name
            && let Ok(number) = value.parse()
        {
            return Some(number);
        }
    }
    None
}

/// `/x` for each `/x/bin/program` on `PATH`. For a link, the real file's comes first. The links' own follow, because a
/// toolkit may be merged from several packages by links, as on Nix. Before them all comes what the program says itself.
pub fn prefixes_of(
    environment: &Environment,
    program: &str,
    ask: fn(&Environment, &Path) -> Option<PathBuf>,
) -> Vec<PathBuf> {
    let mut prefixes = vec![];
    for found in environment.programs(program) {
        prefixes.extend(ask(environment, &found));
        for place in files::link_chain(&found).iter().rev() {
            let Some(prefix) = place.ancestors().nth(2) else { continue };
            // A relative link leaves `..` in the path.
            prefixes.extend(if prefix.iter().any(|part| part == "..") {
                prefix.canonicalize().ok()
            } else {
                Some(prefix.into())
            });
        }
    }
    prefixes
}

/// The versioned folders under `%ProgramFiles%`, newest first.
pub fn program_files(environment: &Environment, vendor: &str) -> Result<Vec<PathBuf>> {
    Ok(environment.path("ProgramFiles")?.map_or(vec![], |dir| files::starting_with(&dir.join(vendor), "")))
}
