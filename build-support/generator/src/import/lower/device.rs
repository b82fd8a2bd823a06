//! Kernels, and variables in device memory.

use super::declarations::is_inline;
use super::lowering::{Lowered, Lowering};
use crate::import::clang::Cursor;
use crate::import::spelling;
use crate::model::{Definition, DeviceName, Function, Kernel, Linkage, Omission, Signature, Type};
use crate::parameters::Parameter;
use cuda_hip_toolkit::HipPlatform;

/// NVIDIA places a parameter that is aligned to more by its address in the constant bank, which differs between GPUs.
const LARGEST_PORTABLE_ALIGNMENT: usize = 16;

impl<'a> Lowering<'a> {
    /// A kernel that a header declares, and that is reached by its symbol on the host.
    pub fn declared_kernel(&mut self, kernel: Cursor<'a>, last: Cursor<'a>) -> Lowered<Definition> {
        if is_inline(last) {
            return Err(Omission::INLINE.into());
        }
        if last.symbol() != kernel.name() && self.context.target.is_windows() {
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
        if self.context.platform != Some(HipPlatform::Amd)
            && places.iter().any(|(_, alignment)| *alignment > LARGEST_PORTABLE_ALIGNMENT)
        {
            layout.iter_mut().for_each(|parameter| parameter.offset = None);
        }
        let is_overloaded = self.survey.overloaded.contains(&kernel.name());
        let address =
            if is_overloaded { spelling::address_of_overload(kernel) } else { spelling::address_of(kernel) };
        let name = DeviceName { symbol: last.symbol(), address, getter: None, source: None };
        Ok(Definition::Function(Function {
            signature: Signature { abi: "C".into(), parameters, is_variadic: false, result: Type::Nothing },
            linkage: Linkage::Kernel(Kernel {
                name,
                parameters: layout,
                is_shared_instance: kernel.pattern().is_some() && kernel.is_external(),
            }),
            is_deprecated: last.is_deprecated(),
        }))
    }

    pub fn device_variable(&mut self, variable: Cursor<'a>) -> Lowered<Definition> {
        // The compiler puts such a value in the code, so setting the variable would do nothing.
        if let Ok(constant) = self.constant(variable) {
            return Ok(constant);
        }
        let of_type = self.value(variable.of_type(), variable)?;
        let size = variable.of_type().size().ok_or("it has no size")?;
        let address = spelling::address_of(variable);
        Ok(Definition::DeviceVariable {
            of_type,
            size,
            name: DeviceName { symbol: variable.symbol(), address, getter: None, source: None },
        })
    }
}
