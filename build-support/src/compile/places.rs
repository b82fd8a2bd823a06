//! Rewrites the places in a compiler's messages, so that terminals and editors can follow them.

/// nvcc's front end and MSVC write `k.cu(28): error`, where others write `k.cu:28: error`.
pub fn followable(messages: &str) -> String {
    messages.split_inclusive('\n').map(|line| with_colon(line).unwrap_or_else(|| line.into())).collect()
}

/// A line of source that a message quotes is indented.
fn with_colon(line: &str) -> Option<String> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (place, message) = line.split_once("): ").filter(|_| !line.starts_with(char::is_whitespace))?;
    let (file, number) =
        place.rsplit_once('(').filter(|(file, number)| is_number(number) && !file.contains(": "))?;
    Some(format!("{file}:{number}: {message}"))
}

#[test]
fn only_places_change() {
    let others = "    case f(3): break;\nnvcc failed (exit status: 2): see\nk.cu:3:1: error: f(3): no\n";
    assert_eq!(followable(others), others);
    assert_eq!(
        followable("/a (1)/k.cu(28): warning #177-D: f(1): x"),
        "/a (1)/k.cu:28: warning #177-D: f(1): x"
    );
}
