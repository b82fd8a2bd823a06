/* The C++ half of `Check`. Each question becomes a constant that describes a type or holds a value, and
   answers.rs reads it from the object file, so nothing of the user's is linked or run.
   Whole APIs ask thousands, so the compilers' own traits are used where the library's would cost a class each. */
#include <cstddef>
#include <type_traits>
#include <utility>

/* Under g++, a member of AMD's vectors is this proxy, which overlays the whole vector. */
namespace hip_impl {
template <typename, typename, unsigned int> struct Scalar_accessor;
}
template <typename, unsigned int> struct HIP_vector_type;

namespace cuda_hip_check {

struct Type {
    const char *kind; /* A word for a value of `NativeKind` in native.rs. */
    const char *signature; /* Text with the type's name in it, or null if its parts make the name. */
    long long size, alignment;
    const Type *const *parts; /* Ends with null. */
    const Type *const *members; /* Those of a record that some generic struct of Rust's has, each with its offset as its size. */
};

template <class CudaHipType> constexpr const char *signature() {
#if defined(_MSC_VER) && !defined(__clang__)
    return __FUNCSIG__;
#else
    return __PRETTY_FUNCTION__;
#endif
}

template <class T> constexpr Type named();
template <class T> constexpr Type type = named<T>();
template <class... Parts> constexpr const Type *parts[] = {&type<std::remove_cv_t<Parts>>..., nullptr};

template <class T> constexpr auto is_complete(int) -> decltype(sizeof(T) > 0) { return true; }
template <class T> constexpr bool is_complete(...) { return false; }

/* Converts to one scalar type only, to find out what an aggregate such as `float3` is made of. */
template <class Scalar, std::size_t> struct Only {
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> && sizeof(T) == sizeof(Scalar) &&
                                                std::is_integral_v<T> == std::is_integral_v<Scalar>>>
    operator T() const;
};
template <class T, class Scalar, std::size_t... index>
constexpr auto fills(std::index_sequence<index...>) -> decltype(void(T{Only<Scalar, index>{}...}), true) { return true; }
template <class, class> constexpr bool fills(...) { return false; }

template <class T> constexpr const Type *const *element() { return parts<>; }
template <class T, class Scalar, class... Rest> constexpr const Type *const *element() {
    constexpr bool is_filled = sizeof(T) % sizeof(Scalar) == 0 &&
                               fills<T, Scalar>(std::make_index_sequence<sizeof(T) / sizeof(Scalar)>{});
    if constexpr (is_filled) return parts<Scalar>;
    else return element<T, Rest...>();
}

/* AMD's vectors are no aggregates. */
template <class T, unsigned rank> constexpr const Type *const *vector_element(HIP_vector_type<T, rank> *) { return parts<T>; }
constexpr const Type *const *vector_element(const void *) { return parts<>; }

#ifdef CUDA_HIP_MEMBERS
constexpr Type no_member = {"other", signature<void>(), 0, 0, parts<>};
/* The condition rules out a method, a static member, a bit field, and a member of a virtual base. */
#define CUDA_HIP_DEFINE_MEMBER(field)                                                                                               \
    template <class T> constexpr Type member_##field = {"member", #field, offsetof(T, field), 0, parts<decltype(T::field)>};         \
    template <class T, class Pointer = decltype(&T::field)>                                                                         \
    constexpr auto find_##field(int) -> std::enable_if_t<std::is_convertible_v<Pointer, decltype(T::field) T::*>, const Type *> {   \
        return &member_##field<T>;                                                                                                  \
    }                                                                                                                               \
    template <class> constexpr const Type *find_##field(...) { return &no_member; }
#define CUDA_HIP_FIND_MEMBER(field) find_##field<T>(0),
CUDA_HIP_MEMBERS(CUDA_HIP_DEFINE_MEMBER)
template <class T> constexpr const Type *members[] = {CUDA_HIP_MEMBERS(CUDA_HIP_FIND_MEMBER) nullptr};
#endif

template <class T> constexpr Type named() {
    if constexpr (__is_enum(T)) {
        return {"enum", signature<T>(), sizeof(T), alignof(T), parts<__underlying_type(T)>};
    } else if constexpr (!__is_class(T) && !__is_union(T)) {
        if constexpr (!std::is_arithmetic_v<T>) return {std::is_void_v<T> ? "void" : "other", signature<T>(), 0, 0, parts<>};
        else return {std::is_same_v<T, bool> ? "bool" : std::is_floating_point_v<T> ? "float"
                     : std::is_signed_v<T> ? "signed" : "unsigned",
                     signature<T>(), sizeof(T), alignof(T), parts<>};
    } else if constexpr (!is_complete<T>(0)) {
        return {"incomplete", signature<T>(), 0, 0, parts<>};
    } else {
        Type record = {!__is_trivially_constructible(T, const T &) ? "indirect record" : __is_empty(T) ? "empty record"
                       : __has_unique_object_representations(T) ? "dense record" : "record",
                       signature<T>(), sizeof(T), alignof(T), vector_element((T *)nullptr)};
        /* Only hand-written Rust has an array for a struct, and nobody writes a large one so. */
        if constexpr (CUDA_HIP_IS_HAND_WRITTEN && sizeof(T) <= 128 && __is_aggregate(T))
            record.parts = element<T, float, double, char, short, int, long long>();
#ifdef CUDA_HIP_MEMBERS
        record.members = members<T>;
#endif
        return record;
    }
}

/* In strict C++, the standard library does not count these as arithmetic. */
#ifdef __SIZEOF_INT128__
template <> constexpr Type type<__int128> = {"signed", signature<__int128>(), 16, alignof(__int128), parts<>};
template <> constexpr Type type<unsigned __int128> = {
    "unsigned", signature<unsigned __int128>(), 16, alignof(__int128), parts<>};
#endif

template <class T> constexpr Type type<T *> = {
    std::is_const_v<T> ? "const pointer" : "pointer", nullptr, sizeof(T *), alignof(T *), parts<T>};
template <> constexpr Type type<decltype(nullptr)> = type<void *>;
template <class T> constexpr Type type<T *__restrict> = type<T *>;
template <class T> constexpr Type type<T &> = type<T *>;
template <class T> constexpr Type type<T &&> = type<T *>;
template <class T> constexpr Type type<T[]> = {"array", nullptr, 0, alignof(T), parts<T>};
template <class T, std::size_t length> constexpr Type type<T[length]> = {"array", nullptr, sizeof(T) * length, alignof(T), parts<T>};

#define CUDA_HIP_FUNCTION(abi, is_variadic, ...)                               \
    template <class R, class... A> constexpr Type type<__VA_ARGS__> = {        \
        is_variadic "function " abi, nullptr, 0, 0, parts<R, A...>};
CUDA_HIP_FUNCTION("C", "", R(A...))
CUDA_HIP_FUNCTION("C", "", R(A...) noexcept)
CUDA_HIP_FUNCTION("C", "variadic ", R(A..., ...))
CUDA_HIP_FUNCTION("C", "variadic ", R(A..., ...) noexcept)
#if defined(__x86_64__) && !defined(_WIN32)
template <class R, class... A> using Win64 = R __attribute__((ms_abi)) (A...);
CUDA_HIP_FUNCTION("win64", "", Win64<R, A...>)
#endif

template <class T> struct Answer {
    const Type *type;
    long long number; /* -1 if the answer is `value`, and -2 if it is what `value` points to. */
    T value;
};

template <class T> struct Field {
    using Declared = std::remove_cv_t<T>;
    static constexpr long long displacement = 0;
};
template <class T, class Vector, unsigned index> struct Field<hip_impl::Scalar_accessor<T, Vector, index>> {
    using Declared = T;
    static constexpr long long displacement = index * sizeof(T);
};

/* The struct or union that a member is, holds an array of, or points to. */
template <class T> using Nested = std::remove_pointer_t<std::remove_all_extents_t<T>>;

template <class T> T decayed(T);

} // namespace cuda_hip_check

/* An explicit instantiation may name what is private, and its friend then tells of it. */
template <class Tag, class T, long long offset> struct cuda_hip_private {
    friend constexpr cuda_hip_check::Answer<char> cuda_hip_reveal(Tag) { return {&cuda_hip_check::type<std::remove_cv_t<T>>, offset, 0}; }
};

/* The user's macros are in force where these expand, so they use no name that one could have. */
#define CUDA_HIP_ANSWER(name, ...) extern "C" const cuda_hip_check::Answer<__VA_ARGS__> name
#define CUDA_HIP_TYPE(name, ...) CUDA_HIP_ANSWER(name, char) = {&cuda_hip_check::type<std::remove_cv_t<__VA_ARGS__>>, 0, 0};
#define CUDA_HIP_NUMBER(name, ...) CUDA_HIP_ANSWER(name, char) = {&cuda_hip_check::type<int>, __VA_ARGS__, 0};
#define CUDA_HIP_ADDRESS(name, ...) \
    CUDA_HIP_ANSWER(name, const void *) = {&cuda_hip_check::type<decltype(__VA_ARGS__)>, -1, (const void *)(__VA_ARGS__)};
#define CUDA_HIP_VALUE(name, ...)                                         \
    using name##_type = decltype(cuda_hip_check::decayed(__VA_ARGS__));   \
    CUDA_HIP_ANSWER(name, name##_type) = {&cuda_hip_check::type<name##_type>, -1, __VA_ARGS__};
#define CUDA_HIP_OBJECT(name, ...)                       \
    static constexpr const auto &name##_object = __VA_ARGS__; \
    CUDA_HIP_ANSWER(name, const void *) = {               \
        &cuda_hip_check::type<std::remove_cv_t<std::remove_reference_t<decltype(name##_object)>>>, -2, &name##_object};
#define CUDA_HIP_FIELD(name, member, ...)                                                  \
    using name##_record = __VA_ARGS__;                                                     \
    using name##_field = cuda_hip_check::Field<decltype(name##_record::member)>;           \
    CUDA_HIP_ANSWER(name, char) = {&cuda_hip_check::type<name##_field::Declared>,          \
                                   (long long)offsetof(name##_record, member) + name##_field::displacement, 0};
#define CUDA_HIP_PRIVATE_FIELD(name, member, ...)                                                                     \
    using name##_record = __VA_ARGS__;                                                                                \
    struct name##_tag { friend constexpr cuda_hip_check::Answer<char> cuda_hip_reveal(name##_tag); };                 \
    template struct cuda_hip_private<name##_tag, decltype(name##_record::member), offsetof(name##_record, member)>;   \
    CUDA_HIP_ANSWER(name, char) = cuda_hip_reveal(name##_tag{});
/* Inside a class, the bare name of a base stands for that base. No constant expression has its offset, but compilers fold this one. */
#define CUDA_HIP_BASE(name, base, ...)                                                                                \
    using name##_record = __VA_ARGS__;                                                                                \
    using name##_base = std::enable_if_t<std::is_base_of_v<name##_record::base, name##_record>, name##_record::base>; \
    CUDA_HIP_ANSWER(name, char) = {&cuda_hip_check::type<name##_base>, (long long)(name##_base *)(name##_record *)4096 - 4096, 0};
