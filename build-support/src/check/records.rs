//! The questions about a struct or union: its fields, its bit fields, and the records nested in it.

use super::declarations::{Construct, Declaration, Field};
use super::questions::{Table, c_names};

/// A record as C++ spells it.
#[derive(Clone)]
struct Place<'a> {
    /// The outermost record's name.
    root: &'a str,
    /// C++ for this one's type, in which `$` is the outermost.
    spelling: String,
    /// As in `Outer.inner`.
    label: String,
    rust: &'a str,
    cfg: String,
}

impl<'b> Table<'_, 'b> {
    /// Whether only a field gives C++ a way to name this type, as with bindgen's `Outer__bindgen_ty_1`.
    pub fn is_nested(&self, name: &str) -> bool {
        let is_in_a_record = |(outer, _)| self.by_name[outer].mentions.iter().any(|used| used == name);
        let is_record =
            matches!(self.by_name.get(name), Some(Declaration { kind: Construct::Record { .. }, .. }));
        let has_no_path = self.cpp_name(name).is_none();
        name.contains("__bindgen_ty_")
            || (is_record && has_no_path && self.outer_of(name).is_some_and(is_in_a_record))
    }

    pub fn add_record(&mut self, record: &'b Declaration) {
        let name = record.name.as_str();
        if !self.is_nested(name) {
            let question = self.ask_of_item(name, "CUDA_HIP_TYPE(@, $)");
            let place = Place {
                root: self.cpp_name(name).unwrap_or(name),
                spelling: "$".into(),
                label: name.into(),
                rust: name,
                cfg: record.cfg.clone(),
            };
            self.add_at(record, &place, question);
        }
    }

    fn add_at(&mut self, record: &'b Declaration, place: &Place, question: usize) {
        match &record.kind {
            Construct::Record { fields, is_union } => {
                self.type_row(record, &place.label, question, "Record");
                self.add_members(record, place, "");
                if !self.questions.is_generated
                    && !is_union
                    && !fields.iter().any(|field| is_bindgens(&field.name))
                {
                    let question = self.ask(place.root, vec![count_members(&place.spelling, fields)]);
                    self.row(
                        &place.label,
                        &place.cfg,
                        question,
                        &format!("of::<{}>()", place.rust),
                        "Members",
                    );
                }
            }
            Construct::Newtype { inner, is_signed } => {
                let fact = format!("Newtype {{ inner: __check::of::<{inner}>(), is_signed: {is_signed:?} }}");
                self.type_row(record, &place.label, question, &fact);
            }
            _ => self.type_row(record, &place.label, question, "Opaque"),
        }
    }

    /// `path` leads in Rust from the place to `record`, which is an anonymous member of it unless that is empty.
    fn add_members(&mut self, record: &'b Declaration, place: &Place, path: &str) {
        let Construct::Record { fields, .. } = &record.kind else { return };
        // Beside `match`, which then has another name in Rust, `match_` is itself.
        let is_displaced = |name: &&str| fields.iter().any(|field| field.cpp_name.as_deref() == Some(name));
        for Field { name, cpp_name, cfg, of_type, is_unaligned } in fields {
            let place = &Place { cfg: format!("{}{cfg}", place.cfg), ..place.clone() };
            let mut used = of_type.split(|c: char| !c.is_alphanumeric() && c != '_');
            let nested =
                used.find(|word| self.is_nested(word)).and_then(|word| self.by_name.get(word).copied());
            match nested {
                Some(nested) if name.starts_with("__bindgen_anon_") => self.add_members(
                    nested,
                    place,
                    &format!("{path}{name}.{}", if *is_unaligned { "0." } else { "" }),
                ),
                _ if is_bindgens(name) => {}
                _ => {
                    let mut names = cpp_name
                        .as_deref()
                        .filter(|_| self.questions.is_generated)
                        .map_or(c_names(name), |own| vec![own]);
                    if cpp_name.is_none() {
                        names.retain(|name| !is_displaced(name));
                    }
                    self.add_field(place, &names, "", &format!("{path}{name}"), of_type);
                    if let Some(nested) = nested.filter(|nested| nested.name != record.name) {
                        let name = names[0];
                        let spelling = format!(
                            "cuda_hip_check::Nested<decltype(std::remove_cv_t<{}>::{name})>",
                            place.spelling
                        );
                        let question = self.ask(place.root, vec![format!("CUDA_HIP_TYPE(@, {spelling})")]);
                        let label = format!("{}.{name}", place.label);
                        self.add_at(
                            nested,
                            &Place { spelling, label, rust: &nested.name, ..place.clone() },
                            question,
                        );
                    }
                }
            }
        }
        for declaration @ Declaration { name, kind, .. } in &self.module.declarations {
            match kind {
                Construct::Accessor { record: owner, path: member, of_type }
                    if *owner == record.name && path.is_empty() =>
                {
                    self.add_field(place, &c_names(name), "()", member, of_type)
                }
                Construct::BitField { record: owner, .. } if *owner == record.name => {
                    self.add_bits(place, declaration, path)
                }
                _ => {}
            }
        }
    }

    fn add_field(&mut self, place: &Place, names: &[&str], suffix: &str, path: &str, of_type: &str) {
        let forms = names.iter().map(|name| format!("CUDA_HIP_FIELD(@, {name}, {})", place.spelling));
        let question = self.ask(place.root, forms.collect());
        let fact = format!("Field {{ offset: ::core::mem::offset_of!({}, {path}) }}", place.rust);
        let label = format!("{}.{}{suffix}", place.label, names[0]);
        self.row(&label, &place.cfg, question, &format!("of::<{of_type}>()"), &fact);
    }

    fn add_bits(&mut self, place: &Place, field: &Declaration, path: &str) {
        let Declaration { name, cpp_name, kind: Construct::BitField { record, of_type, raw_setter }, .. } =
            field
        else {
            return;
        };
        let Place { root, spelling, label, rust, cfg } = place;
        let member = cpp_name.as_deref().unwrap_or(c_names(name)[0]);
        let (label, declared) =
            (format!("{label}.{member}"), format!("decltype(std::remove_cv_t<{spelling}>::{member})"));
        let question = self.ask(root, vec![format!("CUDA_HIP_TYPE(@, {declared})")]);
        self.row(&label, cfg, question, &format!("of::<{of_type}>()"), "Alias");
        // The first is standard C++17, but cannot choose a member of a union.
        let forms = [
            format!(
                "constexpr auto @_value = [] {{ {spelling} v_{{}}; v_.{member} = ({declared})~0ull; return v_; }}();"
            ),
            format!("constexpr {spelling} @_value = {{.{member} = ({declared})~0ull}};"),
        ];
        let question = self.ask(root, forms.map(|form| form + " CUDA_HIP_VALUE(@, @_value)").into());
        let holder = format!("(*record.cast::<{rust}>()).{path}");
        let call = match raw_setter {
            Some(set) => {
                format!("{record}::{set}(&raw mut {}, __check::all_ones())", holder.trim_end_matches('.'))
            }
            None => format!("{holder}set_{name}(__check::all_ones())"),
        };
        let fact = format!("Bits(|record| unsafe {{ {call} }})");
        self.row(&label, cfg, question, &format!("of::<{rust}>()"), &fact);
    }
}

/// The storage of bit fields, padding and anonymous members, none of which has a name in C.
fn is_bindgens(field: &str) -> bool {
    field.starts_with("_bitfield_")
        || field.starts_with("__bindgen_")
        || ["_address", "_bindgen_align"].contains(&field)
}

/// C++ for the number of a record's members, if that is at most one more than Rust has.
///
/// An aggregate takes one `{}` for each. Any other class compiles only if it has as many as Rust names.
fn count_members(record: &str, fields: &[Field]) -> String {
    let surely =
        fields.iter().filter(|field| field.cfg.is_empty() && !field.name.starts_with('_')).count().max(1);
    let (mut tests, mut sum) = (String::new(), surely.to_string());
    for count in surely + 1..=fields.len() + 1 {
        let values = vec!["{}"; count].join(",");
        tests += &format!(
            "template <class T_> static constexpr auto takes{count}(int) -> decltype(void(T_{{{values}}}), 1) {{ return 1; }} "
        );
        tests += &format!("template <class> static constexpr int takes{count}(...) {{ return 0; }} ");
        sum += &format!(" + takes{count}<T_>(0)");
    }
    let names = (0..surely).map(|index| format!("m{index}_")).collect::<Vec<_>>().join(", ");
    format!(
        "struct @_counter {{ {tests}template <class T_> static constexpr int count_(T_ *v_) {{ \
         if constexpr (std::is_aggregate_v<T_>) return {sum}; else {{ if (v_) {{ auto &[{names}] = *v_; }} return {surely}; }} }} }}; \
         CUDA_HIP_NUMBER(@, @_counter::count_(({record} *)nullptr))"
    )
}
