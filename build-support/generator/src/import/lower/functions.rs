//! Functions, callbacks and variables.

#![allow(non_upper_case_globals)]

use super::declarations::{element_of, is_inline, main_declaration};
use super::lowering::{Lowered, Lowering, lacks};
use crate::import::clang::{self, Cursor};
use crate::import::paths::CppPath;
use crate::input::{Inline, WRAPPER_MARK};
use crate::model::identifiers::Scope;
use crate::model::{Definition, Function, Linkage, Omission, Role, Signature, Type};
use crate::patterns::matches;
use clang_sys::*;

impl<'a> Lowering<'a> {
    /// Its first declaration names the parameters, and its `last` has the attributes of them all.
    pub fn function(&mut self, function: Cursor<'a>, last: Cursor<'a>) -> Lowered<Definition> {
        let linkage = match (is_inline(last), &self.context.rules.inline) {
            (false, _) => Linkage::Symbol(last.symbol()),
            // bindgen writes the text.
            (true, Inline::Wrapped(_)) => Linkage::Wrapper(String::new()),
            (true, Inline::Constructors) => {
                Linkage::Constructor(self.constructed_fields(function).ok_or(Omission::INLINE)?)
            }
            (true, Inline::Requested { patterns, .. }) => Linkage::Wrapper(wrapper(function, patterns)?),
            (true, Inline::LeftOut) => return Err(Omission::INLINE.into()),
        };
        let signature = self.signature(function.of_type().as_function(), &function.parameters())?;
        Ok(Definition::Function(Function { signature, linkage, is_deprecated: last.is_deprecated() }))
    }

    /// The fields of `T`, if the function is a vendor's `make_T`, which takes one value for each.
    fn constructed_fields(&mut self, function: Cursor<'a>) -> Option<Vec<String>> {
        let record = main_declaration(function.of_type().result().canonical().declaration());
        if !function.name().starts_with("make_") || !record.is_record() {
            return None;
        }
        let Definition::Record(record) = &*self.definition(record).ok()? else { return None };
        let are_plain = record.fields.iter().all(|field| matches!(field.role, Role::Member { .. }));
        (are_plain && record.fields.len() == function.parameters().len())
            .then(|| record.fields.iter().map(|field| field.name.clone()).collect())
    }

    /// `declared` are the declarations of its parameters, where it has any.
    pub(super) fn signature(
        &mut self,
        function: clang::Type<'a>,
        declared: &[Cursor<'a>],
    ) -> Lowered<Signature> {
        let abi = match function.convention() {
            CXCallingConv_C => "C",
            CXCallingConv_X86_64Win64 => "win64",
            _ => return Err("Rust lacks its calling convention".into()),
        };
        for parameter in function.parameters() {
            self.refuse_unlike_passing(parameter, false)?;
        }
        let result = function.result();
        self.refuse_unlike_passing(result, true)?;
        let parameters = self.parameters(function, declared)?;
        let result = match result.canonical().kind() {
            // libclang shows this attribute only in the type's spelling.
            _ if function.canonical().name().ends_with(") __attribute__((noreturn))")
                && result.canonical().kind() == CXType_Void =>
            {
                Type::Never
            }
            CXType_Void => Type::Nothing,
            _ => self.value(result, result.declaration())?,
        };
        // In a C header, `f()` means that it takes nothing.
        let is_variadic = function.is_variadic() && function.kind() == CXType_FunctionProto;
        Ok(Signature { abi: abi.into(), parameters, is_variadic, result })
    }

    pub(super) fn parameters(
        &mut self,
        function: clang::Type<'a>,
        declared: &[Cursor<'a>],
    ) -> Lowered<Vec<(String, Type)>> {
        let types = function.parameters();
        // A declarator with several lists of parameters does not say which is this function's.
        let declared = if declared.len() == types.len() { declared } else { &[] };
        let (mut scope, mut unnamed) = (Scope::of(declared.iter().map(|parameter| parameter.name())), 0);
        let mut parameters = vec![];
        for (index, of_type) in types.into_iter().enumerate() {
            let declaration = declared.get(index);
            let name = match declaration.map(|parameter| parameter.name()).filter(|name| !name.is_empty()) {
                Some(name) => scope.claim(&name),
                None => {
                    unnamed += 1;
                    scope.invent(format!("arg{unnamed}"))
                }
            };
            let (of_type, declarator) = declaration
                .map_or((of_type, of_type.declaration()), |parameter| (parameter.of_type(), *parameter));
            parameters.push((name, self.parameter(of_type, declarator)?));
        }
        Ok(parameters)
    }

    fn parameter(&mut self, of_type: clang::Type<'a>, declarator: Cursor<'a>) -> Lowered<Type> {
        if !of_type.canonical().is_array() {
            return self.value(of_type, declarator);
        }
        if of_type.name().ends_with("va_list") || of_type.innermost().name().contains("__va_list_tag") {
            return lacks(of_type);
        }
        // An array is passed as a pointer to its first element, and `const` on the array is on that.
        Ok(match self.pointer_to(element_of(of_type), declarator)? {
            Type::Pointer { is_const, to } => {
                Type::Pointer { is_const: is_const || of_type.canonical().is_const(), to }
            }
            function => function,
        })
    }

    pub fn variable(&mut self, variable: Cursor<'a>) -> Lowered<Definition> {
        let of_type = variable.of_type();
        if let Ok(constant) = self.constant(variable) {
            return Ok(constant);
        }
        if variable.is_thread_local() {
            return Err("it is thread-local".into());
        }
        if !variable.is_external() {
            let is_constant =
                of_type.is_read_only() && variable.children().iter().any(|child| child.is_expression());
            let aggregate = is_constant
                .then(|| self.aggregate(of_type, variable, format!("::{}", CppPath::of(variable).qualified)));
            return aggregate
                .flatten()
                .ok_or("it has no symbol, and is no constant that Rust can have".into());
        }
        Ok(Definition::Variable {
            of_type: self.value(of_type, variable)?,
            is_const: of_type.is_read_only(),
            symbol: variable.symbol(),
        })
    }
}

/// C++ for a function with C's linkage that calls an inline one. The emitter puts the item's name before the mark.
fn wrapper(function: Cursor, patterns: &[String]) -> Lowered<String> {
    let (path, of_type) = (CppPath::of(function), function.of_type().canonical());
    if !patterns.iter().any(|pattern| matches(pattern, &path.label) || matches(pattern, &path.qualified)) {
        return Err(Omission::INLINE.into());
    }
    if of_type.is_variadic() || of_type.convention() != CXCallingConv_C {
        return Err("it is inline, and no wrapper can pass on its `...` or its calling convention".into());
    }
    // An alias template lets any type stand before a name, a pointer to a function too.
    let spell = |of_type: clang::Type| format!("cuda_hip_same<{}>", of_type.canonical().name());
    let each = of_type.parameters().into_iter().enumerate();
    let (parameters, arguments): (Vec<_>, Vec<_>) = each
        .map(|(at, of_type)| {
            (
                format!("{} cuda_hip_{at}", spell(of_type)),
                format!("static_cast<{}>(cuda_hip_{at})", spell(of_type)),
            )
        })
        .unzip();
    let (result, parameters, arguments) =
        (spell(of_type.result()), parameters.join(", "), arguments.join(", "));
    Ok(format!(
        "extern \"C\" {result} {WRAPPER_MARK}({parameters}) {{ return (::{})({arguments}); }}",
        path.qualified
    ))
}
