//! Makes one generic `Arguments` of kernels whose parameters differ only in their element types.

use super::compare::describe_type;
use cuda_hip_generator::model::{
    Definition, Docs, Family, FamilyMember, Function, Item, Linkage, Model, Primitive, Type,
};
use cuda_hip_generator::patterns::matches;
use cuda_hip_toolkit::{Result, Target, bail};
use std::collections::{BTreeMap, BTreeSet};

struct Member<'a> {
    name: &'a str,
    parameters: &'a [(String, Type)],
    /// Each parameter without its element: `*const _` for `*const f32`.
    forms: Vec<Type>,
    elements: Vec<Type>,
    /// The same as text, which is equal only for one type of Rust's.
    keys: Vec<String>,
}

/// What a parameter's element is in the family.
#[derive(Clone, Copy)]
enum Element<'a> {
    Fixed(&'a str),
    /// It is the element of the parameter with this index, which is one of the family's variables.
    Like(usize),
}

/// Adds the family, unless no kernel of the model matches its patterns. Returns whether one does.
pub fn add(model: &mut Model, name: &str, patterns: &[&str], target: &Target) -> Result<bool> {
    let members = members(model, patterns, target);
    if members.is_empty() {
        return Ok(false);
    }
    let family = unify(&members).map_err(|cause| cuda_hip_toolkit::error!("the family `{name}`: {cause}"))?;
    let list = Vec::from_iter(members.iter().map(|member| format!("`{}`", member.name))).join(", ");
    let docs =
        Docs { text: format!("The kernels {list}, chosen by the types of their arguments."), cpp_name: None };
    if model.items.values().flat_map(Item::names).any(|taken| taken == name) {
        bail!("the family `{name}` needs another name, because the sources have something of that one");
    }
    // A source's or a namespace's module may have the name, and then the family is reached through its sources' modules.
    let is_module =
        model.namespaced.keys().any(|path| path[0] == name) || model.modules.iter().any(|it| it.name == name);
    let flat_name = if is_module { format!("{name}_") } else { name.into() };
    let is_member = |kernel: &String| family.members.iter().any(|member| member.kernel == *kernel);
    let sources =
        model.modules.iter().map(|module| &module.name).filter(|source| {
            model.namespaced.iter().any(|(path, item)| path[0] == **source && is_member(item))
        });
    let paths = Vec::from_iter(sources.map(|source| (vec![source.clone(), name.into()], flat_name.clone())));
    model.namespaced.extend(paths);
    model
        .items
        .insert(flat_name.clone(), Item { name: flat_name, docs, definition: Definition::Family(family) });
    Ok(true)
}

fn members<'a>(model: &'a Model, patterns: &[&str], target: &Target) -> Vec<Member<'a>> {
    let labels = model
        .namespaced
        .iter()
        .flat_map(|(path, item)| [(path.join("::"), item), (path[path.len() - 1].clone(), item)]);
    // Where each source has a module, a name at the top may have its source's in front, which a pattern does not mean.
    let named = labels
        .chain(model.items.keys().filter(|_| model.modules.is_empty()).map(|name| (name.clone(), name)));
    let matching = named.filter(|(label, _)| patterns.iter().any(|pattern| matches(pattern, label)));
    let member = |name: &'a String| {
        let Definition::Function(Function { linkage: Linkage::Kernel(_), signature, .. }) =
            &model.items.get(name)?.definition
        else {
            return None;
        };
        let (forms, elements): (_, Vec<_>) =
            signature.parameters.iter().map(|(_, of_type)| split(model, of_type)).unzip();
        let keys = elements.iter().map(|element| key_of(model, element, target)).collect();
        Some(Member { name, parameters: &signature.parameters, forms, elements, keys })
    };
    BTreeSet::from_iter(matching.map(|(_, name)| name)).into_iter().filter_map(member).collect()
}

/// A type's pointers and arrays around `Type::Void`, and the type that they lead to.
fn split(model: &Model, of_type: &Type) -> (Type, Type) {
    match model.resolved(of_type) {
        Type::Pointer { is_const, to } => {
            let (form, element) = split(model, to);
            (Type::pointer(*is_const, form), element)
        }
        Type::Array { of, length } => {
            let (form, element) = split(model, of);
            (Type::array(form, *length), element)
        }
        element => (Type::Void, element.clone()),
    }
}

fn joined(form: &Type, element: Type) -> Type {
    match form {
        Type::Pointer { is_const, to } => Type::pointer(*is_const, joined(to, element)),
        Type::Array { of, length } => Type::array(joined(of, element), *length),
        _ => element,
    }
}

fn key_of(model: &Model, element: &Type, target: &Target) -> String {
    let mapped = element.names().first().and_then(|name| model.items.get(*name)).map(|item| &item.definition);
    match (element, mapped) {
        (Type::Named(_), Some(Definition::Mapped(mapped))) => format!("`{}`", mapped.in_rust),
        (Type::Primitive(size @ (Primitive::Usize | Primitive::Isize)), _) => format!("`{size}`"),
        _ => describe_type(element, target),
    }
}

fn unify(members: &[Member]) -> Result<Family> {
    let [_, _, ..] = members else {
        bail!("only `{}` matches, and it takes two members to tell which types differ", members[0].name);
    };
    let agreeing = |member: &&Member| members.iter().filter(|other| other.forms == member.forms).count();
    let usual = members.iter().rev().max_by_key(agreeing).unwrap_or(&members[0]);
    let mut misfits =
        Vec::from_iter(members.iter().filter(|member| member.forms != usual.forms).map(|member| {
            match member.forms.iter().zip(&usual.forms).position(|(own, usual)| own != usual) {
                Some(index) if member.forms.len() == usual.forms.len() => {
                    format!(
                        "`{}` differs from `{}` in the pointers or the `const` of `{}`",
                        member.name, usual.name, member.parameters[index].0
                    )
                }
                _ => format!(
                    "`{}` has {} parameters, and `{}` has {}",
                    member.name,
                    member.forms.len(),
                    usual.name,
                    usual.forms.len()
                ),
            }
        }));
    let members = Vec::from_iter(members.iter().filter(|member| member.forms == usual.forms));
    let (variables, elements) = explain(&members);
    let mut by_types = BTreeMap::new();
    for member in &members {
        let wrong = elements
            .iter()
            .enumerate()
            .find(|(index, element)| member.keys[*index] != element.in_member(member));
        let twin =
            by_types.insert(Vec::from_iter(variables.iter().map(|index| &member.keys[*index])), member.name);
        misfits.extend(match (wrong, twin) {
            (Some((index, element)), _) => Some(format!(
                "`{}` has {} in `{}`, where the others call for {}",
                member.name,
                member.keys[index],
                member.parameters[index].0,
                element.in_member(member)
            )),
            (_, twin) => twin.map(|twin| format!("`{}` has the same types as `{twin}`", member.name)),
        });
    }
    if !misfits.is_empty() {
        bail!(
            "{}.\nGive the family a narrower pattern, or several, or `skip` that kernel.",
            misfits.join("; ")
        );
    }
    Ok(family_of(&members, &variables, &elements))
}

impl<'a> Element<'a> {
    fn in_member(self, member: &'a Member) -> &'a str {
        match self {
            Self::Fixed(key) => key,
            Self::Like(index) => &member.keys[index],
        }
    }
}

/// The parameters whose elements are variables, and what each parameter's element is.
///
/// The variables are as few as tell the members apart. Any other element is fixed, or follows a variable, if it does so in most
/// members, which makes the rest misfits. If it does neither, it is a variable too.
fn explain<'a>(members: &[&'a Member]) -> (Vec<usize>, Vec<Element<'a>>) {
    let all = 0..members[0].keys.len();
    let told_apart = |indexes: &[usize]| {
        BTreeSet::from_iter(
            members.iter().map(|member| Vec::from_iter(indexes.iter().map(|index| &member.keys[*index]))),
        )
        .len()
    };
    let mut variables = vec![];
    while let Some(best) =
        all.clone().rev().max_by_key(|index| told_apart(&[&variables[..], &[*index]].concat()))
        && told_apart(&[&variables[..], &[best]].concat()) > told_apart(&variables)
    {
        variables.push(best);
    }
    let mut elements = vec![];
    for index in all {
        let fitting = |element: &Element<'a>| {
            members.iter().filter(|member| member.keys[index] == element.in_member(member)).count()
        };
        let fixed = members.iter().map(|member| Element::Fixed(&member.keys[index]));
        let best = fixed.chain(variables.iter().copied().map(Element::Like)).max_by_key(fitting);
        elements.push(best.filter(|best| 2 * fitting(best) > members.len()).unwrap_or_else(|| {
            variables.push(index);
            Element::Like(index)
        }));
    }
    variables.sort();
    (variables, elements)
}

fn family_of(members: &[&Member], variables: &[usize], elements: &[Element]) -> Family {
    let names: Vec<String> = match variables.len() {
        1 => vec!["T".into()],
        count => ('A'..).take(count).map(String::from).collect(),
    };
    let parameter = |(index, (name, own)): (usize, &(String, Type))| match elements[index] {
        Element::Fixed(_) => (name.clone(), own.clone(), false),
        Element::Like(like) => {
            let variable = &names[variables.iter().filter(|earlier| **earlier < like).count()];
            (name.clone(), joined(&members[0].forms[index], Type::Named(variable.clone())), true)
        }
    };
    let member = |member: &&Member| FamilyMember {
        kernel: member.name.into(),
        types: variables.iter().map(|index| member.elements[*index].clone()).collect(),
    };
    Family {
        parameters: members[0].parameters.iter().enumerate().map(parameter).collect(),
        members: members.iter().map(member).collect(),
        variables: names,
    }
}
