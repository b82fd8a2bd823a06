//! What a -sys crate knows of its vendor's header that the header does not say.

#[derive(Clone, Debug, Default)]
pub struct Quirks {
    pub per_thread: Option<PerThread>,
    /// An upstream enum comes without its members, because the header has its own names for them.
    pub renames_enumerators: bool,
    /// Upstream items to re-export, though the header does not mention them.
    pub reexported: Vec<String>,
    /// Records that have no reserved fields, and so a meaningful `==`, besides those with a constructor.
    pub comparable: &'static [&'static str],
    /// Records whose `Default` the crate writes itself.
    pub own_default: &'static [&'static str],
    /// Plain fields, with their records, that get the methods of a member of an anonymous union.
    pub in_a_union_elsewhere: &'static [(&'static str, &'static str)],
    /// Given a record's name and its fields' names, whether C++ aligns it to its size though C does not.
    pub is_aligned_to_size: Option<fn(&str, &[&str]) -> bool>,
}

#[derive(Clone, Debug)]
pub struct PerThread {
    /// The macro that selects the per-thread default stream.
    pub define: &'static str,
    /// The starts of the names whose per-thread form is inline in C, each with the Rust statement that it runs first.
    pub inline: &'static [(&'static str, &'static str)],
}
