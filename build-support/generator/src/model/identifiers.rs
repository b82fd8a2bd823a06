//! C++ names as Rust identifiers.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Rust's keywords that C++ allows as names, past and reserved ones too, and the names of its primitive types.
const RESERVED: &str = "_ Self abstract alignof as async await become bool box crate dyn f32 f64 final fn gen \
    i128 i16 i32 i64 i8 impl in isize let loop macro match mod move mut offsetof override \
    priv proc pub pure ref self str super trait try type typeof u128 u16 u32 u64 u8 unsafe \
    unsized use usize virtual where yield";

static RESERVED_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| RESERVED.split(' ').collect());

/// The name itself, with `_` after it if Rust reserves it or cannot spell it.
pub fn identifier(name: &str) -> String {
    let is_spellable = name.chars().all(unicode_ident::is_xid_continue);
    match () {
        _ if !is_spellable => in_ascii(name) + "_",
        _ if RESERVED_WORDS.contains(name) => format!("{name}_"),
        _ => name.into(),
    }
}

/// The name with the number of each character that is outside ASCII.
pub fn in_ascii(name: &str) -> String {
    let spell = |c: char| match c {
        '$' => "_".into(),
        _ if c.is_ascii() => c.to_string(),
        _ => format!("_u{:x}", c as u32),
    };
    name.chars().map(spell).collect()
}

/// Gives out identifiers that differ from one another, as the fields of one record need.
#[derive(Default)]
pub struct Scope {
    /// The names that C++ has here. Each is kept for the declaration that has it, so that `match` cannot displace `match_`.
    declared: HashSet<String>,
    taken: HashSet<String>,
}

impl Scope {
    pub fn of(declared: impl IntoIterator<Item = String>) -> Self {
        Self { declared: declared.into_iter().collect(), taken: HashSet::new() }
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// An identifier for what C++ calls `name`.
    pub fn claim(&mut self, name: &str) -> String {
        match identifier(name) {
            same if same == name && self.taken.insert(same.clone()) => same,
            other => self.invent(other),
        }
    }

    /// An identifier like `wanted`, for something that has no such name in C++.
    pub fn invent(&mut self, mut wanted: String) -> String {
        while self.declared.contains(&wanted) || !self.taken.insert(wanted.clone()) {
            wanted.push('_');
        }
        wanted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyword_gives_way_to_the_name_that_it_would_become() {
        let mut scope = Scope::of(["match", "match_"].map(String::from));
        assert_eq!([scope.claim("match"), scope.claim("match_")], ["match__", "match_"]);
    }

    #[test]
    fn only_what_rust_cannot_spell_is_changed() {
        assert_eq!(["größe", "a$b", "x²"].map(identifier), ["größe", "a_b_", "x_ub2_"]);
    }
}
