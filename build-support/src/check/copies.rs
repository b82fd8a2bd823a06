//! What the test declares again, because it cannot reach the original.

use super::declarations::Module;
use super::syntax::{has, is_private, text};
use syn::{Attribute, Item};

impl Module {
    /// The test stands outside the module, so it needs the module's imports and its own copy of what is private.
    pub fn copy_if_hidden(&mut self, item: &Item) {
        let record = match item {
            Item::Struct(syn::ItemStruct { ident, vis, .. })
            | Item::Union(syn::ItemUnion { ident, vis, .. }) => Some((ident.to_string(), !is_private(vis))),
            _ => None,
        };
        let mut item = item.clone();
        let has_private = |fields: &mut dyn Iterator<Item = &syn::Field>| {
            fields.filter(|field| is_private(&field.vis)).count() > 0
        };
        let (attributes, is_hidden, type_name) = match &mut item {
            Item::Use(import) => (&mut import.attrs, is_private(&import.vis), None),
            Item::Type(alias) => (&mut alias.attrs, is_private(&alias.vis), None),
            Item::Const(constant) if constant.ident != "_" => {
                (&mut constant.attrs, is_private(&constant.vis), None)
            }
            Item::Fn(function) if function.sig.constness.is_some() => {
                (&mut function.attrs, is_private(&function.vis), None)
            }
            Item::Enum(item) => {
                item.variants
                    .iter_mut()
                    .for_each(|variant| variant.attrs.retain(|attribute| attribute.path().is_ident("cfg")));
                (
                    &mut item.attrs,
                    is_private(&item.vis),
                    item.generics.params.is_empty().then_some(&item.ident),
                )
            }
            Item::Struct(record) => {
                let is_hidden = is_private(&record.vis) || has_private(&mut record.fields.iter());
                record
                    .fields
                    .iter_mut()
                    .for_each(|field| field.attrs.retain(|attribute| attribute.path().is_ident("cfg")));
                (&mut record.attrs, is_hidden, record.generics.params.is_empty().then_some(&record.ident))
            }
            Item::Union(record) => {
                let is_hidden = is_private(&record.vis) || has_private(&mut record.fields.named.iter());
                (&mut record.attrs, is_hidden, record.generics.params.is_empty().then_some(&record.ident))
            }
            _ => return,
        };
        if self.is_reachable && !is_hidden {
            return;
        }
        // A union's members must be `Copy`. Other derives could need what the copies lack.
        let copy = if type_name.is_some() && has(attributes, "derive", &|word| word == "Copy") {
            "#[derive(Clone, Copy)] "
        } else {
            ""
        };
        let shapes_it =
            |attribute: &Attribute| ["cfg", "repr"].iter().any(|name| attribute.path().is_ident(name));
        attributes.retain(|attribute| {
            shapes_it(attribute) || has(std::slice::from_ref(attribute), "cfg_attr", &|word| word == "repr")
        });
        self.copies += &format!("{copy}{}\n", text(&item));
        self.copied_records.extend(record);
    }
}
