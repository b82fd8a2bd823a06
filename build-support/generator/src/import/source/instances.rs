//! The instances of kernel templates: those that the build script names, and those that the source makes itself.

use super::declarations::Selected;
use crate::import::clang::{Cursor, Diagnostic, Unit};
use crate::import::marks::Space;
use crate::import::owners::Owners;
use crate::import::paths::{CppPath, label_of_instance};
use crate::import::survey::{Declaration, Subject};
use crate::input::{OwnInstance, Owner, Source};
use crate::model::{CppName, Omission};
use clang_sys::{CXCursor_DeclRefExpr, CXCursor_VarDecl};
use std::collections::{BTreeMap, HashMap};

/// What has become of them.
#[derive(Default)]
pub struct Instances {
    /// C++ for the address of each that is found, by its name in Rust or else its symbol.
    pub addresses: HashMap<String, CppName>,
    /// The named ones that the source does not have, each with the reason.
    pub lacking: BTreeMap<String, String>,
    /// The source's own that cannot be bound.
    pub omissions: Vec<Omission>,
}

fn probe(key: &str, address: &str) -> String {
    format!("static const auto cuda_hip_instance_{key} = {address};\n")
}

/// The probes for the named instances, which need the source's macros.
pub fn named_probes(source: &Source) -> String {
    source.instances.iter().map(|(name, address)| probe(&format!("named_{name}"), address)).collect()
}

/// The probes for the source's own, which must stand before its macros.
pub fn own_probes(source: &Source) -> String {
    let each = source.own_instances.iter().enumerate().flat_map(|(index, instance)| {
        addresses_of(instance)
            .into_iter()
            .enumerate()
            .map(move |(way, address)| probe(&format!("{index}_{way}"), &address))
    });
    each.collect()
}

/// The second is for a template that is overloaded. It cannot serve for all, because a symbol may have no C++ for a parameter's type.
fn addresses_of(OwnInstance { name, parameters }: &OwnInstance) -> [String; 2] {
    [format!("&::{name}"), format!("static_cast<void (*){parameters}>(&::{name})")]
}

/// Adds each instance that libclang has found to the survey.
pub fn add<'a>(selected: &mut Selected<'a>, unit: &'a Unit, owners: &Owners, source: &Source) -> Instances {
    let (mut instances, probes, mut named) = (Instances::default(), Probes::of(unit), vec![]);
    let mut declare = |cursor, path| {
        let (owner, subject) = (Owner::User, Subject::DefinedKernel);
        selected.survey.declarations.push(Declaration { cursor, path, owner, subject })
    };
    for (name, address) in &source.instances {
        let has_definition = |kernel: &Cursor| {
            let mut forms = [Some(*kernel), kernel.pattern()].into_iter().flatten();
            owners.of(*kernel) != Owner::User || forms.any(|form| selected.defined.contains(&form.first()))
        };
        let found = probes.kernel(&format!("named_{name}"));
        match found.and_then(|kernel| Some(kernel).filter(has_definition).ok_or("it is only declared".into()))
        {
            Ok(kernel) => {
                declare(kernel, CppPath::global(name));
                named.push(kernel.first());
                instances
                    .addresses
                    .insert(crate::model::identifiers::identifier(name), CppName::written(address));
            }
            Err(reason) => drop(instances.lacking.insert(name.clone(), reason)),
        }
    }
    for (index, instance) in source.own_instances.iter().enumerate() {
        let [plain, overloaded] = addresses_of(instance);
        let attempt = |way, code| Ok::<_, String>((probes.kernel(&format!("{index}_{way}"))?, code));
        let has_namesake =
            source.own_instances.iter().filter(|other| other.name == instance.name).count() > 1;
        let qualified = instance.name.clone() + if has_namesake { &instance.parameters } else { "" };
        match attempt(0, plain).or_else(|_| attempt(1, overloaded)) {
            Ok((kernel, _)) if named.contains(&kernel.first()) => {}
            Ok((kernel, code)) => {
                let label = label_of_instance(&without_casts(&qualified));
                declare(kernel, CppPath { label, qualified, ..CppPath::of(kernel) });
                instances
                    .addresses
                    .insert(kernel.symbol(), CppName { scope: vec![], code, uses_macros: false });
            }
            Err(cause) => instances.omissions.push(Omission {
                name: format!("{}{}", instance.name, instance.parameters),
                reason: match instance.name.contains('{') {
                    // A lambda's type, or another with no name, is demangled in braces.
                    true => {
                        "one of its types has no name, so only the source's own code can launch it".into()
                    }
                    false => format!("code after the source cannot name it: {cause}"),
                },
                warns: false,
            }),
        }
    }
    instances
}

/// `sum<float, 256>` for `sum<float, (unsigned int)256>`, which is how a symbol gives a number's type.
fn without_casts(name: &str) -> String {
    let mut parts = name.split('(');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| match part.split_once(')') {
        Some((_, value)) if value.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => text + value,
        _ => text + "(" + part,
    })
}

struct Probes<'a> {
    by_key: HashMap<String, Cursor<'a>>,
    errors: Vec<Diagnostic>,
}

impl<'a> Probes<'a> {
    fn of(unit: &'a Unit) -> Self {
        let variables = unit.children().into_iter().filter(|cursor| cursor.kind() == CXCursor_VarDecl);
        let by_key = variables
            .filter_map(|probe| Some((probe.name().strip_prefix("cuda_hip_instance_")?.into(), probe)));
        Self { by_key: by_key.collect(), errors: unit.errors() }
    }

    /// The kernel whose address a probe takes.
    fn kernel(&self, key: &str) -> Result<Cursor<'a>, String> {
        fn named_in(expression: Cursor) -> Option<Cursor> {
            let own = (expression.kind() == CXCursor_DeclRefExpr).then(|| expression.referenced());
            own.or_else(|| expression.children().into_iter().rev().find_map(named_in))
        }
        let probe = *self.by_key.get(key).ok_or("it is no C++ name")?;
        let place = probe.place();
        match self
            .errors
            .iter()
            .find(|error| (&error.place.file, error.place.line) == (&place.file, place.line))
        {
            Some(error) => Err(error.message.rsplit("error: ").next().unwrap_or_default().into()),
            None => named_in(probe)
                .filter(|function| Space::of(*function) == Space::Kernel)
                .ok_or("it is no kernel".into()),
        }
    }
}

#[test]
fn a_number_is_named_without_its_type() {
    assert_eq!(without_casts("k<(unsigned int)256, (Mode)-1, void (*)(int)>"), "k<256, -1, void (*)(int)>");
}
