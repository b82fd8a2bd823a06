// Which items a skip leaves out. The build script uses this too, to refuse a skip that leaves out nothing.

/// A skip covers an item's fields, an enum's enumerators and a module's items, and needs no module's name.
pub fn covers(skip: &str, name: &str) -> bool {
    let name = name.trim_start_matches("kernel ");
    let starts =
        [0].iter().copied().chain(name.match_indices("::").map(|(at, _)| at + 2)).collect::<Vec<_>>();
    let mut rests = starts.iter().filter_map(|start| name[*start..].strip_prefix(skip.trim_end_matches('*')));
    rests.any(|rest| skip.ends_with('*') || rest.is_empty() || rest.starts_with(['.', ':']))
}
