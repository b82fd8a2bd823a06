//! The layout that saved bindings have in every format.
//!
//! ```text
//! cuda-hip-bindings <format>
//! checksum <FNV-1a, 64 bits, of everything after this line but white space at the ends of lines>
//! <key> <value>
//! --- <section>
//! <text>
//! --- rust
//! <text>
//! ```
//!
//! Lines above the first of these, such as a licence, are passed over.

use cuda_hip_toolkit::{Result, bail, error};

const SIGNATURE: &str = "cuda-hip-bindings";
pub const FORMAT: u32 = 4;

pub struct Document {
    pub format: u32,
    pub fields: Vec<(String, String)>,
    /// Each with its name. Several may have the same.
    pub sections: Vec<(String, String)>,
    pub rust: String,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        // The text is first tried as it is, because trimming every line is slow in an unoptimised build script.
        Self::parse_exact(text.trim_end()).or_else(|_| Self::parse_exact(&without_trailing_space(text)))
    }

    fn parse_exact(text: &str) -> Result<Self> {
        let damaged = || error!("it is damaged or half-written");
        let (first, rest) = from_signature(text).split_once('\n').ok_or_else(damaged)?;
        let stated = first.strip_prefix(SIGNATURE).ok_or_else(damaged)?.trim();
        let Some(format) = (1..=FORMAT).find(|known| known.to_string() == stated) else {
            bail!("it has format {stated}, and this release reads formats 1 to {FORMAT}");
        };
        let (_, body) = (rest.split_once('\n'))
            .filter(|(line, body)| line.strip_prefix("checksum ") == Some(&checksum(body)))
            .ok_or_else(damaged)?;
        let (head, rust) = body.split_once("\n--- rust\n").ok_or_else(damaged)?;
        let pair = |text: &str, separator| {
            let (key, value) = text.split_once(separator).unwrap_or((text, ""));
            (key.to_owned(), value.to_owned())
        };
        let mut parts = head.split("\n--- ");
        let fields = parts.next().unwrap_or_default().lines().map(|line| pair(line, ' ')).collect();
        Ok(Self { format, fields, sections: parts.map(|part| pair(part, '\n')).collect(), rust: rust.into() })
    }

    pub fn text(&self) -> String {
        let fields = self.fields.iter().map(|(key, value)| format!("{key} {value}\n"));
        let sections = self.sections.iter().map(|(name, text)| format!("--- {name}\n{text}\n"));
        let head: String = fields.chain(sections).collect();
        let body = without_trailing_space(&format!("{head}--- rust\n{}", self.rust));
        format!("{SIGNATURE} {}\nchecksum {}\n{body}\n", self.format, checksum(&body))
    }

    /// It is empty if there is none.
    pub fn field(&self, key: &str) -> &str {
        self.fields.iter().find(|(own, _)| own == key).map_or("", |(_, value)| value.trim())
    }

    pub fn sections_named(&self, name: &str) -> impl Iterator<Item = &str> {
        self.sections.iter().filter(move |(own, _)| own == name).map(|(_, text)| text.as_str())
    }

    /// It is empty if there is none.
    pub fn section(&self, name: &str) -> &str {
        self.sections_named(name).next().unwrap_or_default()
    }

    pub fn set_section(&mut self, name: &str, text: String) {
        self.sections.retain(|(own, _)| own != name);
        self.sections.push((name.into(), text));
    }
}

/// git and editors change the white space at the ends of lines.
pub fn without_trailing_space(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .trim_end()
        .lines()
        .map(str::trim_ascii_end)
        .collect::<Vec<_>>()
        .join("\n")
}

/// The text without the lines above its signature.
pub fn from_signature(text: &str) -> &str {
    let is_at_line_start = |at: &usize| *at == 0 || text[..*at].ends_with('\n');
    &text[text.match_indices(SIGNATURE).map(|(at, _)| at).find(is_at_line_start).unwrap_or(0)..]
}

pub fn checksum(text: &str) -> String {
    let add = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325, add);
    format!("{hash:016x}")
}
