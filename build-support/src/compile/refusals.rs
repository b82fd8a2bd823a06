//! Finds the lines of a generated file that a compiler has refused.

use std::collections::BTreeMap;

/// The first message about each line of the file with this name, by the line's index.
///
/// Compilers write `file:12:3: error: …` or `file(12): error: …`. For an error inside a template they name the line that
/// asked for it, which nvcc does as `at line 12 of file`.
pub fn in_file(name: &str, messages: &str) -> BTreeMap<usize, String> {
    let mut refusals = BTreeMap::new();
    for message in messages.lines() {
        let Some((before, after)) = message.split_once(name) else { continue };
        let place =
            before.rsplit_once("at line ").map_or(after.trim_start_matches([':', '(']), |(_, place)| place);
        let digits: String = place.chars().take_while(char::is_ascii_digit).collect();
        let Some(index) = digits.parse::<usize>().ok().and_then(|line| line.checked_sub(1)) else { continue };
        let reason = after.split_once("error").map(|(_, reason)| reason.trim_start_matches([':', ' ']));
        // A note may point at a sound line, as GCC's "did you mean" does.
        if reason.is_some() || !after.contains("note:") || after.contains("requested here") {
            refusals
                .entry(index)
                .or_insert_with(|| reason.unwrap_or("the compiler refuses the question").into());
        }
    }
    refusals
}

#[test]
fn each_compilers_form_is_read() {
    let messages = "/a/q.h(2): error: no\n/a/q.h:3:9: error: never\n/a/q.h:4:1: note: did you mean\n\
                    instantiation of class \"X\" at line 5 of /a/q.h\n/a/q.h:6:1: note: requested here\nk.cu(7): error: own";
    let refusals = in_file("q.h", messages);
    assert_eq!(Vec::from_iter(refusals.keys().copied()), [1, 2, 4, 5]);
    assert_eq!([&refusals[&1], &refusals[&2]], ["no", "never"]);
}
