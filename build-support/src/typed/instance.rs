//! A kernel that the build script names with `instance`.

use cuda_hip_toolkit::{Result, bail};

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
        assert!(
            address("sum<float>", "sum_f32").unwrap_err().to_string().contains("cannot name an instance")
        );
    }
}
