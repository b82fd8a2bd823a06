//! C++ that compares a type or an expression with the model's.

use crate::model::{Aggregate, Value};

/// The condition that a C++ type matches a pattern.
pub fn fit(declared: &str, pattern: &str) -> String {
    format!("cuda_hip_fit<{declared}, {pattern}, __LINE__>()")
}

/// The condition that `expression` has this value.
pub fn equals(expression: &str, value: &Value) -> String {
    match value {
        Value::Integer(number @ ..0) => format!("(long long)({expression}) == {}ll - 1", number + 1),
        Value::Integer(number) => format!("(unsigned long long)({expression}) == {number}ull"),
        Value::Float(number) if number.is_nan() => format!("({expression}) != ({expression})"),
        Value::Float(number) if number.is_infinite() => {
            format!("({expression}) == {:?} * __builtin_huge_val()", number.signum())
        }
        Value::Float(number) => format!("({expression}) == {number:e}"),
        Value::Text(bytes) => {
            let literal: String = bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
            format!("cuda_hip_starts({expression}, \"{literal}\", {})", bytes.len() + 1)
        }
        Value::Aggregate(value) => all_equal(expression, value),
    }
}

/// The same for each part of a struct or an array.
pub fn all_equal(expression: &str, value: &Aggregate) -> String {
    let each = value.in_cpp.iter().map(|(place, part)| equals(&format!("{expression}{place}"), part));
    all_of(&Vec::from_iter(each))
}

/// Compilers limit the depth of an expression, so a long list is joined in halves.
fn all_of(conditions: &[String]) -> String {
    match conditions {
        [] => "true".into(),
        [only] => only.clone(),
        _ => {
            let (first, second) = conditions.split_at(conditions.len() / 2);
            format!("({} && {})", all_of(first), all_of(second))
        }
    }
}
