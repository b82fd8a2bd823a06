//! The questions about a struct or union: its fields, its bit fields, and the records nested in it.

use super::table::{Table, c_names};
use crate::check::cpp::question::Subject;
use crate::check::rust::declarations::{Construct, Declaration, Field};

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
    /// The question about this record, by which its fields name it.
    question: usize,
    /// The last `ManuallyDrop` on the way from `rust`, through which no path leads: Rust for its offset, and the type in it.
    inside: Option<(String, &'a str)>,
    may_be_mistyped: bool,
}

impl Place<'_> {
    /// Rust for the offset of a member.
    fn offset_of(&self, path: &str) -> String {
        match &self.inside {
            Some((start, holder)) => format!("{start} + __offset!({holder}, {path})"),
            None => format!("__offset!({}, {path})", self.rust),
        }
    }
}

impl<'b> Table<'_, 'b> {
    /// Whether only a field gives C++ a way to name this type, as with bindgen's `Outer__bindgen_ty_1`.
    pub fn is_nested(&self, name: &str) -> bool {
        let is_in_a_record =
            |(outer, _)| self.named(outer).iter().flat_map(|found| &found.mentions).any(|used| used == name);
        let has_no_path = self.cpp_name(name).is_none();
        name.contains("__bindgen_ty_")
            || (self.is_record(name) && has_no_path && self.outer_of(name).is_some_and(is_in_a_record))
    }

    pub fn add_record(&mut self, record: &'b Declaration) {
        let name = record.name.as_str();
        let (root, spelling, question) = if name.starts_with("_bindgen_ty_") {
            // C++ can name this type only by a constant or a variable that has it.
            let is_value = |found: &&Declaration| {
                matches!(found.kind, Construct::Aggregate | Construct::Variable { .. })
            };
            let mut values = self.module.declarations.iter().filter(is_value);
            let Some(value) = values.find(|value| value.mentions.iter().any(|used| used == name)) else {
                return;
            };
            let spelling = "cuda_hip_check::Nested<std::remove_cv_t<decltype($)>>";
            (
                value.name.as_str(),
                spelling,
                self.ask(&value.name, vec![format!("CUDA_HIP_TYPE(@, {spelling})")]),
            )
        } else if self.is_nested(name) {
            return;
        } else {
            (self.cpp_name(name).unwrap_or(name), "$", self.ask_of_item(name, "CUDA_HIP_TYPE(@, $)"))
        };
        let (label, cfg) = (name.into(), record.cfg.clone());
        let (spelling, may_be_mistyped) = (spelling.into(), record.may_be_mistyped);
        self.add_at(
            record,
            &Place { root, spelling, label, rust: name, cfg, question, inside: None, may_be_mistyped },
        );
    }

    fn add_at(&mut self, record: &'b Declaration, place: &Place) {
        let Place { label, cfg, question, .. } = place;
        let (function, arguments) = match &record.kind {
            Construct::Record { fields, is_union } => {
                let is_counted = record.may_be_mistyped
                    && !is_union
                    && !fields.iter().any(|field| is_bindgens(&field.name));
                let count =
                    is_counted.then(|| self.ask(place.root, vec![count_members(&place.spelling, fields)]));
                ("record", format!("{question}, {}", count.unwrap_or(0)))
            }
            Construct::Newtype { inner } => {
                ("typed", format!("{question}, __check::newtype::<{}, {inner}>()", record.name))
            }
            Construct::Enum(_) => ("typed", format!("{question}, __check::Fact::Enum")),
            _ => ("typed", format!("{question}, __check::Fact::Opaque")),
        };
        self.type_call(&record.name, label, cfg, function, &arguments);
        self.add_members(record, place, "");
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
                used.find(|word| self.is_nested(word)).map_or(vec![], |word| self.named(word).to_vec());
            let nested = nested
                .into_iter()
                .filter(|nested| nested.name != record.name && !matches!(nested.kind, Construct::Alias));
            let within =
                |nested: &Declaration| Place { cfg: format!("{}{}", place.cfg, nested.cfg), ..place.clone() };
            let path = format!("{path}{name}");
            if name.starts_with("__bindgen_anon_") && of_type.contains("ManuallyDrop <") {
                for nested in nested {
                    let inside = Some((place.offset_of(&path), nested.name.as_str()));
                    self.add_members(nested, &Place { inside, ..within(nested) }, "");
                }
            } else if name.starts_with("__bindgen_anon_") {
                let path = format!("{path}.{}", if *is_unaligned { "0." } else { "" });
                nested.for_each(|nested| self.add_members(nested, &within(nested), &path));
            } else if is_bindgens(name) {
                // The storage of bit fields holds C++'s own integers, and the rest is only filler.
                let (offset, is_filler) = (place.offset_of(&path), !name.starts_with("_bitfield_"));
                let fact = format!(
                    "Unnamed {{ record: {}, offset: {offset}, is_filler: {is_filler} }}",
                    place.question
                );
                self.row("", &place.cfg, 0, &format!("of::<{of_type}>()"), &fact);
            } else {
                let mut names = cpp_name.as_deref().map_or(c_names(name), |own| vec![own]);
                if cpp_name.is_none() {
                    names.retain(|name| !is_displaced(name));
                }
                self.add_field(place, &names, "", &path, of_type);
                for nested in nested {
                    let spelling = format!(
                        "cuda_hip_check::Nested<decltype(std::remove_cv_t<{}>::{})>",
                        place.spelling, names[0]
                    );
                    let question = self.ask(place.root, vec![format!("CUDA_HIP_TYPE(@, {spelling})")]);
                    let label = format!("{}.{}", place.label, names[0]);
                    self.add_at(
                        nested,
                        &Place {
                            spelling,
                            label,
                            rust: &nested.name,
                            question,
                            inside: None,
                            ..within(nested)
                        },
                    );
                }
            }
        }
        for declaration in self.methods.get(record.name.as_str()).cloned().unwrap_or_default() {
            let place = &Place { cfg: format!("{}{}", place.cfg, declaration.cfg), ..place.clone() };
            match &declaration.kind {
                Construct::Accessor { path: member, of_type, .. } if path.is_empty() => {
                    self.add_field(place, &c_names(&declaration.name), "()", member, of_type)
                }
                _ => self.add_bits(place, declaration, path),
            }
        }
    }

    fn add_field(&mut self, place: &Place, names: &[&str], suffix: &str, path: &str, of_type: &str) {
        let forms = names.iter().map(|name| format!("CUDA_HIP_FIELD(@, {name}, {})", place.spelling));
        let mut forms = Vec::from_iter(forms);
        if place.may_be_mistyped {
            forms.push(format!("CUDA_HIP_PRIVATE_FIELD(@, {}, {})", names[0], place.spelling));
            let bases = base_names(names[0], of_type).into_iter();
            forms.extend(bases.map(|base| format!("CUDA_HIP_BASE(@, {base}, {})", place.spelling)));
        }
        let question = self.ask(place.root, forms);
        self.questions.list[question].subject = Subject::Field(names[0].into());
        let label = format!("{}.{}{suffix}", place.label, names[0]);
        let arguments = format!("{question}, {}, {}", place.question, place.offset_of(path));
        self.call(&label, &place.cfg, &format!("field::<{of_type}>"), &arguments);
    }

    fn add_bits(&mut self, place: &Place, field: &Declaration, path: &str) {
        let Declaration {
            name,
            cpp_name,
            kind: Construct::BitField { record, of_type, getter, raw_setter },
            ..
        } = field
        else {
            return;
        };
        let Place { root, spelling, label, rust, cfg, .. } = place;
        let member = cpp_name.as_deref().unwrap_or(c_names(name)[0]);
        let (label, declared) =
            (format!("{label}.{member}"), format!("decltype(std::remove_cv_t<{spelling}>::{member})"));
        let about_type = self.ask(root, vec![format!("CUDA_HIP_TYPE(@, {declared})")]);
        self.row(&label, cfg, about_type, &format!("of::<{of_type}>()"), "Alias");
        let mut ask_with = |bits: &str| {
            // The first is standard C++17, but cannot choose a member of a union.
            let forms = [
                format!(
                    "constexpr auto @_value = [] {{ {spelling} v_{{}}; v_.{member} = ({declared}){bits}; return v_; }}();"
                ),
                format!("constexpr {spelling} @_value = {{.{member} = ({declared}){bits}}};"),
            ];
            self.ask(root, forms.map(|form| form + " CUDA_HIP_VALUE(@, @_value)").into())
        };
        let (question, cleared) = (ask_with("~0ull"), ask_with("0"));
        let (start, nearest) = place.inside.clone().unwrap_or(("0".into(), rust));
        let holder = format!("(*record.add({start}).cast::<{nearest}>()).{path}");
        let pointer = format!("&raw mut {}", holder.trim_end_matches('.'));
        let set = match raw_setter {
            Some(set) => format!("{record}::{set}({pointer}, __check::filled::<{of_type}>(byte))"),
            None => format!("{holder}set_{name}(__check::filled::<{of_type}>(byte))"),
        };
        let is_negative = match (getter, raw_setter) {
            (Some(get), Some(_)) => {
                format!("Some(__check::has_top_bit::<{of_type}>({record}::{get}({pointer})))")
            }
            (Some(get), None) => format!("Some(__check::has_top_bit::<{of_type}>({holder}{get}()))"),
            (None, _) => "None".into(),
        };
        let fact = format!(
            "Bits {{ declared: {about_type}, cleared: {cleared}, of_value: __check::identity::<{of_type}>(), fill: |record, byte| unsafe {{ {set}; {is_negative} }} }}"
        );
        self.row(&label, cfg, question, &format!("of::<{rust}>()"), &fact);
    }
}

/// The storage of bit fields, padding and anonymous members, none of which has a name in C.
fn is_bindgens(field: &str) -> bool {
    field.starts_with("_bitfield_")
        || field.starts_with("__bindgen_")
        || ["_address", "_bindgen_align", "_bindgen_opaque_blob", "vtable_"].contains(&field)
}

/// What C++ may call the class that a field stands for, if it is one of bindgen's `_base`, `_base_1` and so on. bindgen joins a class
/// to its namespaces with `_`.
fn base_names<'a>(field: &str, of_type: &'a str) -> Vec<&'a str> {
    let is_base =
        field.strip_prefix("_base").is_some_and(|rest| rest.chars().all(|c| c == '_' || c.is_ascii_digit()));
    let name = of_type.split(" <").next().and_then(|path| path.rsplit(' ').next()).unwrap_or_default();
    let starts = [0].into_iter().chain(name.match_indices('_').map(|(at, _)| at + 1));
    starts.filter(|_| is_base).map(|start| &name[start..]).collect()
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
