//! Where a kernel has its parameters, as bindings expect them or as compiled code says.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Parameter {
    /// In a launch's `extra` buffer. Bindings have none where it depends on the GPU.
    pub offset: Option<usize>,
    pub size: usize,
}

impl Parameter {
    /// Where a struct has members of these sizes and alignments.
    pub fn laid_out(members: &[(usize, usize)]) -> Vec<Self> {
        let mut end = 0_usize;
        let place = |&(size, alignment): &(usize, usize)| {
            let offset = end.next_multiple_of(alignment);
            end = offset + size;
            Self { offset: Some(offset), size }
        };
        members.iter().map(place).collect()
    }
}

/// What the bindings of one kernel or variable take for granted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    pub symbol: String,
    /// The index of its source, if that is known.
    pub source: Option<usize>,
    /// A variable has none.
    pub parameters: Vec<Parameter>,
}

impl Expectation {
    /// Reads what `Display` writes, such as `scale@1 0+8 8+4`.
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.split(' ');
        let name = words.next()?;
        let (symbol, source) = match name.split_once('@') {
            Some((symbol, source)) => (symbol, Some(source.parse().ok()?)),
            None => (name, None),
        };
        let parameters = words.map(|word| {
            let (offset, size) = word.split_once('+')?;
            Some(Parameter { offset: offset.parse().ok(), size: size.parse().ok()? })
        });
        Some(Self { symbol: symbol.into(), source, parameters: parameters.collect::<Option<_>>()? })
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.symbol)?;
        self.source.iter().try_for_each(|source| write!(f, "@{source}"))?;
        self.parameters.iter().try_for_each(|Parameter { offset, size }| match offset {
            Some(offset) => write!(f, " {offset}+{size}"),
            None => write!(f, " ?+{size}"),
        })
    }
}
