//! Small positive numbers, as C++ that only a whole compiler can work out.

use crate::random::Random;

/// `lib` is libcu++ where there is one.
pub const PRELUDE: &str = r#"
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
namespace lib = std;
#else
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/optional>
#include <cuda/std/ratio>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
#include <cuda/std/variant>
namespace lib = cuda::std;
#endif
#include <array>
#include <atomic>
#include <bitset>
#include <chrono>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <ratio>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
template <int N> struct Fibonacci { enum : int { value = Fibonacci<N - 1>::value + Fibonacci<N - 2>::value }; };
template <> struct Fibonacci<1> { enum : int { value = 1 }; };
template <> struct Fibonacci<0> { enum : int { value = 1 }; };
template <class... T> constexpr int bytes_of = (0 + ... + sizeof(T));
"#;

pub const SCALARS: [&str; 9] =
    ["char", "unsigned char", "short", "int", "unsigned", "long long", "std::size_t", "float", "double"];

fn library(random: &mut Random) -> &'static str {
    random.pick(&["std", "lib"])
}

/// A type from the standard library or libcu++.
pub fn of_library(random: &mut Random) -> String {
    let (lib, a, b, count) =
        (library(random), random.pick(&SCALARS), random.pick(&SCALARS), 1 + random.below(5));
    match random.below(14) {
        0 | 1 => format!("{lib}::tuple<{a}, {b}>"),
        2 => format!("{lib}::pair<{a}, {lib}::array<{b}, {count}>>"),
        3 => format!("{lib}::optional<{a}>"),
        4 => format!("{lib}::variant<{a}, {b} *>"),
        5 => format!("{lib}::complex<{}>", random.pick(&["float", "double"])),
        6 => format!("{lib}::tuple_element_t<1, {lib}::tuple<{a}, {b}, int>>"),
        7 => format!("{lib}::common_type_t<{a}, {b}>"),
        8 => format!("{lib}::decay_t<const {a} &>"),
        9 => format!("std::bitset<{}>", count * 30),
        10 => format!("std::atomic<{a}>"),
        11 => format!("std::unique_ptr<{a}>"),
        _ => random
            .pick(&["std::max_align_t", "long double", "std::chrono::milliseconds", "std::string_view"])
            .into(),
    }
}

/// A number from 1 to 64.
pub fn invent(random: &mut Random) -> String {
    let (lib, scalar, count) = (library(random), random.pick(&SCALARS), 1 + random.below(8));
    match random.below(13) {
        0..=2 => format!("sizeof({})", of_library(random)),
        3 => format!("alignof({})", of_library(random)),
        4 => format!("{lib}::make_index_sequence<{count}>::size()"),
        5 => format!("{lib}::tuple_size<{lib}::array<{scalar}, {count}>>::value"),
        6 => format!("Fibonacci<{count}>::value"),
        7 => format!("{lib}::numeric_limits<{scalar}>::digits"),
        8 => format!("{lib}::ratio_add<{lib}::ratio<{count}, 2>, {lib}::ratio<1, 3>>::num"),
        9 => format!("(1 + {lib}::is_trivially_copyable<{}>::value)", of_library(random)),
        10 => format!("bytes_of<{scalar}, {}>", of_library(random)),
        // The build script gives this macro.
        11 => "(FROM_FLAG + 0)".into(),
        _ => count.to_string(),
    }
}

/// One of two scalars, by a number.
pub fn chosen_type(random: &mut Random) -> String {
    let (lib, number) = (library(random), invent(random));
    format!("{lib}::conditional_t<({number} > 7), {}, {}>", random.pick(&SCALARS), random.pick(&SCALARS))
}
