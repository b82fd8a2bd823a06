//! Takes the macros' definitions out of a preprocessor's output. Left in, they would expand its text a second time.

use std::collections::{BTreeSet, HashSet};

/// Both halves keep every line and every line marker, so that each declaration and macro is still in its own file.
#[derive(Default)]
pub struct Preprocessed {
    pub text: Vec<u8>,
    pub macros: Vec<u8>,
    /// Every file that was read, other than system headers.
    pub files: BTreeSet<String>,
}

/// Attributes that libclang does not report, each with one that means the same to bindings.
const UNKNOWN_ATTRIBUTES: [(&str, &str); 2] =
    [("((managed))", "((device))"), ("((tile_global))", "((global))")];

impl Preprocessed {
    /// `in_force` lists the definitions that hold at the end. Only those are kept.
    pub fn split(output: &[u8], in_force: Option<&[u8]>) -> Self {
        let in_force: Option<HashSet<_>> =
            in_force.map(|list| lines(list).map(<[u8]>::trim_ascii_end).collect());
        let (mut halves, mut end_of_raw_string, mut system_files) = (Self::default(), None, BTreeSet::new());
        for bytes in lines(output) {
            let line = String::from_utf8_lossy(bytes);
            let directive = line.strip_prefix('#').filter(|_| end_of_raw_string.is_none());
            match directive.map(|text| text.split_once(' ').unwrap_or_default()) {
                Some(("define" | "undef", _)) => {
                    if in_force.as_ref().is_none_or(|in_force| in_force.contains(bytes.trim_ascii_end())) {
                        halves.macros.extend_from_slice(bytes);
                    }
                }
                Some(("" | "line", marker)) => {
                    halves.text.extend_from_slice(bytes);
                    halves.macros.extend_from_slice(bytes);
                    // The flag 1 marks the start of a file, and 3 a system header.
                    if let Some((name, flags)) =
                        marker.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'))
                        && (flags.contains('1') || !flags.contains('3'))
                    {
                        let files = if flags.contains('3') { &mut system_files } else { &mut halves.files };
                        files.insert(unescaped(name));
                    }
                }
                _ if line.is_empty() => {}
                _ => {
                    end_of_raw_string = still_open(end_of_raw_string, &line);
                    let unknown = UNKNOWN_ATTRIBUTES.iter().find(|(name, _)| line.contains(name));
                    let replaced = unknown.map(|(name, known)| line.replace(name, known).into_bytes());
                    halves.text.extend_from_slice(replaced.as_ref().map_or(bytes, Vec::as_slice));
                }
            }
            halves.text.push(b'\n');
            halves.macros.push(b'\n');
        }
        Self { files: &halves.files - &system_files, ..halves }
    }

    /// The name and the rest of each definition.
    pub fn definitions(&self) -> impl Iterator<Item = (&str, &str)> {
        let definitions =
            lines(&self.macros).filter_map(|line| str::from_utf8(line.strip_prefix(b"#define ")?).ok());
        definitions.map(|definition| definition.split_once([' ', '(']).unwrap_or((definition, "")))
    }

    /// The value of a macro that is a number.
    pub fn number(&self, name: &str) -> Option<u32> {
        self.definitions().find(|(own, _)| *own == name)?.1.trim().trim_end_matches('L').parse().ok()
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.strip_suffix(b"\n").unwrap_or(text).split(|byte| *byte == b'\n')
}

/// The text of a line marker's file name, in which clang writes each byte outside ASCII in octal.
fn unescaped(name: &str) -> String {
    String::from_utf8_lossy(&crate::import::clang::unescaped(name).unwrap_or_default()).into()
}

/// What will close the raw string that is open after this line. A `#define` in there is only text.
fn still_open(end: Option<String>, line: &str) -> Option<String> {
    let Some(end) = end else {
        let (before, after) = line.split_once('"')?;
        return match after.split_once('(').filter(|_| before.ends_with('R')) {
            Some((delimiter, rest)) if !delimiter.contains(['"', ' ']) => {
                still_open(Some(format!("){delimiter}\"")), rest)
            }
            _ => still_open(None, after.split_once('"')?.1),
        };
    };
    line.split_once(&end).map_or(Some(end.clone()), |(_, rest)| still_open(None, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_leave_the_text_unless_they_are_in_a_string() {
        let output = "# 1 \"a.cu\"\n#define __cplusplus 202002L\n#pragma pack(1)\nf(\"R\", R\"x(\n#define A\n)x\");\n#undef B\n";
        let split = Preprocessed::split(output.as_bytes(), None);
        assert_eq!(split.text, b"# 1 \"a.cu\"\n\n#pragma pack(1)\nf(\"R\", R\"x(\n#define A\n)x\");\n\n");
        assert_eq!(split.macros, b"# 1 \"a.cu\"\n#define __cplusplus 202002L\n\n\n\n\n#undef B\n");
        assert_eq!(split.number("__cplusplus"), Some(202002));
    }

    #[test]
    fn only_what_is_in_force_at_the_end_is_kept() {
        let output =
            b"# 1 \"\\303\\251.cu\"\n#define A 1\n#undef A\n#define A 2\n# 1 \"s.h\" 1 3\n# 9 \"s.h\"\n";
        let split = Preprocessed::split(output, Some(b"#define A 1\n"));
        assert_eq!(Vec::from_iter(split.definitions()), [("A", "1")]);
        assert_eq!(Vec::from_iter(split.files), ["é.cu"]);
    }
}
