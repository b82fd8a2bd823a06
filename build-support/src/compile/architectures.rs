//! From a list of GPU architectures, as people write it, to compiler flags.

use super::settings::Output;
use cuda_hip_toolkit::programs::{self, program_in};
use cuda_hip_toolkit::{Result, Target, Version, bail, error};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Turing. CUDA 12.8 deprecates what is older, and 13 drops it.
const OLDEST_CURRENT: u32 = 75;

/// `90a` is `(90, "a")`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Architecture(u32, String);

impl Architecture {
    fn parse(text: &str) -> Option<Self> {
        let (number, suffix) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        Some(Self(number.parse().ok()?, suffix.into()))
    }
}

impl std::fmt::Display for Architecture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.0, self.1)
    }
}

#[derive(Default)]
struct Selection {
    machine_code: BTreeSet<Architecture>,
    ptx: BTreeSet<Architecture>,
}

impl Selection {
    fn is_empty(&self) -> bool {
        self.machine_code.is_empty() && self.ptx.is_empty()
    }

    fn flags(&self, output: Output) -> Result<Vec<String>> {
        let Self { machine_code, ptx } = self;
        let real = machine_code.iter().map(|arch| format!("-gencode=arch=compute_{arch},code=sm_{arch}"));
        let to_ptx = |arch| format!("-gencode=arch=compute_{arch},code=compute_{arch}");
        Ok(match output {
            Output::Library | Output::Fatbin => real.chain(ptx.iter().map(to_ptx)).collect(),
            Output::Ptx => machine_code.union(ptx).take(1).map(to_ptx).collect(),
            Output::Cubin if machine_code.len() == 1 => real.collect(),
            Output::Cubin => bail!(
                "a cubin holds machine code for one architecture, not {}: name one with `architectures` or \
                 CUDAARCHS, or make an Output::Fatbin",
                machine_code.len()
            ),
        })
    }
}

/// `86` for `sm_86`, `compute_86` or `8.6`.
fn number_in(name: &str) -> String {
    name.trim_start_matches("compute").trim_start_matches("sm").replace(['_', '.'], "")
}

pub struct NvidiaArchitectures {
    supported: BTreeSet<Architecture>,
    /// The toolkit's program that names this machine's GPUs.
    device_query: Option<PathBuf>,
    /// Machine code for one Jetson does not run on the next minor version, as it does on other GPUs.
    may_be_jetson: bool,
}

impl NvidiaArchitectures {
    pub fn new(nvcc: &Path, help: &str, target: &Target) -> Self {
        let device_query = nvcc.parent().and_then(|dir| program_in(dir, "__nvcc_device_query"));
        Self::from_help(help, device_query, target.arch() == "aarch64")
    }

    fn from_help(help: &str, device_query: Option<PathBuf>, may_be_jetson: bool) -> Self {
        let allowed =
            help.split("Allowed values for this option:").skip(1).filter_map(|rest| rest.split('.').next());
        let values = allowed.flat_map(|list| list.split('\''));
        let supported = values.filter_map(|value| Architecture::parse(value.strip_prefix("sm_")?)).collect();
        Self { supported, device_query, may_be_jetson }
    }

    /// `None` if every architecture of the list is older than `oldest`.
    pub fn flags_from(
        &self,
        oldest: &str,
        list: Option<&str>,
        output: Output,
    ) -> Result<Option<Vec<String>>> {
        let Some(Architecture(oldest, _)) =
            Architecture::parse(&number_in(oldest.trim().to_lowercase().as_str()))
        else {
            bail!("`at_least({oldest:?})` takes one of NVIDIA's architectures, such as \"80\"");
        };
        let mut selection = self.select(list, oldest)?;
        if selection.is_empty() && list.is_some() {
            bail!("`at_least` needs a list of architectures to choose from, and this build's is off");
        }
        [&mut selection.machine_code, &mut selection.ptx]
            .into_iter()
            .for_each(|set| set.retain(|arch| arch.0 >= oldest));
        (!selection.is_empty()).then(|| selection.flags(output)).transpose()
    }

    pub fn flags(&self, list: Option<&str>, output: Output) -> Result<Vec<String>> {
        self.select(list, 0)?.flags(output)
    }

    /// With no list, the current architectures from `oldest` on.
    fn select(&self, list: Option<&str>, oldest: u32) -> Result<Selection> {
        list.map_or_else(
            || Ok(self.series(oldest.max(OLDEST_CURRENT), self.may_be_jetson)),
            |list| self.parse(list),
        )
    }

    /// Machine code for each major version from `oldest`, or for every minor one, and PTX for later GPUs.
    fn series(&self, oldest: u32, every_minor: bool) -> Selection {
        let mut plain: Vec<_> =
            self.supported.iter().filter(|arch| arch.0 >= oldest && arch.1.is_empty()).cloned().collect();
        plain.dedup_by_key(|arch| if every_minor { arch.0 } else { arch.0 / 10 });
        Selection {
            ptx: plain.last().cloned().into_iter().collect(),
            machine_code: plain.into_iter().collect(),
        }
    }

    fn parse(&self, list: &str) -> Result<Selection> {
        let lowercase = list.to_lowercase();
        let entries: Vec<_> = entries(&lowercase).collect();
        match entries[..] {
            ["all"] => return Ok(self.series(0, true)),
            ["all-major"] => return Ok(self.series(0, false)),
            ["native"] => return self.native(),
            ["off"] => return Ok(Selection::default()),
            [] => bail!("the list of architectures {list:?} has none in it"),
            _ => {}
        }
        let mut selection = Selection::default();
        for entry in entries {
            // As in CMake, a bare number asks for both kinds.
            let (name, machine_code, ptx) =
                match (entry.strip_suffix("-real"), entry.strip_suffix("-virtual")) {
                    (Some(name), _) => (name, true, false),
                    (_, Some(name)) => (name, false, true),
                    _ => (entry.trim_end_matches("+ptx"), !entry.starts_with("compute"), true),
                };
            let number = number_in(name);
            let Some(arch) = Architecture::parse(&number).filter(|arch| self.supported.contains(arch)) else {
                let supported: Vec<_> = self.supported.iter().map(Architecture::to_string).collect();
                bail!(
                    "this nvcc does not support the architecture `{entry}` (in {list:?}); it supports {}",
                    supported.join(", ")
                );
            };
            selection.machine_code.extend(machine_code.then(|| arch.clone()));
            selection.ptx.extend(ptx.then_some(arch));
        }
        Ok(selection)
    }

    /// nvcc's own `native` only warns when there is no GPU.
    fn native(&self) -> Result<Selection> {
        let answer =
            self.device_query.as_ref().and_then(|query| programs::stdout_of(&mut Command::new(query)).ok());
        let answer = answer.filter(|text| text.starts_with(|c: char| c.is_ascii_digit()));
        self.parse(&answer.ok_or_else(|| {
            error!("the architecture `native` needs a GPU in this machine; name one, such as 90")
        })?)
    }
}

fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split([';', ',', ' ', '\t']).filter(|entry| !entry.is_empty())
}

/// No compiler says which of AMD's GPUs are current, so this is kept by hand, each with the release that first supports it.
const CURRENT_AMD: [(&str, Version); 8] = [
    ("gfx906", Version::new(5, 2)),
    ("gfx908", Version::new(5, 2)),
    ("gfx90a", Version::new(5, 2)),
    ("gfx1030", Version::new(5, 2)),
    ("gfx1100", Version::new(5, 7)),
    ("gfx942", Version::new(6, 0)),
    ("gfx1201", Version::new(6, 4)),
    ("gfx950", Version::new(7, 0)),
];

/// Each runs on a whole family. The GPUs above keep their own code, which is faster and has their macros.
const GENERIC_AMD: [&str; 3] = ["gfx10-3-generic", "gfx11-generic", "gfx12-generic"];
const FIRST_WITH_GENERIC: Version = Version::new(6, 4);

/// What takes their place in earlier releases.
const BEFORE_GENERIC: [(&str, Version); 4] = [
    ("gfx1101", Version::new(5, 7)),
    ("gfx1102", Version::new(5, 7)),
    ("gfx1150", Version::new(6, 1)),
    ("gfx1151", Version::new(6, 1)),
];

fn default_amd(hip: Version) -> Vec<&'static str> {
    let supported = |list: &[(&'static str, Version)]| {
        Vec::from_iter(list.iter().filter(|(_, since)| *since <= hip).map(|(name, _)| *name))
    };
    [
        supported(&CURRENT_AMD),
        if hip >= FIRST_WITH_GENERIC { GENERIC_AMD.into() } else { supported(&BEFORE_GENERIC) },
    ]
    .concat()
}

pub fn amd_flags(list: Option<&str>, hip: Version) -> Result<Vec<String>> {
    let lowercase = list.map(str::to_lowercase);
    let names = lowercase.as_deref().map_or(default_amd(hip), |list| entries(list).collect());
    let is_valid = |name: &&str| {
        ["amdgcnspirv", "native"].contains(name)
            || (name.starts_with("gfx") && name.chars().all(|c| c.is_alphanumeric() || ":+-".contains(c)))
    };
    if names.is_empty() || !names.iter().all(is_valid) {
        bail!(
            "{:?} is not a list of AMD architectures, such as \"gfx90a;gfx1100\"",
            list.unwrap_or_default()
        );
    }
    // Generic code needs this format, which not every clang that has it writes by default.
    let format = names.iter().any(|name| name.contains("generic")).then(|| "-mcode-object-version=6".into());
    Ok(names.iter().map(|name| format!("--offload-arch={name}")).chain(format).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(list: Option<&str>, output: Output) -> Result<String> {
        let help = "as in 'sm_10'. Allowed values for this option:  'all','compute_80','sm_100','sm_100f',\n\
                    'sm_70','sm_75','sm_80','sm_86','sm_90','sm_90a'. More text.";
        let flags = NvidiaArchitectures::from_help(help, None, false).flags(list, output)?;
        Ok(flags.iter().map(|flag| flag.split("code=").last().unwrap()).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn the_default_is_each_current_major_and_ptx_for_later_ones() {
        assert_eq!(flags(None, Output::Library).unwrap(), "sm_75 sm_80 sm_90 sm_100 compute_100");
        assert_eq!(flags(None, Output::Ptx).unwrap(), "compute_75");
    }

    #[test]
    fn the_usual_spellings_work() {
        for (list, expected) in [
            ("90", "sm_90 compute_90"),
            ("SM_90a", "sm_90a compute_90a"),
            ("8.0;9.0", "sm_80 sm_90 compute_80 compute_90"),
            (" 90, 80,80; ", "sm_80 sm_90 compute_80 compute_90"),
            ("8.6+PTX", "sm_86 compute_86"),
            ("80-real;100f-virtual", "sm_80 compute_100f"),
            ("compute_75", "compute_75"),
            ("all-major", "sm_70 sm_80 sm_90 sm_100 compute_100"),
            ("all", "sm_70 sm_75 sm_80 sm_86 sm_90 sm_100 compute_100"),
            ("OFF", ""),
        ] {
            assert_eq!(flags(Some(list), Output::Fatbin).unwrap(), expected, "{list}");
        }
    }

    #[test]
    fn what_cannot_work_is_named() {
        let refusal = |list, output| flags(list, output).unwrap_err().to_string();
        assert!(
            refusal(Some("80;35"), Output::Library)
                .contains("`35` (in \"80;35\"); it supports 70, 75, 80, 86, 90, 90a, 100, 100f")
        );
        assert!(refusal(Some("native"), Output::Library).contains("needs a GPU"));
        assert!(refusal(Some(";"), Output::Library).contains("none in it"));
        assert!(refusal(None, Output::Cubin).contains("one architecture, not 4"));
        assert_eq!(flags(Some("90"), Output::Cubin).unwrap(), "sm_90");
    }

    #[test]
    fn amd_lists_follow_the_release_or_the_setting() {
        assert_eq!(amd_flags(None, Version::new(5, 2)).unwrap().len(), 4);
        assert_eq!(
            amd_flags(Some("GFX90a:xnack-, gfx1100"), Version::new(6, 0)).unwrap(),
            ["--offload-arch=gfx90a:xnack-", "--offload-arch=gfx1100"]
        );
        let has = |hip, flag: &str| amd_flags(None, hip).unwrap().iter().any(|found| found.ends_with(flag));
        assert!(has(Version::new(6, 3), "=gfx1151") && !has(Version::new(6, 3), "generic"));
        assert!(
            ["=gfx1100", "=gfx11-generic", "=gfx12-generic", "version=6"]
                .iter()
                .all(|flag| has(Version::new(6, 4), flag))
        );
        assert_eq!(amd_flags(Some("AMDGCNSPIRV native"), Version::new(7, 0)).unwrap().len(), 2);
        assert!(amd_flags(Some("90"), Version::new(6, 0)).is_err());
    }
}
