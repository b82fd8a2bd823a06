//! Evaluates the constant expressions that macros expand to, by C's rules.

use crate::sys::Kind;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

#[derive(Debug, PartialEq)]
pub enum Constant {
    Integer {
        value: i128,
        of_type: String,
        is_enum: bool,
    },
    Float(&'static str, f64),
    /// A string literal, with its quotes.
    Text(String),
}

/// Gives the Rust path and kind of a name that the bindings define.
type Find<'a> = &'a dyn Fn(&str) -> Option<(String, Kind)>;

/// `None` for anything that is not a constant.
pub fn evaluate(expansion: &str, find: Find) -> Option<Constant> {
    let bare = expansion.trim_start_matches('(').trim_end_matches(')');
    if bare.starts_with('"') {
        return syn::parse_str::<syn::LitStr>(bare).ok().map(|_| Constant::Text(bare.into()));
    }
    if bare.contains('.') {
        let of_type = if bare.ends_with(['f', 'F']) { "f32" } else { "f64" };
        return bare.trim_end_matches(['f', 'F']).parse().ok().map(|value| Constant::Float(of_type, value));
    }
    let Number { value, is_wide, is_unsigned, cast } = whole(expansion.parse().ok()?, find)?;
    // Most plain numbers are flags, and the functions take those as `unsigned`.
    let sign = if is_unsigned || value >= 0 { 'u' } else { 'i' };
    let (of_type, kind) = cast.unwrap_or((format!("{sign}{}", if is_wide { 64 } else { 32 }), Kind::Scalar));
    Some(Constant::Integer { value, of_type, is_enum: kind == Kind::Enum })
}

pub fn is_fixed_width(rust_type: &str) -> bool {
    rust_type.strip_prefix(['i', 'u']).is_some_and(|bits| ["8", "16", "32", "64"].contains(&bits))
}

pub fn is_integer_type(rust_type: &str) -> bool {
    let is_c_integer = rust_type.starts_with(":: core :: ffi :: c_") && !rust_type.ends_with("c_void");
    is_c_integer || is_fixed_width(rust_type) || ["usize", "isize"].contains(&rust_type)
}

#[derive(Default)]
struct Number {
    value: i128,
    is_wide: bool,
    is_unsigned: bool,
    /// The Rust type, if the last operation was a cast.
    cast: Option<(String, Kind)>,
}

impl Number {
    fn new(value: i128, is_wide: bool, is_unsigned: bool) -> Self {
        let value = match (is_wide, is_unsigned) {
            (false, false) => value as i32 as i128,
            (false, true) => value as u32 as i128,
            (true, false) => value as i64 as i128,
            (true, true) => value as u64 as i128,
        };
        Self { value, is_wide, is_unsigned, cast: None }
    }
}

fn whole(tokens: TokenStream, find: Find) -> Option<Number> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut rest = &tokens[..];
    let number = binary(&mut rest, 0, find)?;
    rest.is_empty().then_some(number)
}

/// From the loosest binding to the tightest. `<` and `>` stand for the shifts.
const OPERATORS: [&str; 6] = ["|", "^", "&", "<>", "+-", "*/%"];

fn binary(tokens: &mut &[TokenTree], level: usize, find: Find) -> Option<Number> {
    let Some(operators) = OPERATORS.get(level) else { return unary(tokens, find) };
    let mut left = binary(tokens, level + 1, find)?;
    while let [TokenTree::Punct(operator), rest @ ..] = *tokens
        && operators.contains(operator.as_char())
    {
        let is_shift = matches!(operator.as_char(), '<' | '>');
        *tokens = match rest {
            _ if !is_shift => rest,
            [TokenTree::Punct(second), rest @ ..]
                if operator.spacing() == Spacing::Joint && second.as_char() == operator.as_char() =>
            {
                rest
            }
            _ => return None,
        };
        let right = binary(tokens, level + 1, find)?;
        let (is_wide, is_unsigned) = match is_shift {
            true => (left.is_wide, left.is_unsigned),
            false => (left.is_wide, left.is_unsigned).max((right.is_wide, right.is_unsigned)),
        };
        let [a, b] = [left.value, right.value].map(|value| Number::new(value, is_wide, is_unsigned).value);
        let value = match operator.as_char() {
            '|' => a | b,
            '^' => a ^ b,
            '&' => a & b,
            '<' => a.checked_shl(b.try_into().ok()?)?,
            '>' => a.checked_shr(b.try_into().ok()?)?,
            '+' => a + b,
            '-' => a - b,
            '*' => a.wrapping_mul(b),
            '/' => a.checked_div(b)?,
            _ => a.checked_rem(b)?,
        };
        left = Number::new(value, is_wide, is_unsigned);
    }
    Some(left)
}

fn unary(tokens: &mut &[TokenTree], find: Find) -> Option<Number> {
    let (first, rest) = tokens.split_first()?;
    *tokens = rest;
    match first {
        TokenTree::Literal(literal) => integer(&literal.to_string()),
        TokenTree::Punct(operator) => {
            let Number { value, is_wide, is_unsigned, .. } = unary(tokens, find)?;
            let value = match operator.as_char() {
                '-' => -value,
                '~' => !value,
                '+' => value,
                _ => return None,
            };
            Some(Number::new(value, is_wide, is_unsigned))
        }
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => {
            let Some((of_type, kind)) = rust_type(&group.stream().to_string(), find) else {
                return whole(group.stream(), find);
            };
            let operand = unary(tokens, find)?;
            let number = match of_type.as_str() {
                "i32" | "u32" | "i64" | "u64" => {
                    Number::new(operand.value, of_type.ends_with("64"), of_type.starts_with('u'))
                }
                // Rust's `as` converts to any other type as C does.
                _ => operand,
            };
            Some(Number { cast: Some((of_type, kind)), ..number })
        }
        _ => None,
    }
}

fn integer(literal: &str) -> Option<Number> {
    let literal = literal.to_lowercase();
    let (digits, suffix) = literal.split_at(literal.trim_end_matches(['u', 'l']).len());
    let (digits, radix) = match (digits.strip_prefix("0x"), digits.strip_prefix("0b")) {
        (Some(hexadecimal), _) => (hexadecimal, 16),
        (_, Some(binary)) => (binary, 2),
        _ => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let value = u64::from_str_radix(digits, radix).ok()?;
    // The first type that holds it; only a decimal number is never unsigned unasked.
    let may_be_unsigned = suffix.contains('u') || radix != 10;
    let is_wide =
        suffix.contains('l') || value > if may_be_unsigned { u32::MAX as u64 } else { i32::MAX as u64 };
    let signed_limit = if is_wide { i64::MAX as u64 } else { i32::MAX as u64 };
    Some(Number::new(value.into(), is_wide, suffix.contains('u') || value > signed_limit))
}

fn rust_type(c_type: &str, find: Find) -> Option<(String, Kind)> {
    let words: Vec<_> = c_type.split_whitespace().filter(|word| *word != "enum").collect();
    let scalar = match words.join(" ").as_str() {
        "void *" => "*mut ::core::ffi::c_void",
        "const void *" => "*const ::core::ffi::c_void",
        "int" | "int32_t" => "i32",
        "unsigned" | "unsigned int" | "uint32_t" => "u32",
        "long long" | "int64_t" => "i64",
        "unsigned long long" | "uint64_t" => "u64",
        "size_t" | "uintptr_t" => "usize",
        name => return find(name).filter(|(_, kind)| matches!(kind, Kind::Scalar | Kind::Enum)),
    };
    Some((scalar.into(), Kind::Scalar))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(name: &str) -> Option<(String, Kind)> {
        (name == "Stream").then(|| ("self::Stream".into(), Kind::Scalar))
    }

    #[test]
    fn integers_have_the_value_that_c_gives_them() {
        for (expansion, value, of_type) in [
            ("0x01", 1, "u32"),
            ("010", 8, "u32"),
            ("(-1)", -1, "i32"),
            ("(~0u)", 0xffff_ffff, "u32"),
            ("0xFFFFFFFF", 0xffff_ffff, "u32"),
            ("(1ULL << 40)", 1 << 40, "u64"),
            ("(5 * 10000000 + 2 * 100000 + 7)", 50_200_007, "u32"),
            ("1 | 2 << 2 & 8", 9, "u32"),
            ("-1 + 0u", 0xffff_ffff, "u32"),
            ("((int)-1)", -1, "i32"),
            ("((unsigned)-1)", 0xffff_ffff, "u32"),
            ("((void*)0x02)", 2, "*mut ::core::ffi::c_void"),
            ("((Stream)0x1)", 1, "self::Stream"),
        ] {
            let expected = Constant::Integer { value, of_type: of_type.into(), is_enum: false };
            assert_eq!(evaluate(expansion, &find), Some(expected), "{expansion}");
        }
    }

    #[test]
    fn other_constants_are_told_from_what_is_no_constant() {
        assert_eq!(evaluate("\"5.2\"", &find), Some(Constant::Text("\"5.2\"".into())));
        assert_eq!(evaluate("(1.5f)", &find), Some(Constant::Float("f32", 1.5)));
        for expansion in ["", "__attribute__((deprecated))", "1 < 2", "1 / 0", "(Unknown)1", "1 2", "{ 0 }"] {
            assert_eq!(evaluate(expansion, &find), None, "{expansion}");
        }
    }
}
