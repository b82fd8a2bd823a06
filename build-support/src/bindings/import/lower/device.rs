//! Kernels, and variables in device memory.

use super::super::clang::Cursor;
use super::super::spelling;
use super::bases::fields_of;
use super::functions::is_inline;
use super::{Lowered, Lowering};
use crate::HipPlatform;
use crate::bindings::model::{
    CppName, Definition, DeviceName, Function, Kernel, Linkage, Omission, Signature, Type,
};
use crate::bindings::parameters::Parameter;
use clang_sys::CXCursor_AlignedAttr;

/// NVIDIA places a parameter that is aligned to more by its address in the constant bank, which differs between GPUs.
const LARGEST_PORTABLE_ALIGNMENT: usize = 16;

fn address_of(declaration: Cursor) -> CppName {
    let name = spelling::of_value(declaration);
    CppName { code: format!("&{}", name.code), ..name }
}

impl<'a> Lowering<'a> {
    /// A kernel that a header declares, and that is reached by its symbol on the host.
    pub fn declared_kernel(&mut self, kernel: Cursor<'a>, last: Cursor<'a>) -> Lowered<Definition> {
        if is_inline(last) {
            return Err(Omission::INLINE.into());
        }
        if last.symbol() != kernel.name() && self.request.target.is_windows() {
            return Err(
                "on Windows its name in a module is not its symbol, so declare it `extern \"C\"`".into()
            );
        }
        self.kernel(kernel, last)
    }

    /// Its parameters are copied as bytes, so no calling convention concerns them.
    pub fn kernel(&mut self, kernel: Cursor<'a>, last: Cursor<'a>) -> Lowered<Definition> {
        let of_type = kernel.of_type().as_function();
        let parameters = self.parameters(of_type, &kernel.parameters())?;
        let (mut places, canonical) = (vec![], of_type.canonical());
        for parameter in canonical.parameters() {
            let traits = self.traits_of(parameter)?;
            if !traits.is_copy {
                return Err(format!("`{}` ends in an array of no fixed length", parameter.name()));
            }
            places.push((traits.size, traits.alignment));
        }
        let mut layout = Parameter::laid_out(&places);
        if self.request.foundation.platform != Some(HipPlatform::Amd)
            && places.iter().any(|(_, alignment)| *alignment > LARGEST_PORTABLE_ALIGNMENT)
        {
            layout.iter_mut().for_each(|parameter| parameter.offset = None);
        }
        let mut address = address_of(kernel);
        if self.survey.overloaded.contains(&kernel.name()) {
            let types: Vec<_> = canonical.parameters().into_iter().map(spelling::of_type).collect();
            address.code = format!("static_cast<void (*)({})>({})", types.join(", "), address.code);
        }
        let name = DeviceName { symbol: last.symbol(), address, getter: None };
        Ok(Definition::Function(Function {
            signature: Signature { abi: "C".into(), parameters, is_variadic: false, result: Type::Nothing },
            linkage: Linkage::Kernel(Kernel { name, parameters: layout }),
            is_deprecated: last.is_deprecated(),
        }))
    }

    /// Under `#pragma pack`, nvcc keeps a member's `alignas` in device code, and host compilers drop it. Compiled code
    /// does not show that of a struct behind a pointer.
    pub(super) fn refuse_unlike_on_device(&self, record: Cursor) -> Lowered<()> {
        if !self.request.reads_source() || self.request.foundation.platform == Some(HipPlatform::Amd) {
            return Ok(());
        }
        let has = |cursor: Cursor, kind| cursor.children().iter().any(|child| child.kind() == kind);
        // The pragma leaves an attribute that libclang does not list.
        let is_under_pragma =
            record.has_attributes() && !record.children().iter().any(|child| child.is_attribute());
        match is_under_pragma && fields_of(record).iter().any(|field| has(*field, CXCursor_AlignedAttr)) {
            true => {
                Err("under `#pragma pack`, nvcc aligns its members differently on the device and on the host"
                    .into())
            }
            false => Ok(()),
        }
    }

    pub fn device_variable(&mut self, variable: Cursor<'a>) -> Lowered<Definition> {
        // The compiler puts such a value in the code, so setting the variable would do nothing.
        if let Ok(constant) = self.constant(variable) {
            return Ok(constant);
        }
        let of_type = self.value(variable.of_type(), variable)?;
        let size = variable.of_type().size().ok_or("it has no size")?;
        let address = address_of(variable);
        Ok(Definition::DeviceVariable {
            of_type,
            size,
            name: DeviceName { symbol: variable.symbol(), address, getter: None },
        })
    }
}
