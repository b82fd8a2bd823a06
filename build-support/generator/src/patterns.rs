//! The patterns by which a build script names several items at once.

/// Whether `name` is `pattern`, in which each `*` stands for any text.
pub fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return name == pattern };
    let Some(end) = name.strip_prefix(start) else { return false };
    end.char_indices().map(|(at, _)| at).chain([end.len()]).any(|at| matches(rest, &end[at..]))
}

#[test]
fn a_star_stands_anywhere() {
    for pattern in ["cast_f32_u8", "cast_*", "*_u8", "cast_*_*", "*", "cast_f32_u8*"] {
        assert!(matches(pattern, "cast_f32_u8"), "{pattern}");
    }
    for pattern in ["cast", "cast_*_f32", "*_u8_*", ""] {
        assert!(!matches(pattern, "cast_f32_u8"), "{pattern}");
    }
}
