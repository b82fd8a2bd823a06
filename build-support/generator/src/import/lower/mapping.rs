//! The types for which `map_type` names one of Rust's.

use super::declarations::main_declaration;
use super::lowering::{Lowered, Lowering};
use crate::import::clang::Cursor;
use crate::model::{Definition, Mapped};

impl<'a> Lowering<'a> {
    /// A typedef of a record or an enum maps that, under any of its names. A typedef of a number maps only itself.
    pub(super) fn note_mapped_types(&mut self) {
        for (&index, of_type) in &self.survey.mapped_types {
            let [written, target] =
                [of_type.as_written(), of_type.canonical()].map(|it| main_declaration(it.declaration()));
            let is_class = target.is_record() || target.is_enum();
            // The typedef's name is the same in every pass, even where it stands for another class in each.
            if is_class && written.is_typedef() && self.own_typedefs.get(&target) != Some(&written) {
                self.stand_ins.insert(target, written);
            }
            if is_class || written.is_typedef() {
                self.mapped.insert(self.item_declaration(written), index);
            }
        }
    }

    /// Whether it is a mapped type or another name of one. Upstream's type of that name is then not the user's.
    pub(super) fn leads_to_mapped(&self, declaration: Cursor<'a>) -> bool {
        !self.mapped.is_empty()
            && [declaration, declaration.of_type().canonical().declaration()]
                .iter()
                .any(|named| self.mapped.contains_key(&self.item_declaration(*named)))
    }

    pub(super) fn mapped_type(&self, declaration: Cursor<'a>) -> Lowered<Definition> {
        let (in_cpp, in_rust) = self.context.choices.mapped_types[self.mapped[&declaration]].clone();
        let of_type = declaration.of_type();
        let (size, alignment) = of_type.size().zip(of_type.alignment()).ok_or("it is only declared")?;
        Ok(Definition::Mapped(Mapped { in_cpp, in_rust, size, alignment }))
    }
}
