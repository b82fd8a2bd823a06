/* The C++ half of the ABI check. Every answer is a `long long`; report.rs reads them in the same order. */
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace {

long long digest(const void *data, size_t size) {
    unsigned long long sum = 0;
    for (size_t i = 0; i < size; i++) sum = sum * 257 + static_cast<const unsigned char *>(data)[i];
    return sum;
}

template <class T> long long digest_of(const T &value) { return digest(&value, sizeof value); }

template <class T> long long fact(T value) { return (long long)value; }
long long fact(const char *text) { return digest(text, strlen(text) + 1); }

/* Converts to whatever a constructor takes. */
struct Argument {
    size_t value;
    template <class T> operator T() const { return (T)value; }
};

/* A type that is only declared is empty in Rust. */
template <class T, class = void> struct Layout {
    static constexpr long long size = 0, alignment = 1;
};
template <class T> struct Layout<T, decltype(void(sizeof(T)))> {
    static constexpr long long size = sizeof(T), alignment = alignof(T);
};

template <class T> T *blank() {
    alignas(T) static unsigned char bytes[sizeof(T)];
    return static_cast<T *>(memset(bytes, 0, sizeof bytes));
}

template <class Field> Field *address(Field &field) { return &field; }
/* Under g++, a member of HIP's vectors is a proxy, whose `&` converts to the element's address. */
template <template <class, class, unsigned> class Proxy, class Element, class Vector, unsigned index>
Element *address(Proxy<Element, Vector, index> &field) { return &field; }

} // namespace

#define LAYOUT(T) Layout<T>::size, Layout<T>::alignment
#define FIELD(T, path) \
    (char *)address(blank<T>()->path) - (char *)blank<T>(), (long long)sizeof *address(blank<T>()->path)
#define BITS(T, path) [] { T *value = blank<T>(); value->path = ~0u; return digest(value, sizeof(T)); }()

#define DEFINE_FACTS(...)                                 \
    extern "C" const long long *FACTS(size_t *count) {    \
        static const long long facts[] = {__VA_ARGS__};   \
        *count = sizeof facts / sizeof *facts;            \
        return facts;                                     \
    }
