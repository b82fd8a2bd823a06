//! The items that are still to be claimed, and the claims about functions, variables and enums.

use super::equality::{self, fit};
use crate::import::bases::Bases;
use crate::import::clang::Cursor;
use crate::import::lower::members_of;
use crate::import::paths::enclosing;
use crate::import::select::Declared;
use crate::import::spelling;
use crate::model::{
    Claim, ClaimKind, CppName, Definition, Enum, Function, Item, Linkage, Mapped, Model, Type, Value,
};
use cuda_hip_toolkit::Target;
use std::collections::{BTreeMap, HashMap};

/// The claims about each item, by its name. `text` is what libclang has read.
pub fn of<'a>(
    model: &'a Model,
    declared: &'a HashMap<String, Declared<'a>>,
    bases: &'a Bases<'a>,
    text: &'a [u8],
    target: &'a Target,
) -> BTreeMap<String, Vec<Claim>> {
    let mut writer = ClaimWriter {
        model,
        declared,
        bases,
        text,
        target,
        types: HashMap::new(),
        pending: vec![],
        claims: BTreeMap::new(),
    };
    for item in model.items.values() {
        match (writer.cursor(&item.name).filter(|_| item.definition.is_type()), &item.definition) {
            // The user's name for it holds in every pass, whichever class it stands for there.
            (_, Definition::Mapped(Mapped { in_cpp, .. })) => {
                writer.reach(item, Spelled::public(format!("cuda_hip_same<{in_cpp}>")))
            }
            (Some(cursor), _) => {
                let spelled = spelling::of_declared_type(cursor)
                    .map(|code| Spelled { code, needs_loose_claim: is_private(cursor) });
                spelled.into_iter().for_each(|spelled| writer.reach(item, spelled))
            }
            (None, _) => writer.pending.push(item),
        }
    }
    while let Some(item) = writer.pending.pop() {
        writer.item(item);
    }
    writer.claims
}

/// A type or a value in C++.
#[derive(Clone)]
pub struct Spelled {
    pub code: String,
    /// It names a private member or is no constant by the standard, so `static_assert` would refuse it.
    pub needs_loose_claim: bool,
}

pub struct ClaimWriter<'a> {
    pub model: &'a Model,
    pub declared: &'a HashMap<String, Declared<'a>>,
    pub bases: &'a Bases<'a>,
    pub text: &'a [u8],
    pub target: &'a Target,
    /// What C++ calls each type. One with no name is added when something is found to be of it.
    pub types: HashMap<&'a str, Spelled>,
    /// The items that can be named, and whose claims are still to be made.
    pending: Vec<&'a Item>,
    claims: BTreeMap<String, Vec<Claim>>,
}

/// Whether it, or a record around it, is not public.
pub fn is_private(declaration: Cursor) -> bool {
    std::iter::successors(Some(declaration), |inner| enclosing(*inner)).any(Cursor::is_hidden)
}

pub fn assertion(condition: &Spelled) -> String {
    format!("CUDA_HIP_{}CLAIM({})", if condition.needs_loose_claim { "LOOSE_" } else { "" }, condition.code)
}

impl Spelled {
    pub fn public(code: String) -> Self {
        Self { code, needs_loose_claim: false }
    }

    /// A condition on values, which in a loose claim need be no constants by the standard.
    pub fn known(self) -> Self {
        if self.needs_loose_claim { self.within(format!("CUDA_HIP_KNOWN({})", self.code)) } else { self }
    }

    /// Other code that uses this.
    pub fn within(&self, code: String) -> Self {
        Self { code, needs_loose_claim: self.needs_loose_claim }
    }
}

impl<'a> ClaimWriter<'a> {
    pub fn cursor(&self, name: &str) -> Option<Cursor<'a>> {
        if let Declared::At(cursor) = self.declared.get(name)? { Some(*cursor) } else { None }
    }

    pub fn reach(&mut self, item: &'a Item, spelled: Spelled) {
        self.types.insert(&item.name, spelled);
        self.pending.push(item);
    }

    pub fn add(&mut self, item: &Item, what: &str, code: String, kind: ClaimKind, uses_macros: bool) {
        self.claims.entry(item.name.clone()).or_default().push(Claim {
            what: what.into(),
            code,
            kind,
            uses_macros,
        });
    }

    /// A claim about a type.
    pub fn claim(&mut self, item: &Item, what: &str, condition: &Spelled) {
        self.add(item, what, assertion(condition), ClaimKind::Item, false)
    }

    /// A claim about what C++ calls `name`, which is no type.
    pub fn claim_of(&mut self, item: &Item, name: &CppName, what: &str, condition: &Spelled) {
        self.add(item, what, name.in_scope(&assertion(condition)), ClaimKind::Item, name.uses_macros)
    }

    fn item(&mut self, item: &'a Item) {
        let own = self.types.get(item.name.as_str()).cloned();
        match (&item.definition, own) {
            (Definition::Record(record), Some(own)) => self.record(item, record, &own),
            (Definition::Enum(enumeration), Some(own)) => self.enumeration(item, enumeration, &own),
            // The -sys crate has the rest of a vendor's type, and is proved by its own check.
            (Definition::Upstream { known: Some(known), .. }, Some(own)) => match &**known {
                Definition::Record(record) => self.measures(item, record, &own),
                Definition::Enum(Enum { size, .. }) => {
                    self.claim(item, "its size", &own.within(format!("sizeof({}) == {size}", own.code)))
                }
                _ => {}
            },
            // Its alignment is claimed once that of every pass is known.
            (Definition::Mapped(Mapped { size, .. }), Some(own)) => {
                self.claim(item, "its size", &own.within(format!("sizeof({}) == {size}", own.code)))
            }
            (Definition::Alias(target), Some(own)) => {
                let fits = self.fits(&own, target);
                self.claim(item, "what it stands for", &fits)
            }
            (Definition::Function(function), _) => self.function(item, function),
            (Definition::DeviceVariable { of_type, name, .. }, _) => {
                let declared = Spelled::public(format!("decltype(*{})", name.address.code));
                let fits = self.value_fits(&declared, of_type);
                self.claim_of(item, &name.address, "its type", &fits)
            }
            (Definition::Constant { of_type, value }, _) => self.constant(item, of_type, value),
            (
                Definition::Opaque { .. } | Definition::Upstream { known: None, .. } | Definition::Synonym(_),
                _,
            ) => {}
            // A source has nothing else. If it ever does, that must not pass unconfirmed.
            _ => self.claim(item, "what it is", &Spelled::public("false".into())),
        }
    }

    fn function(&mut self, item: &Item, function: &Function) {
        let address = match (&function.linkage, self.cursor(&item.name)) {
            (Linkage::Kernel(kernel), _) => kernel.name.address.clone(),
            (_, Some(cursor)) => spelling::address_of_overload(cursor),
            (_, None) => CppName::written("nullptr"),
        };
        let of_type = Type::Callback(Box::new(function.signature.clone()));
        let fits = self.fits(&Spelled::public(format!("decltype({})", address.code)), &of_type);
        self.claim_of(item, &address, "the types of its parameters", &fits)
    }

    fn enumeration(&mut self, item: &Item, enumeration: &Enum, own: &Spelled) {
        let Enum { size, is_signed, members, .. } = enumeration;
        // For MSVC, Rust has a plain enum without its sign. Each value is still compared with its own.
        let sign = if self.target.is_msvc() && *size == 4 { 2 } else { u8::from(*is_signed) };
        let integer = format!(
            "{} && alignof({}) == {size}",
            fit(&own.code, &format!("cuda_hip_integer<{size}, {sign}>")),
            own.code
        );
        self.claim(item, "its integer", &own.within(integer));
        for (member, cursor) in
            members.iter().zip(self.cursor(&item.name).map(members_of).unwrap_or_default())
        {
            let equal =
                equality::equals(&format!("{}::{}", own.code, cursor.name()), &Value::Integer(member.value));
            self.claim(item, &format!("the value of `{}`", member.name), &own.within(equal));
        }
    }
}
