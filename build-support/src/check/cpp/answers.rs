//! Reads the answers that describe.h has put in an object file.

use super::spellings::Spellings;
use cuda_hip_toolkit::{Result, error};
use object::{Object, ObjectComdat, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex};
use std::collections::{HashMap, HashSet};

/// Each answer's symbol is this and the number of its question.
pub const PREFIX: &str = "cuda_hip_answer_";

/// A `Type` of describe.h.
#[derive(Default)]
pub struct Native {
    pub kind: String,
    pub name: String,
    pub size: u64,
    pub alignment: u64,
    pub parts: Vec<usize>,
    /// Each is of the kind `member`, and has the member's offset as its size and the member's type as its one part.
    pub members: Vec<usize>,
    /// A GPU lays out this instance of a template otherwise than the host does.
    pub differs_on_device: bool,
}

#[derive(Clone, Default)]
pub struct Answer {
    pub of_type: usize,
    pub number: u64,
    bytes: Vec<u8>,
    pub symbol: Option<String>,
    /// Every object that uses the symbol defines it, so no library need have it.
    pub is_inline: bool,
    /// A bit for each part of a function, or every bit for anything else, that is set if C++ spells it as a handle.
    pub handles: u64,
    /// Faults that the build script has found itself.
    pub objections: Vec<String>,
}

/// What one compilation said. An error is the reason why a question has no answer.
#[derive(Default)]
pub struct Answers {
    pub types: Vec<Native>,
    pub by_question: Vec<std::result::Result<Answer, String>>,
    /// Each type by the symbol of its description, which is the same in every object file.
    indexes: HashMap<String, usize>,
}

type Place = (SectionIndex, u64);

fn after((section, offset): Place, bytes: u64) -> Place {
    (section, offset + bytes)
}

struct Reader<'a> {
    file: &'a object::File<'a>,
    /// Where each pointer leads, if that is in this file, and the global symbol that it names.
    pointers: HashMap<Place, (Option<Place>, Option<&'a str>)>,
    symbols: HashMap<Place, &'a str>,
    inline_sections: HashSet<SectionIndex>,
    answers: &'a mut Answers,
}

impl Answers {
    /// Fills in the answers that the object file has.
    pub fn read(&mut self, object_file: &[u8]) -> Result<()> {
        let file = object::File::parse(object_file)
            .map_err(|cause| error!("cannot read the compiler's output: {cause}"))?;
        let defined: Vec<_> = (file.symbols())
            .filter_map(|symbol| Some(((symbol.section_index()?, symbol.address()), symbol.name().ok()?)))
            .collect();
        let mut reader = Reader {
            file: &file,
            pointers: HashMap::new(),
            symbols: defined
                .iter()
                .copied()
                .filter(|(_, name)| name.contains("cuda_hip_check") && !name.starts_with('.'))
                .collect(),
            inline_sections: file.comdats().flat_map(|comdat| comdat.sections()).collect(),
            answers: self,
        };
        reader.find_pointers();
        for (place, name) in defined {
            if let Some(question) = name.strip_prefix(PREFIX).and_then(|number| number.parse::<usize>().ok())
            {
                let answer =
                    reader.answer(place).ok_or_else(|| "its value is not known at compile time".into());
                reader.answers.by_question[question] = answer;
            }
        }
        Ok(())
    }

    /// As `Unit::parse` of native.rs reads it. rustc would take far longer over the same data as Rust.
    pub fn text(&self, side: &str, spellings: &Spellings) -> String {
        let list = |numbers: Vec<String>| numbers.join(" ");
        let indexes = |all: &[usize]| list(all.iter().map(usize::to_string).collect());
        let types = self.types.iter().map(|Native { kind, name, size, alignment, parts, members, differs_on_device }| {
            let (parts, fields, members) = (indexes(parts), spellings.members_of(name).join(" "), indexes(members));
            format!("type\t{kind}\t{name}\t{size}\t{alignment}\t{parts}\t{fields}\t{members}\t{differs_on_device}\n")
        });
        let answers = self.by_question.iter().map(|answer| match answer {
            Ok(Answer { of_type, number, bytes, symbol, handles, objections, .. }) => format!(
                "answer\t{of_type}\t{number}\t{}\t{}\t{handles}\t{}\n",
                list(bytes.iter().map(u8::to_string).collect()),
                symbol.as_deref().unwrap_or_default(),
                objections.join("\t")
            ),
            Err(reason) => format!("refusal\t{}\n", reason.replace('\t', " ")),
        });
        [format!("{side}\n")].into_iter().chain(types).chain(answers).collect()
    }
}

impl<'a> Reader<'a> {
    fn find_pointers(&mut self) {
        for section in self.file.sections() {
            for (offset, relocation) in section.relocations() {
                let RelocationTarget::Symbol(index) = relocation.target() else { continue };
                let Ok(symbol) = self.file.symbol_by_index(index) else { continue };
                let place = (section.index(), offset);
                let implicit = self.number(place).filter(|_| relocation.has_implicit_addend()).unwrap_or(0);
                let offset = symbol.address().wrapping_add(implicit).wrapping_add_signed(relocation.addend());
                let target = symbol.section_index().map(|section| (section, offset));
                self.pointers.insert(place, (target, symbol.name().ok().filter(|_| symbol.is_global())));
            }
        }
    }

    fn bytes(&self, (section, offset): Place) -> Option<&'a [u8]> {
        self.file.section_by_index(section).ok()?.data().ok()?.get(offset as usize..)
    }

    /// Every target that has a toolkit is little-endian, with 64-bit pointers.
    fn number(&self, place: Place) -> Option<u64> {
        Some(u64::from_le_bytes(*self.bytes(place)?.first_chunk()?))
    }

    fn follow(&self, place: Place) -> Option<Place> {
        self.pointers.get(&place)?.0
    }

    fn text(&self, place: Place) -> Option<&'a [u8]> {
        self.bytes(self.follow(place)?)?.split(|byte| *byte == 0).next()
    }

    fn answer(&mut self, place: Place) -> Option<Answer> {
        // A value that start-up code computes is in a section that can be written.
        let section = self.file.section_by_index(place.0).ok()?.name().ok()?;
        if ![".rodata", ".data.rel.ro", ".rdata"].iter().any(|read_only| section.starts_with(read_only)) {
            return None;
        }
        let of_type = self.native(self.follow(place)?)?;
        let Native { size, alignment, name, .. } = &self.answers.types[of_type];
        // Only a question about a constant has bytes to read; the others describe a type.
        let number = self.number(after(place, 8))?;
        if number == u64::MAX - 1 {
            return Some(Answer {
                of_type,
                bytes: self.object(self.follow(after(place, 16))?, *size)?,
                ..Answer::default()
            });
        }
        if number != u64::MAX {
            return Some(Answer { of_type, number, ..Answer::default() });
        }
        let value = after(place, 16.max(*alignment));
        let bytes = match self.text(value) {
            Some(text) if name == "const char*" => text,
            _ => self.bytes(value)?.get(..*size as usize).unwrap_or_default(),
        };
        let symbol = self.pointers.get(&value).and_then(|(_, symbol)| symbol.map(String::from));
        let is_inline =
            self.follow(value).is_some_and(|(section, _)| self.inline_sections.contains(&section));
        Some(Answer { of_type, bytes: bytes.into(), symbol, is_inline, ..Answer::default() })
    }

    /// An object's bytes, with 1 for each address. After them come the strings at those addresses, each with its zero.
    fn object(&self, place: Place, size: u64) -> Option<Vec<u8>> {
        let mut bytes = self
            .bytes(place)
            .and_then(|bytes| bytes.get(..size as usize))
            .map_or(vec![0; size as usize], Vec::from);
        for offset in (0..size).filter(|offset| self.pointers.contains_key(&after(place, *offset))) {
            bytes.get_mut(offset as usize..offset as usize + 8)?.copy_from_slice(&1_u64.to_le_bytes());
            bytes.extend(self.text(after(place, offset)).unwrap_or_default().iter().chain(&[0]));
        }
        Some(bytes)
    }

    fn native(&mut self, place: Place) -> Option<usize> {
        let symbol = *self.symbols.get(&place)?;
        if let Some(index) = self.answers.indexes.get(symbol) {
            return Some(*index);
        }
        let parts = self.list(after(place, 32))?;
        // One of those may have led back here.
        if let Some(index) = self.answers.indexes.get(symbol) {
            return Some(*index);
        }
        let kind = String::from_utf8_lossy(self.text(place)?).into_owned();
        let (size, alignment) = (self.number(after(place, 16))?, self.number(after(place, 24))?);
        let names: Vec<_> = parts.iter().map(|part| self.answers.types[*part].name.as_str()).collect();
        let name = match (self.text(after(place, 8)), kind.as_str()) {
            (Some(name), "member") => String::from_utf8_lossy(name).into(),
            (Some(signature), _) => as_people_write(name_in(&String::from_utf8_lossy(signature))?),
            (_, "const pointer") if names[0].ends_with('*') => format!("{} const*", names[0]),
            (_, "const pointer") => format!("const {}*", names[0]),
            (_, "pointer") => format!("{}*", names[0]),
            (_, "array") => {
                let (element, inner) = names[0].split_at(names[0].find('[').unwrap_or(names[0].len()));
                format!("{element}[{}]{inner}", size / self.answers.types[parts[0]].size.max(1))
            }
            _ => format!("{}({})", names[0], names[1..].join(", ")),
        };
        let index = self.answers.types.len();
        self.answers.types.push(Native { kind, name, size, alignment, parts, ..Native::default() });
        self.answers.indexes.insert(symbol.into(), index);
        // A member may point to its own record, which is why that is known by now.
        let mut members = self.list(after(place, 40))?;
        members.retain(|member| self.answers.types[*member].kind == "member");
        self.answers.types[index].members = members;
        Some(index)
    }

    /// The types in the list that the pointer at `place` leads to.
    fn list(&mut self, place: Place) -> Option<Vec<usize>> {
        let mut types = vec![];
        while let Some(next) =
            self.follow(place).and_then(|list| self.follow(after(list, 8 * types.len() as u64)))
        {
            types.push(self.native(next)?);
        }
        Some(types)
    }
}

/// GCC and Clang write `… [with CudaHipType = int]`, and MSVC writes `… signature<struct S>(void)`.
fn name_in(signature: &str) -> Option<&str> {
    if let Some((_, name)) = signature.split_once("CudaHipType = ") {
        return name.strip_suffix(']');
    }
    let name = signature.split_once("signature<")?.1.strip_suffix(">(void)")?.trim();
    Some(
        ["struct ", "class ", "union ", "enum "]
            .iter()
            .fold(name, |name, keyword| name.trim_start_matches(keyword)),
    )
}

/// GCC spells `unsigned long` as `long unsigned int`.
fn as_people_write(name: &str) -> String {
    match (name.strip_suffix(" unsigned int"), name.strip_suffix(" int").filter(|start| *start != "unsigned"))
    {
        (Some(width), _) => format!("unsigned {width}"),
        (_, Some(width)) => width.into(),
        _ => name.into(),
    }
}
