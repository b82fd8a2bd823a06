//! Takes the macros' definitions out of a preprocessor's output. Left in, they would expand its text a second time.

use std::io::BufRead;

/// Both halves keep every line and every line marker, so that each declaration and macro is still in its own file.
#[derive(Default)]
pub struct Preprocessed {
    pub text: Vec<u8>,
    pub macros: Vec<u8>,
    /// The last two digits of the year of its C++ standard.
    pub standard: Option<String>,
}

/// Attributes that libclang does not report, each with one that means the same to bindings.
const UNKNOWN_ATTRIBUTES: [(&str, &str); 2] =
    [("((managed))", "((device))"), ("((tile_global))", "((global))")];

impl Preprocessed {
    pub fn split(output: &[u8]) -> Self {
        let (mut halves, mut end_of_raw_string) = (Self::default(), None);
        for bytes in BufRead::split(output, b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&bytes);
            let directive = line.strip_prefix('#').filter(|_| end_of_raw_string.is_none());
            match directive.map(|text| text.split_once(' ').unwrap_or_default()) {
                Some(("define" | "undef", rest)) => {
                    let year = rest.strip_prefix("__cplusplus 20").or(rest.strip_prefix("_MSVC_LANG 20"));
                    halves.standard =
                        year.and_then(|year| year.get(..2)).map(String::from).or(halves.standard);
                    halves.macros.extend_from_slice(&bytes);
                }
                Some(("" | "line", _)) => {
                    halves.text.extend_from_slice(&bytes);
                    halves.macros.extend_from_slice(&bytes);
                }
                _ if line.is_empty() => {}
                _ => {
                    end_of_raw_string = still_open(end_of_raw_string, &line);
                    let unknown = UNKNOWN_ATTRIBUTES.iter().find(|(name, _)| line.contains(name));
                    let replaced = unknown.map(|(name, known)| line.replace(name, known).into_bytes());
                    halves.text.extend_from_slice(replaced.as_ref().unwrap_or(&bytes));
                }
            }
            halves.text.push(b'\n');
            halves.macros.push(b'\n');
        }
        halves
    }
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
        let Preprocessed { text, macros, standard } = Preprocessed::split(output.as_bytes());
        assert_eq!(text, b"# 1 \"a.cu\"\n\n#pragma pack(1)\nf(\"R\", R\"x(\n#define A\n)x\");\n\n");
        assert_eq!(macros, b"# 1 \"a.cu\"\n#define __cplusplus 202002L\n\n\n\n\n#undef B\n");
        assert_eq!(standard.as_deref(), Some("20"));
    }
}
