//! The patterns by which a build script names several items at once.

/// Whether `name` is `pattern`, or starts with it if that ends with `*`.
pub fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
}
