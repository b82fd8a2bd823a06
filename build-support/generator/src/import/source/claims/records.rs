//! The claims about a struct or a union.

use super::equality;
use super::writer::{ClaimWriter, Spelled, assertion};
use crate::import::bases::members_of;
use crate::import::clang::Cursor;
use crate::import::spelling;
use crate::model::{BitField, Claim, ClaimKind, DefaultValue, Definition, Item, Record, Role, Type};

impl<'a> ClaimWriter<'a> {
    pub(super) fn record(&mut self, item: &'a Item, record: &'a Record, own: &Spelled) {
        self.measures(item, record, own);
        self.members(item, item, own, 0);
        let condition = match &record.default {
            DefaultValue::Zeros => {
                own.within(format!("__is_trivially_constructible({0}) || __is_trivial({0})", own.code))
            }
            DefaultValue::Given(value) => Spelled {
                code: equality::all_equal(&value.expression, value),
                needs_loose_claim: self.has_private_part(&item.name),
            }
            .known(),
            DefaultValue::Unknown => return,
        };
        self.add(item, Claim::DEFAULT, assertion(&condition), ClaimKind::Default, false);
    }

    pub(super) fn measures(&mut self, item: &Item, Record { size, alignment, .. }: &Record, own: &Spelled) {
        self.claim(item, "its size", &own.within(format!("sizeof({}) == {size}", own.code)));
        self.claim(item, "its alignment", &own.within(format!("alignof({}) == {alignment}", own.code)));
    }

    /// The members of `holder`, which is the record `item` itself or an anonymous one that lies in it at byte `start`.
    fn members(&mut self, item: &Item, holder: &'a Item, own: &Spelled, start: usize) {
        let Definition::Record(record) = &holder.definition else { return };
        let fields = self.cursor(&holder.name).map(|record| self.bases.fields(record)).unwrap_or_default();
        let private: Vec<_> =
            fields.iter().filter(|field| field.is_hidden()).map(|field| field.name()).collect();
        let member = |own: &Spelled, name: &str| Spelled {
            code: format!("(({} *)0)->{name}", own.code),
            needs_loose_claim: own.needs_loose_claim || private.iter().any(|hidden| hidden == name),
        };
        for field in &record.fields {
            let name = field.docs.name_in_cpp(&field.name);
            match &field.role {
                Role::Member { offset, .. } => {
                    // A sole base is at the start of its class, so the field has the same offset in both.
                    let base = self.base_with_hidden_field(holder, name).map(|base| own.within(base));
                    if let Some(base) = &base {
                        self.claim(
                            item,
                            "its base",
                            &own.within(format!("__is_base_of({}, {})", base.code, own.code)),
                        );
                    }
                    let own = base.as_ref().unwrap_or(own);
                    let place = member(own, name);
                    // No template matches an array of no elements, so its first element stands for it.
                    let index = if matches!(field.of_type, Type::Flexible(_)) { "[0]" } else { "" };
                    let fits =
                        self.fits(&place.within(format!("decltype({}{index})", place.code)), &field.of_type);
                    self.claim(item, &format!("the type of `{name}`"), &fits);
                    let at = format!("__builtin_offsetof({}, {name}) == {}", own.code, start + offset);
                    self.claim(item, &format!("the offset of `{name}`"), &place.within(at));
                }
                Role::Anonymous { offset } => {
                    let own = Spelled {
                        needs_loose_claim: own.needs_loose_claim || !private.is_empty(),
                        ..own.clone()
                    };
                    let inner = field.of_type.names().into_iter().map(|name| &self.model.items[name]);
                    inner.for_each(|inner| self.members(item, inner, &own, start + offset));
                }
                Role::Bits { offset, fields } => {
                    for bits in fields {
                        self.bit_field(
                            item,
                            own,
                            &member(own, bits.docs.name_in_cpp(&bits.name)),
                            bits,
                            start + offset,
                        );
                    }
                }
                Role::Filler | Role::Bytes => {}
            }
        }
    }

    /// C++ for the base that has the field `name`, if a derived class hides that, as with a method of the same name.
    fn base_with_hidden_field(&self, record: &Item, name: &str) -> Option<String> {
        let classes = std::iter::successors(self.cursor(&record.name), |class| self.bases.of(*class));
        let mut having = classes
            .filter(|class| members_of(*class).is_some_and(|all| all.iter().any(|it| it.name() == name)));
        let has_field = |class: &Cursor| class.of_type().fields().iter().any(|field| field.name() == name);
        having.next().filter(|first| !has_field(first))?;
        spelling::of_declared_type(having.find(has_field)?)
    }

    /// `storage` is the byte at which its run of bit fields starts.
    fn bit_field(&mut self, item: &Item, own: &Spelled, place: &Spelled, bits: &BitField, storage: usize) {
        let name = bits.docs.name_in_cpp(&bits.name);
        let fits = self.fits(&place.within(format!("decltype({})", place.code)), &bits.of_type);
        self.claim(item, &format!("the type of `{name}`"), &fits);
        let wide = if bits.width > 64 { "(unsigned __int128)1" } else { "1ull" };
        let top = format!("({}({wide} << {}))", if bits.is_signed { "0 - " } else { "" }, bits.width - 1);
        let code = format!("{name}, {top}, {}, {}, {}", own.code, 8 * storage + bits.start, bits.width);
        self.add(item, &format!("the bits of `{name}`"), code, ClaimKind::BitField, false);
    }

    /// Whether a type is private, or holds a private field at any depth.
    pub(super) fn has_private_part(&self, name: &str) -> bool {
        let is_private = |cursor| {
            super::writer::is_private(cursor)
                || self.bases.fields(cursor).iter().any(|field| field.is_hidden())
        };
        let mut held = self.model.items[name].definition.own().used_by_value().into_iter();
        self.cursor(name).is_some_and(is_private) || held.any(|part| self.has_private_part(part))
    }
}
