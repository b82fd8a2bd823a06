use super::*;
use crate::check::cpp::question::Subject;

fn scan(code: &str) -> Inventory {
    Inventory::scan(&format!("# 1 \"own.h\"\n{code}"), &|file| match file.to_str() {
        Some("own.h") => Owner::Api,
        Some("other.h") => Owner::Other,
        _ => Owner::System,
    })
}

fn kinds(code: &str) -> String {
    let kind = |(name, declaration): (String, Declaration)| match declaration {
        Declaration::Type(_) => format!("type {name}"),
        Declaration::Enumerator => format!("enumerator {name}"),
        Declaration::Variable => format!("variable {name}"),
        Declaration::Function(function) => format!("{name}/{}", function.parameters),
    };
    Vec::from_iter(scan(code).declarations.into_iter().map(kind)).join(", ")
}

fn function<'a>(inventory: &'a Inventory, name: &str) -> &'a Function {
    let Declaration::Function(function) = &inventory.declarations[name] else {
        panic!("{name} is no function")
    };
    function
}

#[test]
fn every_kind_of_declarator_gives_its_name() {
    assert_eq!(
        kinds("typedef int a, *b, c[2], (*d)(int), (e)(int), f(int);"),
        "type a, type b, type c, type d, type e, type f"
    );
    assert_eq!(
        kinds("typedef struct a_st *a; using b = int; struct c;"),
        "type a, type a_st, type b, type c"
    );
    assert_eq!(
        kinds("enum a { b = (1, 2), c }; enum class d { e };"),
        "type a, enumerator b, enumerator c, type d"
    );
    assert_eq!(
        kinds("extern int a[]; constexpr int b = f(1); extern void (*c)(int);"),
        "variable a, variable b, variable c"
    );
}

#[test]
fn parameters_are_counted_through_templates_defaults_and_attributes() {
    assert_eq!(
        kinds("void a(void); int b(pair<int, int> p, int q = 1 < 2, int r = 0) noexcept;"),
        "a/0, b/3"
    );
    assert_eq!(
        kinds("[[nodiscard]] auto a(int (*)(int, int)) -> int; __attribute__((x(1))) int b(int) throw();"),
        "a/1, b/1"
    );
}

#[test]
fn bodies_strings_and_stray_brackets_hide_nothing() {
    assert_eq!(
        kinds("int a() { puts(\"}\\\"\"); return '{'; } } int b(); template <class T> T c(T) {} int d();"),
        "a/0, b/0, d/0"
    );
}

#[test]
fn only_the_own_files_names_are_own() {
    let inventory =
        scan("#define A 1\n#define F(x)\nint b();\n# 1 \"other.h\"\nint c();\n# 1 \"stdio.h\"\nint d();");
    assert_eq!((inventory.own, inventory.macros), (["b".into()].into(), ["A".into()].into()));
    assert_eq!(Vec::from_iter(inventory.declarations.keys()), ["b", "c"]);
}

#[test]
fn members_have_their_paths() {
    let inventory =
        scan("struct s { int a : 1, : 2; union { int b; struct in { char c[2]; } d; }; void (*e)(int); };");
    let Declaration::Type(members) = &inventory.declarations["s"] else { panic!() };
    let shown =
        members.iter().map(|member| (member.path.as_str(), member.is_bit_field, member.is_in_anonymous));
    assert_eq!(
        Vec::from_iter(shown),
        [
            ("a", true, false),
            ("b", false, true),
            ("d", false, true),
            ("d.c", false, false),
            ("e", false, false)
        ]
    );
    assert!(inventory.nested_types.contains("in"));
}

#[test]
fn declarations_of_one_function_are_merged_and_overloads_are_not() {
    let inventory = scan(
        "int a(int); inline int a(int n) {} void b(float); namespace n { extern \"C\" void b(int, int); }",
    );
    assert!(function(&inventory, "a").is_inline && function(&inventory, "a").has_plain_declaration);
    assert_eq!(Vec::from_iter(&inventory.overloaded), ["b"]);
    assert_eq!(function(&inventory, "b").parameters, 2);
    assert_eq!(Vec::from_iter(&inventory.namespaces["b"]), ["", "n::"]);
}

#[test]
fn what_only_the_device_has_is_known() {
    let [host, device] = ["host", "device"].map(|word| format!("__attribute__(({word}))"));
    let inventory = scan(&format!(
        "{device} int a(); {host} {device} int b(); __attribute__((constant)) int c[2], d; __declspec(__device__) int e; int f;
        {device} int g(float); extern \"C\" int g(int);"
    ));
    let on_device =
        ["a", "b", "c", "d", "e", "f", "g"].into_iter().filter(|name| inventory.is_on_device(name));
    assert_eq!(String::from_iter(on_device), "acde");
}

#[test]
fn a_handle_is_known_by_its_typedef() {
    let inventory = scan(
        "typedef unsigned long long CUdeviceptr, size; typedef CUdeviceptr buffer; typedef long ptrdiff_t;
        void f(buffer a, size ptr, CUdeviceptr *c, ptrdiff_t d); typedef struct s_st { buffer a; size handle; } s;",
    );
    let linked = Subject::Linked { symbol: "f".into(), parameter_names: vec![String::new(); 4] };
    assert_eq!(inventory.handles("f", &linked), 0b01010);
    assert_eq!(
        ["a", "handle"].map(|field| inventory.handles("s", &Subject::Field(field.into())) != 0),
        [true, false]
    );
    assert_eq!(["buffer", "size"].map(|name| inventory.handles(name, &Subject::Other) != 0), [true, false]);
}

#[test]
fn a_name_is_misplaced_only_if_every_declaration_has_it_elsewhere() {
    let inventory = scan(
        "void a(int, int); void a(int numRows, int cols); void b(int x, int y); void b(int y, int x); void c(Count, unsigned n);",
    );
    let count = |function, names: [&str; 2]| {
        inventory.spellings.misplaced_names(function, &names.map(String::from)).len()
    };
    assert_eq!(
        [count("a", ["_cols", "num_rows"]), count("a", ["cols", "other"]), count("a", ["height", "width"])],
        [2, 1, 0]
    );
    assert_eq!([count("b", ["y", "x"]), count("c", ["first", "count"])], [0, 0]);
}
