//! C++ that is compiled after a source. It instantiates templates, and gives the host the addresses of what the
//! compiler keeps private to the source's object: variables, static kernels and instances.

use crate::error::{Result, bail};
use crate::{files, sources};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Instance {
    pub name: String,
    pub code: String,
}

impl Instance {
    /// C++ for its address. `f(int, float *)` picks the overload with those parameters.
    pub fn address(&self) -> Result<String> {
        let Self { name, code } = self;
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if !name.chars().all(is_word) || !name.starts_with(|c: char| is_word(c) && !c.is_ascii_digit()) {
            bail!("{name:?} cannot name an instance: use letters, digits and `_`, and start with no digit");
        }
        let code =
            Vec::from_iter(code.trim_start_matches('&').trim_end_matches(';').split_whitespace()).join(" ");
        let mut depth = 0;
        let parameters = code.rfind(|c| {
            depth += i32::from(c == ')') - i32::from(c == '(');
            depth == 0
        });
        Ok(match parameters.filter(|_| code.ends_with(')')).map(|start| code.split_at(start)) {
            Some((function, parameters)) => format!("static_cast<void (*){parameters}>(&{function})"),
            None => format!("&{code}"),
        })
    }
}

/// The function `name`, which returns `address`. `conditions` hold in the compiler's passes that lack the thing.
#[cfg(feature = "bindgen")]
pub fn getter(name: &str, address: &str, is_instance: bool, conditions: &[String]) -> String {
    let mut function = String::new();
    if is_instance {
        // clang 15 loses an instance whose address is taken before the types of its parameters are complete.
        function += "template <size_t...> struct cuda_hip_sizes;\n";
        function += "template <class... T> cuda_hip_sizes<sizeof(T)...> *cuda_hip_measure(void (*)(T...));\n";
        function += &format!("static_assert(sizeof(cuda_hip_measure({address})), \"\");\n");
    }
    function += &format!(
        "extern \"C\" const void *{name}();\nconst void *{name}() {{ return (const void *){address}; }}\n"
    );
    let others: Vec<_> = conditions.iter().map(|condition| format!("!({condition})")).collect();
    if others.is_empty() { function } else { format!("#if {}\n{function}#endif\n", others.join(" && ")) }
}

/// The file to compile for `source`. It has the source's own name, which the compiler puts in its messages and symbols.
pub fn with_epilogue(source: &Path, epilogue: &str, scratch: &Path) -> Result<PathBuf> {
    if epilogue.is_empty() {
        return Ok(source.into());
    }
    let file = scratch.with_file_name("with-epilogue").join(files::name(source));
    files::write(&file, &(sources::include_line(source)? + epilogue)).map(|()| file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(name: &str, code: &str) -> Result<String> {
        Instance { name: name.into(), code: code.into() }.address()
    }

    #[test]
    fn an_instance_is_written_as_people_write_it() {
        for code in ["ops::sum<float, (1 > 0)>", "&ops::sum<float,\n    (1 > 0)>;"] {
            assert_eq!(address("sum", code).unwrap(), "&ops::sum<float, (1 > 0)>");
        }
        assert_eq!(
            address("f", "f<int>(void (*)(), int)").unwrap(),
            "static_cast<void (*)(void (*)(), int)>(&f<int>)"
        );
        assert!(address("sum<float>", "sum_f32").unwrap_err().0.contains("cannot name an instance"));
    }
}
