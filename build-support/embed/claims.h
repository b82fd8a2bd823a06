/* What the claims after a source are written in. It is C++11, which older compilers default to, and includes nothing. The
   source's macros are in force around it, so each name starts with `cuda_hip`. */
typedef decltype(sizeof 0) cuda_hip_size;
template <class cuda_hip_T> using cuda_hip_same = cuda_hip_T;
template <bool cuda_hip_b> struct cuda_hip_truth { static constexpr bool cuda_hip_holds = cuda_hip_b; };
template <class cuda_hip_T> struct cuda_hip_is { typedef cuda_hip_T cuda_hip_type; };

/* A type without its qualifiers. */
template <class cuda_hip_T> struct cuda_hip_bare : cuda_hip_is<cuda_hip_T> {};
template <class cuda_hip_T> struct cuda_hip_bare<const cuda_hip_T> : cuda_hip_bare<cuda_hip_T> {};
template <class cuda_hip_T> struct cuda_hip_bare<volatile cuda_hip_T> : cuda_hip_bare<cuda_hip_T> {};
template <class cuda_hip_T> struct cuda_hip_bare<const volatile cuda_hip_T> : cuda_hip_bare<cuda_hip_T> {};
template <class cuda_hip_T> struct cuda_hip_bare<cuda_hip_T *__restrict> : cuda_hip_is<cuda_hip_T *> {};
template <class cuda_hip_T> using cuda_hip_plain = typename cuda_hip_bare<cuda_hip_T>::cuda_hip_type;

/* The type behind any pointers and arrays. It names a struct or an enum that has no name. */
template <class cuda_hip_T> struct cuda_hip_inner : cuda_hip_is<cuda_hip_T> {};
template <class cuda_hip_T> using cuda_hip_leaf = typename cuda_hip_inner<cuda_hip_plain<cuda_hip_T>>::cuda_hip_type;
template <class cuda_hip_T> struct cuda_hip_inner<cuda_hip_T *> : cuda_hip_is<cuda_hip_leaf<cuda_hip_T>> {};
template <class cuda_hip_T> struct cuda_hip_inner<cuda_hip_T &> : cuda_hip_is<cuda_hip_leaf<cuda_hip_T>> {};
template <class cuda_hip_T, cuda_hip_size cuda_hip_n> struct cuda_hip_inner<cuda_hip_T[cuda_hip_n]> : cuda_hip_is<cuda_hip_leaf<cuda_hip_T>> {};

/* The integer that a type is or that lies under it, or else void. */
template <class cuda_hip_T, bool = __is_enum(cuda_hip_T), class = cuda_hip_T> struct cuda_hip_under : cuda_hip_is<void> {};
template <class cuda_hip_T> struct cuda_hip_under<cuda_hip_T, true, cuda_hip_T> : cuda_hip_is<__underlying_type(cuda_hip_T)> {};
template <class cuda_hip_T>
struct cuda_hip_under<cuda_hip_T, false, decltype(cuda_hip_T(cuda_hip_T() % 2))> : cuda_hip_is<cuda_hip_T> {};

/* Patterns, which say what a Rust type takes for granted. Any other type matches only itself. A sign or a constness is 0 or
   1, or 2 if either will do. */
template <cuda_hip_size, int> struct cuda_hip_integer;
template <int, class> struct cuda_hip_pointer;
template <class, cuda_hip_size> struct cuda_hip_array;
template <bool, class, class...> struct cuda_hip_function;
/* The type of an expression, which for a variable in brackets is a reference. */
template <class> struct cuda_hip_value;
/* What a pointer to `c_void` may point to: anything but a number, which Rust would have had a type for. */
struct cuda_hip_unknown;

template <class, class> struct cuda_hip_equal : cuda_hip_truth<false> {};
template <class cuda_hip_T> struct cuda_hip_equal<cuda_hip_T, cuda_hip_T> : cuda_hip_truth<true> {};
template <class cuda_hip_T, class cuda_hip_P> struct cuda_hip_match : cuda_hip_equal<cuda_hip_T, cuda_hip_P> {};
template <class cuda_hip_T, class cuda_hip_P> struct cuda_hip_fits : cuda_hip_match<cuda_hip_plain<cuda_hip_T>, cuda_hip_P> {};
/* A claim calls this function, because nvcc would give its host compiler a member of a class as its own answer. It also passes its
   line. nvcc spells an instance as it first met it, so the host would otherwise be asked about an earlier claim's type. */
template <class cuda_hip_T, class cuda_hip_P, int = 0> constexpr bool cuda_hip_fit() { return cuda_hip_fits<cuda_hip_T, cuda_hip_P>::cuda_hip_holds; }

template <class cuda_hip_T, class cuda_hip_P> struct cuda_hip_match<cuda_hip_T, cuda_hip_value<cuda_hip_P>> : cuda_hip_match<cuda_hip_T, cuda_hip_P> {};
template <class cuda_hip_T, class cuda_hip_P> struct cuda_hip_match<cuda_hip_T &, cuda_hip_value<cuda_hip_P>> : cuda_hip_fits<cuda_hip_T, cuda_hip_P> {};

template <class cuda_hip_T, cuda_hip_size cuda_hip_n, int cuda_hip_sign>
struct cuda_hip_measured : cuda_hip_truth<sizeof(cuda_hip_T) == cuda_hip_n && cuda_hip_sign != (cuda_hip_T(-1) > cuda_hip_T(0))> {};
template <cuda_hip_size cuda_hip_n, int cuda_hip_sign> struct cuda_hip_measured<void, cuda_hip_n, cuda_hip_sign> : cuda_hip_truth<false> {};
template <class cuda_hip_T, cuda_hip_size cuda_hip_n, int cuda_hip_sign>
struct cuda_hip_match<cuda_hip_T, cuda_hip_integer<cuda_hip_n, cuda_hip_sign>>
    : cuda_hip_truth<!cuda_hip_equal<cuda_hip_T, bool>::cuda_hip_holds &&
                     cuda_hip_measured<typename cuda_hip_under<cuda_hip_T>::cuda_hip_type, cuda_hip_n, cuda_hip_sign>::cuda_hip_holds> {};

template <class cuda_hip_T, bool = __is_class(cuda_hip_T) || __is_union(cuda_hip_T) || __is_enum(cuda_hip_T)>
struct cuda_hip_number : cuda_hip_truth<!cuda_hip_equal<typename cuda_hip_under<cuda_hip_T>::cuda_hip_type, void>::cuda_hip_holds ||
                                        cuda_hip_equal<cuda_hip_T, float>::cuda_hip_holds || cuda_hip_equal<cuda_hip_T, double>::cuda_hip_holds> {};
template <class cuda_hip_T> struct cuda_hip_number<cuda_hip_T, true> : cuda_hip_truth<false> {};
template <class cuda_hip_T> struct cuda_hip_match<cuda_hip_T, cuda_hip_unknown> : cuda_hip_truth<!cuda_hip_number<cuda_hip_T>::cuda_hip_holds> {};

template <class cuda_hip_T, int cuda_hip_c, class cuda_hip_P>
struct cuda_hip_match<cuda_hip_T *, cuda_hip_pointer<cuda_hip_c, cuda_hip_P>>
    : cuda_hip_truth<cuda_hip_c != !cuda_hip_equal<cuda_hip_T, const cuda_hip_T>::cuda_hip_holds && cuda_hip_fit<cuda_hip_T, cuda_hip_P>()> {};
template <class cuda_hip_T, int cuda_hip_c, class cuda_hip_P>
struct cuda_hip_match<cuda_hip_T &, cuda_hip_pointer<cuda_hip_c, cuda_hip_P>> : cuda_hip_match<cuda_hip_T *, cuda_hip_pointer<cuda_hip_c, cuda_hip_P>> {};
template <int cuda_hip_c> struct cuda_hip_match<decltype(nullptr), cuda_hip_pointer<cuda_hip_c, cuda_hip_unknown>> : cuda_hip_truth<true> {};

template <class cuda_hip_T, cuda_hip_size cuda_hip_n, class cuda_hip_P>
struct cuda_hip_match<cuda_hip_T[cuda_hip_n], cuda_hip_array<cuda_hip_P, cuda_hip_n>> : cuda_hip_fits<cuda_hip_T, cuda_hip_P> {};
template <class cuda_hip_T, class cuda_hip_P> struct cuda_hip_match<cuda_hip_T[], cuda_hip_array<cuda_hip_P, 0>> : cuda_hip_fits<cuda_hip_T, cuda_hip_P> {};

/* Lists of different lengths do not expand together, which is an error and so a refusal too. */
template <bool...> struct cuda_hip_list;
template <bool... cuda_hip_b> struct cuda_hip_all : cuda_hip_equal<cuda_hip_list<true, cuda_hip_b...>, cuda_hip_list<cuda_hip_b..., true>> {};
#define CUDA_HIP_SIGNATURE(cuda_hip_dots, ...)                                                                    \
    template <class cuda_hip_R, class... cuda_hip_A, class cuda_hip_Q, class... cuda_hip_P>                       \
    struct cuda_hip_match<__VA_ARGS__, cuda_hip_function<cuda_hip_dots, cuda_hip_Q, cuda_hip_P...>>               \
        : cuda_hip_all<cuda_hip_fit<cuda_hip_R, cuda_hip_Q>(), cuda_hip_fit<cuda_hip_A, cuda_hip_P>()...> {};
CUDA_HIP_SIGNATURE(false, cuda_hip_R(cuda_hip_A...))
CUDA_HIP_SIGNATURE(true, cuda_hip_R(cuda_hip_A..., ...))
#ifdef __cpp_noexcept_function_type
CUDA_HIP_SIGNATURE(false, cuda_hip_R(cuda_hip_A...) noexcept)
CUDA_HIP_SIGNATURE(true, cuda_hip_R(cuda_hip_A..., ...) noexcept)
#endif
/* Rust has one type for a function and for the pointer to it. */
template <class cuda_hip_T, bool cuda_hip_dots, class... cuda_hip_P>
struct cuda_hip_match<cuda_hip_T *, cuda_hip_function<cuda_hip_dots, cuda_hip_P...>> : cuda_hip_match<cuda_hip_T, cuda_hip_function<cuda_hip_dots, cuda_hip_P...>> {};
template <class cuda_hip_T, bool cuda_hip_dots, class... cuda_hip_P>
struct cuda_hip_match<cuda_hip_T &, cuda_hip_function<cuda_hip_dots, cuda_hip_P...>> : cuda_hip_match<cuda_hip_T, cuda_hip_function<cuda_hip_dots, cuda_hip_P...>> {};

/* Whether two strings start with the same bytes. It halves them, because compilers limit the depth of recursion. */
template <class cuda_hip_T> constexpr bool cuda_hip_starts(const cuda_hip_T *cuda_hip_a, const char *cuda_hip_b, cuda_hip_size cuda_hip_n) {
    return cuda_hip_n == 1 ? char(*cuda_hip_a) == *cuda_hip_b
                           : cuda_hip_starts(cuda_hip_a, cuda_hip_b, cuda_hip_n / 2) &&
                                 cuda_hip_starts(cuda_hip_a + cuda_hip_n / 2, cuda_hip_b + cuda_hip_n / 2, cuda_hip_n - cuda_hip_n / 2);
}

#define CUDA_HIP_CLAIM(...) static_assert(__VA_ARGS__, "cuda_hip_refuted");

/* For what standard C++ keeps out of an assertion. An explicit instantiation may name private members, and
   `__builtin_constant_p` lets the compiler use any value that it knows, such as that of a `const float`. */
#ifdef __GNUC__
#define CUDA_HIP_KNOWN(...) (__builtin_constant_p(__VA_ARGS__) ? (__VA_ARGS__) : false)
#else
#define CUDA_HIP_KNOWN(...) (__VA_ARGS__)
#endif
#define CUDA_HIP_INSTANTIATE(cuda_hip_line, ...)                                                          \
    template <bool cuda_hip_b> struct cuda_hip_claim_##cuda_hip_line { CUDA_HIP_CLAIM(cuda_hip_b) }; \
    template struct cuda_hip_claim_##cuda_hip_line<(__VA_ARGS__)>;
#define CUDA_HIP_ON_LINE(cuda_hip_line, ...) CUDA_HIP_INSTANTIATE(cuda_hip_line, __VA_ARGS__)
#define CUDA_HIP_LOOSE_CLAIM(...) CUDA_HIP_ON_LINE(__LINE__, __VA_ARGS__)

/* A function that returns an address. */
#define CUDA_HIP_GETTER(cuda_hip_name, ...) \
    extern "C" const void *cuda_hip_name(); \
    const void *cuda_hip_name() { return (const void *)__VA_ARGS__; }

/* The same for a kernel template's instance. clang 15 loses one whose address is taken before the types of its parameters are
   complete, so those are measured first. */
template <cuda_hip_size...> struct cuda_hip_sizes;
template <class... cuda_hip_A> cuda_hip_sizes<sizeof(cuda_hip_A)...> *cuda_hip_measure(void (*)(cuda_hip_A...));
#define CUDA_HIP_INSTANCE(cuda_hip_name, ...) \
    static_assert(sizeof(cuda_hip_measure(__VA_ARGS__)), ""); CUDA_HIP_GETTER(cuda_hip_name, __VA_ARGS__)
