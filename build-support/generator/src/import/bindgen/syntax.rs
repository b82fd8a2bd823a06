//! Reads types and signatures from bindgen's Rust. No other file knows its shapes, and one that is new gives `None`.

use crate::model::{Primitive, Signature, Type};
use cuda_hip_toolkit::{Result, error};
use std::collections::HashMap;
use syn::{
    Attribute, Expr, ExprLit, ForeignItem, GenericArgument, Item, Lit, Meta, PathArguments, ReturnType,
};

#[derive(Default)]
pub struct Output {
    aliases: HashMap<String, Option<Type>>,
    /// By the record's name and the field's.
    fields: HashMap<(String, String), Option<Type>>,
    enumerators: HashMap<String, Option<i128>>,
    /// By symbol, as are the variables.
    functions: HashMap<String, Option<Signature>>,
    variables: HashMap<String, Option<Type>>,
}

impl Output {
    pub fn read(source: &str) -> Result<Self> {
        let file = syn::parse_file(source).map_err(|cause| error!("bindgen wrote invalid Rust: {cause}"))?;
        let mut output = Self::default();
        file.items.iter().for_each(|item| output.add(item));
        Ok(output)
    }

    pub fn alias(&self, name: &str) -> Option<Type> {
        self.aliases.get(name)?.clone()
    }

    pub fn field(&self, record: &str, name: &str) -> Option<Type> {
        self.fields.get(&(record.into(), name.into()))?.clone()
    }

    pub fn enumerator(&self, name: &str) -> Option<i128> {
        *self.enumerators.get(name)?
    }

    pub fn function(&self, symbol: &str) -> Option<Signature> {
        self.functions.get(symbol)?.clone()
    }

    pub fn variable(&self, symbol: &str) -> Option<Type> {
        self.variables.get(symbol)?.clone()
    }

    fn add(&mut self, item: &Item) {
        match item {
            Item::Struct(record) => self.add_fields(&record.ident, record.fields.iter()),
            Item::Union(record) => self.add_fields(&record.ident, record.fields.named.iter()),
            Item::Type(alias) => drop(self.aliases.insert(alias.ident.to_string(), of_type(&alias.ty))),
            // `pub use self::cudaError_enum as CUresult;`
            Item::Use(syn::ItemUse { tree: syn::UseTree::Path(path), .. }) => {
                if let syn::UseTree::Rename(alias) = &*path.tree {
                    self.aliases.insert(alias.rename.to_string(), Some(Type::Named(alias.ident.to_string())));
                }
            }
            // `pub const CUDA_SUCCESS: cudaError_enum = cudaError_enum(0);`
            Item::Const(constant) => {
                if let Expr::Call(call) = &*constant.expr {
                    self.enumerators.insert(constant.ident.to_string(), call.args.first().and_then(integer));
                }
            }
            Item::ForeignMod(block) => {
                block.items.iter().for_each(|foreign| self.add_foreign(foreign, &block.abi))
            }
            _ => {}
        }
    }

    fn add_fields<'a>(&mut self, record: &syn::Ident, fields: impl Iterator<Item = &'a syn::Field>) {
        let named = fields.filter_map(|field| Some((field.ident.as_ref()?, &field.ty)));
        self.fields
            .extend(named.map(|(name, syntax)| ((record.to_string(), name.to_string()), of_type(syntax))));
    }

    fn add_foreign(&mut self, foreign: &ForeignItem, abi: &syn::Abi) {
        match foreign {
            ForeignItem::Fn(syn::ForeignItemFn { attrs, sig, .. }) => {
                let parameters = sig.inputs.iter().map(|input| match input {
                    syn::FnArg::Typed(syn::PatType { pat, ty, .. }) => match &**pat {
                        syn::Pat::Ident(name) => Some((name.ident.to_string(), of_type(ty)?)),
                        _ => None,
                    },
                    syn::FnArg::Receiver(_) => None,
                });
                let found = signature(abi, parameters.collect(), sig.variadic.is_some(), &sig.output);
                self.functions.insert(symbol(attrs, &sig.ident), found);
            }
            ForeignItem::Static(variable) => {
                self.variables.insert(symbol(&variable.attrs, &variable.ident), of_type(&variable.ty));
            }
            _ => {}
        }
    }
}

fn symbol(attributes: &[Attribute], name: &syn::Ident) -> String {
    let link_name = attributes.iter().find_map(|attribute| match &attribute.meta {
        Meta::NameValue(syn::MetaNameValue {
            path,
            value: Expr::Lit(ExprLit { lit: Lit::Str(symbol), .. }),
            ..
        }) if path.is_ident("link_name") => Some(symbol.value()),
        _ => None,
    });
    link_name.map_or(name.to_string(), |symbol| symbol.trim_start_matches('\u{1}').into())
}

fn integer(expression: &Expr) -> Option<i128> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => {
            integer(expr).map(|number| -number)
        }
        _ => None,
    }
}

fn signature(
    abi: &syn::Abi,
    parameters: Option<Vec<(String, Type)>>,
    is_variadic: bool,
    output: &ReturnType,
) -> Option<Signature> {
    let result = match output {
        ReturnType::Default => Type::Nothing,
        ReturnType::Type(_, result) => of_type(result)?,
    };
    Some(Signature { abi: abi.name.as_ref()?.value(), parameters: parameters?, is_variadic, result })
}

fn of_type(syntax: &syn::Type) -> Option<Type> {
    match syntax {
        syn::Type::Never(_) => Some(Type::Never),
        syn::Type::Ptr(pointer) => Some(Type::pointer(
            matches!(pointer.mutability, syn::PointerMutability::Const(_)),
            of_type(&pointer.elem)?,
        )),
        syn::Type::Array(array) => {
            Some(Type::array(of_type(&array.elem)?, integer(&array.len)?.try_into().ok()?))
        }
        syn::Type::Path(path) => of_path(&path.path),
        _ => None,
    }
}

fn of_path(path: &syn::Path) -> Option<Type> {
    let last = path.segments.last()?;
    let name = last.ident.to_string();
    let argument = match &last.arguments {
        // A header may have a type of its own with a name such as `c_int`.
        PathArguments::None if path.segments.len() == 1 => {
            let built_in = Primitive::named(&name).filter(|primitive| !primitive.is_of_c());
            return Some(built_in.map_or(Type::Named(name), Type::Primitive));
        }
        PathArguments::None if name == "c_void" => return Some(Type::Void),
        PathArguments::None => return Primitive::named(&name).map(Type::Primitive),
        PathArguments::AngleBracketed(list) if list.args.len() == 1 => &list.args[0],
        _ => return None,
    };
    match (name.as_str(), argument) {
        ("Option", GenericArgument::Type(syn::Type::FnPtr(function))) => {
            let parameters = function
                .inputs
                .iter()
                .map(|input| Some((input.name.as_ref()?.0.to_string(), of_type(&input.ty)?)));
            let found = signature(
                function.abi.as_ref()?,
                parameters.collect(),
                function.variadic.is_some(),
                &function.output,
            )?;
            Some(Type::Callback(Box::new(found)))
        }
        ("__IncompleteArrayField", GenericArgument::Type(inner)) => {
            Some(Type::Flexible(Box::new(of_type(inner)?)))
        }
        _ => None,
    }
}
