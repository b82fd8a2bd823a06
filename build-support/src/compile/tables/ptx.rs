//! The declarations in PTX, which "Parallel Thread Execution ISA" describes.

use super::table::Table;
use cuda_hip_generator::parameters::Parameter;

pub fn table(ptx: &str) -> Option<Table> {
    let mut table = Table::default();
    let mut lines = ptx.lines();
    while let Some(line) = lines.next() {
        // nvcc indents whatever is inside a function, and nothing else.
        let directives = || line.split(' ').take_while(|word| word.starts_with('.'));
        if !line.starts_with('.') || directives().any(|word| word == ".extern") {
            continue;
        }
        if let Some(target) = line.strip_prefix(".target ") {
            table.title = format!("the PTX for {}", target.split(',').next()?.trim());
        } else if directives().any(|word| word == ".entry") {
            let mut head = line.split_once(".entry")?.1.to_owned();
            while !head.contains(')') {
                head += lines.next()?;
            }
            let (name, list) = head.split_once(')')?.0.split_once('(')?;
            let parameters = list.split(',').filter(|parameter| !parameter.trim().is_empty());
            let places: Option<Vec<_>> = parameters.map(|parameter| Some(declared(parameter)?.1)).collect();
            table.kernels.insert(name.trim().into(), Parameter::laid_out(&places?));
        } else if directives().any(|word| word == ".global" || word == ".const") {
            // A texture reference has no size.
            let variable = declared(line.split(['=', ';']).next()?);
            table.variable_sizes.extend(variable.map(|(name, (size, _))| (name.into(), size)));
        }
    }
    Some(table).filter(|table| !table.title.is_empty())
}

/// The name, size and alignment in a declaration such as `.param .align 16 .b8 name[32]`.
fn declared(declaration: &str) -> Option<(&str, (usize, usize))> {
    let words: Vec<_> = declaration.split_whitespace().collect();
    let bits_of = |word: &&str| {
        let name = word.strip_prefix('.')?;
        name.strip_prefix(['b', 'u', 's', 'f'])?.parse::<usize>().ok()
    };
    let element = words.iter().find_map(bits_of)? / 8;
    // After `.ptr`, an alignment is that of the memory pointed to.
    let mut own = words.iter().take_while(|word| **word != ".ptr").skip_while(|word| **word != ".align");
    let alignment = own.nth(1).map_or(Some(element), |word| word.parse().ok())?;
    let (name, length) = match words.last()?.split_once('[') {
        Some((name, length)) => (name, length.strip_suffix(']')?.parse().ok()?),
        None => (*words.last()?, 1),
    };
    Some((name, (element * length, alignment)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_and_variables_are_read_and_nothing_else() {
        let table = table(
            ".target sm_90a, debug\n.extern .entry other\n(\n.param .u32 other_param_0\n)\n;\n\
             .global .attribute(.managed) .align 4 .u32 count = 7;\n.visible .const .align 4 .b8 weights[16];\n\
             .func helper(\n\t.param .b64 helper_param_0\n)\n.visible .entry none()\n{\n}\n\
             .entry k(\n\t.param .u8 k_param_0,\n\t.param .u64 .ptr .global .align 1 k_param_1,\n\
             \t.param .align 32 .b8 k_param_2[64]\n)\n.maxntid 128, 1, 1\n",
        )
        .unwrap();
        assert_eq!(table.title, "the PTX for sm_90a");
        assert_eq!(Vec::from_iter(table.kernels.keys()), ["k", "none"]);
        let places = table.kernels["k"].iter().map(|parameter| (parameter.offset.unwrap(), parameter.size));
        assert_eq!(Vec::from_iter(places), [(0, 1), (8, 8), (32, 64)]);
        assert_eq!(table.variable_sizes, [("count".into(), 4), ("weights".into(), 16)].into());
    }

    #[test]
    fn a_parameter_that_is_not_understood_is_a_failure() {
        assert_eq!(table(".target sm_80\n.entry k(\n\t.param .texref t\n)\n"), None);
    }
}
