//! Invents enums and records. Most are small, because those are the ones that travel in registers.

use crate::header::{Enum, Member, Number, Path, Record, Type};
use crate::random::Random;
use std::collections::HashSet;
use std::rc::Rc;

const INTEGERS: [(&str, Number); 8] = [
    ("signed char", Number::Signed(8)),
    ("unsigned char", Number::Unsigned(8)),
    ("short", Number::Signed(16)),
    ("unsigned short", Number::Unsigned(16)),
    ("int", Number::Signed(32)),
    ("unsigned", Number::Unsigned(32)),
    ("long long", Number::Signed(64)),
    ("unsigned long long", Number::Unsigned(64)),
];
const FLOAT: (&str, Number) = ("float", Number::Float(32));
const DOUBLE: (&str, Number) = ("double", Number::Float(64));
const RARE: [(&str, Number); 4] = [
    ("bool", Number::Bool),
    ("void *", Number::Pointer),
    ("__int128", Number::Signed(128)),
    ("char16_t", Number::Unsigned(16)),
];

/// Rust's keywords, what they turn into, and the names that generated code or a derive might use for itself.
const NAMES: [&str; 22] = [
    "a", "b", "c", "d", "x", "y", "type", "match", "match_", "self", "Self", "fn", "in", "ref", "u32", "f",
    "other", "state", "value", "None", "Ok", "größe",
];
const NAMESPACES: [&[&str]; 6] = [&[], &[], &["geo"], &["geo", "flat"], &["ops"], &["mod"]];
const TYPE_NAMES: [&str; 6] = ["Point", "Option", "Default", "Result", "impl", "Clone"];

pub struct Inventor {
    pub random: Random,
    pub enums: Vec<Rc<Enum>>,
    pub records: Vec<Rc<Record>>,
    toolkit: Vec<Rc<Record>>,
    paths: HashSet<Path>,
}

fn number((spelling, number): (&'static str, Number)) -> Type {
    Type::Number(spelling, number)
}

/// What toolkit/cuda_runtime.h has.
fn toolkit() -> Vec<Rc<Record>> {
    let record = |name: &str, of_type: Type, count: usize| {
        let member = |name: &&str| Member {
            name: name.to_string(),
            of_type: of_type.clone(),
            width: None,
            attribute: None,
        };
        let members = ["x", "y", "z", "w"][..count].iter().map(member).collect();
        Rc::new(Record {
            path: Path(vec![name.into()]),
            members,
            has_constructor: name.starts_with("__"),
            ..Record::default()
        })
    };
    let half = record("__half", number(INTEGERS[3]), 1);
    vec![
        record("char3", number(INTEGERS[0]), 3),
        record("short2", number(INTEGERS[2]), 2),
        record("float2", number(FLOAT), 2),
        record("float3", number(FLOAT), 3),
        record("float4", number(FLOAT), 4),
        record("int4", number(INTEGERS[4]), 4),
        record("double2", number(DOUBLE), 2),
        record("__half2", Type::Record(half.clone()), 2),
        half,
    ]
}

impl Inventor {
    pub fn new(seed: u64, records: usize) -> Self {
        let (enums, paths) = Default::default();
        let mut inventor = Self { random: Random(seed), enums, records: vec![], toolkit: toolkit(), paths };
        for _ in 0..12 {
            let enumeration = inventor.enumeration();
            inventor.enums.push(Rc::new(enumeration));
        }
        for _ in 0..records {
            let (path, pragma_pack) = (inventor.path(), inventor.sometimes(8, &[1, 2, 4, 8]));
            let record = inventor.outermost_record();
            let has_constructor = inventor.random.one_in(15);
            inventor.records.push(Rc::new(Record { path, pragma_pack, has_constructor, ..record }));
        }
        inventor
    }

    fn sometimes(&mut self, one_in: usize, choices: &[usize]) -> Option<usize> {
        self.random.one_in(one_in).then(|| self.random.pick(choices))
    }

    /// The same few names recur in different namespaces.
    fn path(&mut self) -> Path {
        let namespaces = self.random.pick(&NAMESPACES);
        let path = |name: &str| Path(namespaces.iter().chain([&name]).map(|part| part.to_string()).collect());
        let (common, own) = (path(self.random.pick(&TYPE_NAMES)), path(&format!("T{}", self.paths.len())));
        let path = if self.paths.contains(&common) { own } else { common };
        self.paths.insert(path.clone());
        path
    }

    fn enumeration(&mut self) -> Enum {
        let (path, integer) = (self.path(), self.random.pick(&INTEGERS));
        let first = if matches!(integer.1, Number::Signed(_)) { -2 } else { 0 };
        // Only one enum in a namespace can have these members beside it.
        let is_scoped = !self.paths.insert(Path([&path.0[..path.0.len() - 1], &["Low".into()]].concat()));
        Enum { path, is_scoped, integer, members: vec![("Low".into(), first), ("High".into(), 3)] }
    }

    /// Some derive from an earlier one.
    fn outermost_record(&mut self) -> Record {
        let is_derived = !self.records.is_empty() && self.random.one_in(6);
        let Some(base) = is_derived.then(|| self.random.pick(&self.records)).filter(|base| !base.is_union)
        else {
            return self.record(0, false, &mut HashSet::new());
        };
        let own = self.record(0, false, &mut NAMES.into_iter().filter(|name| base.has_name(name)).collect());
        Record {
            is_union: false,
            members: [&base.members[..], &own.members].concat(),
            base: Some(base),
            ..own
        }
    }

    /// `names` are those in use, which an anonymous record shares with the one around it.
    fn record(&mut self, depth: usize, is_anonymous: bool, names: &mut HashSet<&'static str>) -> Record {
        let (is_union, is_packed) = (self.random.one_in(5), self.random.one_in(8));
        let alignment = self.sometimes(8, &[2, 4, 8, 16, 32]);
        let count = if !is_anonymous && self.random.one_in(20) {
            0
        } else {
            self.random.pick(&[1, 1, 2, 2, 2, 3, 3, 4, 6])
        };
        let mut members = vec![];
        let has_bit_fields = self.random.one_in(4);
        for index in 0..count {
            let name = self.random.pick(&NAMES);
            if depth < 2 && self.random.one_in(10) {
                let of_type = Type::Record(Rc::new(self.record(depth + 1, true, names)));
                members.push(Member { name: String::new(), of_type, width: None, attribute: None });
            } else if has_bit_fields && index > 0 && self.random.one_in(6) {
                let (of_type, width) = (number(self.random.pick(&INTEGERS)), self.random.pick(&[0, 0, 3, 8]));
                members.push(Member { name: String::new(), of_type, width: Some(width), attribute: None });
            } else if names.insert(name) {
                let is_bit_field = has_bit_fields && !self.random.one_in(3);
                members.push(if is_bit_field {
                    self.bit_field(name)
                } else {
                    self.field(name, depth, is_anonymous)
                });
            }
        }
        Record { is_union, is_packed, alignment, members, ..Record::default() }
    }

    fn bit_field(&mut self, name: &str) -> Member {
        let (of_type, widths) = match self.random.below(8) {
            0 => (number(RARE[0]), 1..2),
            1 => (Type::Enum(self.random.pick(&self.enums)), 3..9),
            _ => match self.random.pick(&INTEGERS) {
                integer @ (_, Number::Signed(bits) | Number::Unsigned(bits)) => {
                    (number(integer), 1..bits + 1)
                }
                _ => unreachable!(),
            },
        };
        let width = widths.start + self.random.below(widths.len()) as u32;
        Member { name: name.into(), of_type, width: Some(width), attribute: None }
    }

    fn field(&mut self, name: &str, depth: usize, is_in_anonymous: bool) -> Member {
        let mut of_type = match self.random.below(20) {
            0..5 => number(FLOAT),
            5..7 => number(DOUBLE),
            7 => number(self.random.pick(&RARE)),
            8 => Type::Enum(self.random.pick(&self.enums)),
            9..11 => Type::Record(self.random.pick(&self.toolkit)),
            11..14 if !self.records.is_empty() => Type::Record(self.random.pick(&self.records)),
            14 if depth < 2 && !is_in_anonymous => {
                Type::Record(Rc::new(self.record(depth + 1, false, &mut HashSet::new())))
            }
            _ => number(self.random.pick(&INTEGERS)),
        };
        // GCC refuses a constructor inside an anonymous struct.
        if is_in_anonymous && of_type.has(&|record| record.has_constructor) {
            of_type = number(FLOAT);
        }
        while self.random.one_in(8) {
            of_type = Type::Array(Box::new(of_type), 1 + self.random.below(3));
        }
        let aligned = self.sometimes(12, &[2, 4, 8, 16, 32]).map(|bytes| format!("aligned({bytes})"));
        let attribute = aligned.or_else(|| self.random.one_in(25).then(|| "packed".into()));
        Member { name: name.into(), of_type, width: None, attribute }
    }
}
