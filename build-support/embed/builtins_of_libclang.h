/* The compiler preprocesses a source, but libclang reads the result. So the standard library and libcu++ must be told of
   libclang's builtins, and they then use their portable code in place of the rest. These are those of libclang 11 that one
   of the libraries has no portable code for. No tool lists them, so they are kept by hand. */
#ifdef __has_builtin
#pragma GCC system_header
#undef __has_builtin
#define __has_builtin(name) __cuda_hip_has##name
#define __cuda_hip_has__make_integer_seq 1
#define __cuda_hip_has__type_pack_element 1
#define __cuda_hip_has__has_unique_object_representations 1
#define __cuda_hip_has__is_aggregate 1
#define __cuda_hip_has__builtin_addressof 1
#define __cuda_hip_has__builtin_bit_cast 1
#define __cuda_hip_has__builtin_is_constant_evaluated 1
#define __cuda_hip_has__builtin_launder 1
/* libstdc++ 14 has another `tuple` for compilers with all of `consteval`, and libclang 14 crashes on it. */
#undef __cpp_consteval
#endif
