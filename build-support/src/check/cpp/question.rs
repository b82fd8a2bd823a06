//! A question for the C++ compiler.

/// Something to ask of one name.
#[derive(Clone, Default, Hash)]
pub struct Question {
    /// The name, which may turn out to be in a namespace.
    pub root: String,
    /// The Rust module below the file's own, as in `outer::`. A namespace of that name is tried first.
    pub module: String,
    /// Lines of C++, of which the first that compiles is used. `$` stands for the name and `@` for the answer.
    pub forms: Vec<String>,
    pub is_function: bool,
    pub is_per_thread: bool,
    /// Asked only if the name is declared, which saves a compilation.
    pub is_optional: bool,
    pub subject: Subject,
}

/// What a question is about, where the way in which C++ spells that matters too.
#[derive(Clone, Default, Hash)]
pub enum Subject {
    #[default]
    Other,
    /// A constant, which may be a macro.
    Value,
    /// One whose C++ the build script has given.
    Expression,
    Field(String),
    /// A hand-written declaration of a function or a variable.
    Linked {
        symbol: String,
        parameter_names: Vec<String>,
    },
}
