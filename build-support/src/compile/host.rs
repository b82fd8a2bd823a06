//! The C++ compiler that nvcc runs, the flags that it gets, and the program, such as ccache, that starts nvcc.

use cuda_hip_toolkit::{Environment, Language, Result, bail, host_compiler};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The programs that the cc crate takes for a compiler's wrapper.
const WRAPPERS: [&str; 6] = ["ccache", "sccache", "distcc", "icecc", "cachepot", "buildcache"];

pub struct Host {
    /// `None` if the user's own flags name it to nvcc.
    pub compiler: Option<PathBuf>,
    pub flags: Vec<String>,
    pub wrapper: Option<OsString>,
    /// It is known to be GCC, and not only to take GCC's usual flags.
    pub is_gcc: bool,
}

/// The compiler in nvcc's `-ccbin g++`, `-ccbin=g++` or their long forms.
pub fn named_in<'a>(mut flags: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let rest =
        flags.find_map(|flag| flag.strip_prefix("-ccbin").or(flag.strip_prefix("--compiler-bindir")))?;
    rest.strip_prefix('=').or(flags.next()).map(|name| name.trim_matches(['"', '\'']))
}

impl Host {
    /// `is_named` tells that nvcc's flags or its flag variables name a compiler.
    pub fn choose(environment: &Environment, is_named: bool) -> Result<Self> {
        let tool = host_compiler::find(Language::Cpp, 3)?;
        let started = tool.to_command().get_program().to_owned();
        let mut host = Self {
            compiler: Some(tool.path().into()),
            flags: vec![],
            is_gcc: false,
            wrapper: (started != tool.path()).then_some(started),
        };
        let flags: Vec<_> = tool.args().iter().map(|flag| flag.to_string_lossy().into_owned()).collect();
        let setting = match environment.setting("CUDAHOSTCXX")? {
            None if is_named => None,
            None => environment.setting("NVCC_CCBIN")?,
            setting => setting,
        };
        if setting.is_none() && !is_named {
            let name = cuda_hip_toolkit::files::name(tool.path());
            let is_gcc =
                tool.is_like_gnu() && name.split('-').any(|word| ["c++", "g++", "gcc"].contains(&word));
            return Ok(Self { flags: passed_on(&flags), is_gcc, ..host });
        }
        // cc's flags are for the compiler that it found, which may be of another family than a chosen one.
        host.flags =
            flags.into_iter().filter(|flag| ["-fPIC", "-MT", "-MD"].contains(&flag.as_str())).collect();
        host.compiler = setting.map(|setting| host.read(setting)).transpose()?;
        Ok(host)
    }

    /// Reads `[wrapper] compiler [flags]`, as `CXX` may be written, unless the whole is a path.
    fn read(&mut self, setting: &str) -> Result<PathBuf> {
        if Path::new(setting).exists() {
            return Ok(setting.into());
        }
        let mut words = setting.split_whitespace().peekable();
        let is_wrapper = |word: &&str| {
            Path::new(word).file_stem().is_some_and(|name| WRAPPERS.iter().any(|known| name == *known))
        };
        self.wrapper = words.next_if(is_wrapper).map(OsString::from).or(self.wrapper.take());
        let (compiler, flags) = (words.next(), Vec::from_iter(words.map(String::from)));
        match compiler {
            Some(compiler) if flags.first().is_none_or(|flag| flag.starts_with('-')) => {
                self.flags.extend(passed_on(&flags));
                Ok(compiler.into())
            }
            _ => {
                bail!("the host compiler {setting:?} is no file, and no compiler's name with flags after it")
            }
        }
    }
}

/// `CXXFLAGS` are meant for other code. Only those that choose the target, the ABI or the headers are safe with nvcc,
/// which picks the language standard itself and cannot take link-time optimisation.
fn passed_on(flags: &[String]) -> Vec<String> {
    const WITH_VALUE: [&str; 11] = [
        "-D",
        "-U",
        "-I",
        "-B",
        "-isystem",
        "-idirafter",
        "-isysroot",
        "--sysroot",
        "-target",
        "--target",
        "--gcc-toolchain",
    ];
    const ALONE: [&str; 6] = ["-m", "-f", "-stdlib=", "-pthread", "-MT", "-MD"];
    const REFUSED: [&str; 8] =
        ["-flto", "-ffat-lto", "-fuse-l", "-fchar8_t", "-fconcepts", "-fcoroutines", "-fmodules", "-mllvm"];
    let (mut kept, mut flags) = (vec![], flags.iter());
    while let Some(flag) = flags.next() {
        let starts_with = |starts: &[&str]| starts.iter().any(|start| flag.starts_with(start));
        if starts_with(&WITH_VALUE) || (starts_with(&ALONE) && !starts_with(&REFUSED)) {
            kept.push(flag.clone());
            kept.extend(WITH_VALUE.contains(&flag.as_str()).then(|| flags.next().cloned()).flatten());
        } else if ["-Xclang", "-Xlinker", "-Xpreprocessor", "-Xassembler", "-mllvm"].contains(&flag.as_str())
        {
            flags.next();
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(flags: &str) -> String {
        passed_on(&Vec::from_iter(flags.split(' ').map(String::from))).join(" ")
    }

    #[test]
    fn only_flags_of_the_target_the_abi_and_the_headers_reach_nvcc() {
        assert_eq!(kept("-O3 -fPIC -w -std=c++20 -Wall -Werror -pedantic -g"), "-fPIC");
        assert_eq!(
            kept("-march=nocona -O2 -pipe -isystem /opt/include -D_GLIBCXX_USE_CXX11_ABI=0"),
            "-march=nocona -isystem /opt/include -D_GLIBCXX_USE_CXX11_ABI=0"
        );
        assert_eq!(
            kept(
                "-flto=auto -ffat-lto-objects -Wp,-D_GLIBCXX_ASSERTIONS -specs=hardened -fcf-protection -Xclang -fno-x"
            ),
            "-fcf-protection"
        );
    }

    #[test]
    fn each_spelling_of_ccbin_is_seen() {
        for flags in
            ["-O3 -ccbin=g++", "-ccbin g++ -O3", "--compiler-bindir=\"g++\"", "--compiler-bindir g++"]
        {
            assert_eq!(named_in(flags.split(' ')), Some("g++"), "{flags}");
        }
        assert_eq!(named_in("-O3 -G".split(' ')), None);
    }
}
