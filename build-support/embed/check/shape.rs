// The shape of a Rust type, read from its name, in which rustc has resolved every alias.

#[derive(Clone, PartialEq)]
pub enum Shape<'a> {
    /// `()` or `!`.
    Nothing,
    Void,
    Bool,
    Integer {
        size: usize,
        is_signed: bool,
    },
    Float {
        size: usize,
    },
    Pointer {
        is_const: bool,
        to: &'a str,
    },
    Array {
        of: &'a str,
        length: usize,
    },
    /// A pointer to a function.
    Function {
        abi: &'a str,
        parameters: Vec<&'a str>,
        is_variadic: bool,
        result: &'a str,
    },
    /// With its name, which lacks any wrapper such as `ManuallyDrop`.
    Named(&'a str),
    /// A slice, a tuple or anything else that C has no equivalent of.
    Other,
}

pub fn shape(name: &str) -> Shape<'_> {
    let size = |bits: &str| {
        if bits == "size" { Some(size_of::<usize>()) } else { Some(bits.parse::<usize>().ok()? / 8) }
    };
    match (name, name.get(..1).unwrap_or_default(), name.get(1..).and_then(size)) {
        ("()" | "!", ..) => Shape::Nothing,
        ("bool", ..) => Shape::Bool,
        ("core::ffi::c_void", ..) => Shape::Void,
        ("str" | "char" | "core::ffi::c_str::CStr", ..) => Shape::Other,
        _ if name.starts_with("core::sync::atomic::Atomic") => {
            atomic(last_segment(name.split('<').next().unwrap_or(name)), name)
        }
        (_, sign @ ("i" | "u"), Some(size)) => Shape::Integer { size, is_signed: sign == "i" },
        (_, "f", Some(size)) => Shape::Float { size },
        (_, "*" | "&", _) => pointer(name),
        (_, "[", _) => array(name).unwrap_or(Shape::Other),
        _ => function(name).or_else(|| wrapper(name)).unwrap_or(
            if name.starts_with('(') || name.starts_with("dyn ") { Shape::Other } else { Shape::Named(name) },
        ),
    }
}

fn pointer(name: &str) -> Shape<'_> {
    let mut rest = &name[1..];
    if rest.starts_with('\'') {
        rest = rest.split_once(' ').unwrap_or_default().1;
    }
    let to = rest.strip_prefix("mut ").or(rest.strip_prefix("const ")).unwrap_or(rest);
    // A pointer to a slice or a string has a length beside the address.
    if shape(to) == Shape::Other {
        Shape::Other
    } else {
        // C++ may write through a shared reference to a cell or an atomic.
        let is_writable = name.starts_with('&')
            && ["core::cell::", "core::sync::atomic::"].iter().any(|start| to.starts_with(start));
        Shape::Pointer { is_const: !rest.starts_with("mut ") && !is_writable, to }
    }
}

fn array(name: &str) -> Option<Shape<'_>> {
    let (of, length) = name.strip_prefix('[')?.strip_suffix(']')?.rsplit_once("; ")?;
    Some(Shape::Array { of, length: length.parse().ok()? })
}

/// An atomic has the bytes of what it holds. Rust names it `AtomicU32` or `Atomic<u32>`, by its release.
fn atomic<'a>(kind: &str, name: &'a str) -> Shape<'a> {
    let inner = name.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>'));
    match (kind, inner) {
        ("AtomicPtr", Some(to)) => Shape::Pointer { is_const: false, to },
        (_, Some(inner)) => shape(inner),
        _ => match shape(&kind["Atomic".len()..].to_lowercase()) {
            Shape::Integer { size, is_signed } => Shape::Integer { size, is_signed },
            Shape::Bool => Shape::Bool,
            _ => Shape::Other,
        },
    }
}

/// The generic types whose layout is documented to be that of something simpler.
fn wrapper(name: &str) -> Option<Shape<'_>> {
    let (path, inner) = name.strip_suffix('>')?.split_once('<')?;
    let is_standard = path.starts_with("core::") || path.starts_with("alloc::");
    Some(match last_segment(path) {
        "__IncompleteArrayField" => Shape::Array { of: inner, length: 0 },
        _ if !is_standard => return None,
        "NonNull" | "Box" if shape(inner) != Shape::Other => Shape::Pointer { is_const: false, to: inner },
        "MaybeUninit" | "ManuallyDrop" | "UnsafeCell" | "Cell" | "NonZero" | "Wrapping" | "Saturating"
        | "Pin" => shape(inner),
        "Option" => {
            let is_never_null = ["&", "core::ptr::", "core::num::nonzero::", "core::pin::", "alloc::boxed::"]
                .iter()
                .any(|start| inner.starts_with(start));
            if is_never_null { shape(inner) } else { function(inner).unwrap_or(Shape::Other) }
        }
        _ => Shape::Other,
    })
}

/// Whether the value itself is a `MaybeUninit`, under any other wrappers, and not what it points to.
pub fn is_maybe_uninit(name: &str) -> bool {
    let wrappers = name.split_inclusive('<').take_while(|part| part.starts_with("core::"));
    wrappers.take_while(|part| !part.ends_with("NonNull<")).any(|part| part.ends_with("::MaybeUninit<"))
}

fn function(name: &str) -> Option<Shape<'_>> {
    let name = if name.starts_with("for<") { name.split_once("> ")?.1 } else { name };
    let name = name.trim_start_matches("unsafe ");
    let (abi, rest) = match name.strip_prefix("extern \"") {
        Some(rest) => rest.split_once("\" ")?,
        None => ("Rust", name),
    };
    let rest = rest.strip_prefix("fn(")?;
    let (mut parameters, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in rest.char_indices() {
        match character {
            '(' | '[' | '<' => depth += 1,
            ',' | ')' if depth == 0 => {
                parameters.push(rest[start..at].trim());
                start = at + 1;
                if character == ')' {
                    break;
                }
            }
            '>' if rest[..at].ends_with('-') => {}
            ')' | ']' | '>' => depth -= 1,
            _ => {}
        }
    }
    let is_variadic = parameters.last() == Some(&"...");
    parameters.retain(|parameter| !["", "..."].contains(parameter));
    let own = if cfg!(windows) { "win64" } else { "sysv64" };
    let abi = abi.trim_end_matches("-unwind");
    let abi = if ["system", "cdecl", own].contains(&abi) { "C" } else { abi };
    Some(Shape::Function {
        abi,
        parameters,
        is_variadic,
        result: rest[start..].strip_prefix(" -> ").unwrap_or("()"),
    })
}

pub fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

/// The name without the modules of any path in it.
pub fn short(name: &str) -> String {
    let mut parts: Vec<_> = name.split("::").collect();
    let last = parts.pop().unwrap_or_default();
    let heads = parts.iter().map(|part| part.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_'));
    heads.chain([last]).collect()
}
