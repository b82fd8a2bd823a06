/* The C++ half of what the ABI check proves by running: values in real registers, and constructors' results. */
#include <cstring>

/* One function for each direction, because an echo would undo a mistake that both directions make.
   The number after the value shows whether both sides used the same registers for it. */
#define ROUND_TRIP(api, T)                                                    \
    extern "C" int abi_##api##_take_##T(void *seen, T value, int after) {     \
        memcpy(seen, &value, sizeof value);                                   \
        return after;                                                         \
    }                                                                         \
    extern "C" T abi_##api##_give_##T(const void *bytes) { return *static_cast<const T *>(bytes); }

/* Converts to whatever a constructor takes. */
struct Argument {
    size_t value;
    template <class T> operator T() const { return (T)value; }
};

/* A vector's members come first. What follows is padding, as in long4_32a where long has 32 bits. */
template <class T, class... Members> auto used_bytes(const T *vector, Members...) -> decltype(sizeof vector->x) {
    return sizeof...(Members) * sizeof vector->x;
}
inline size_t used_bytes(const void *, ...) { return ~size_t(0); }

#define CONSTRUCTOR(api, name, ...)                                        \
    extern "C" bool abi_##api##_##name(const void *in_rust, size_t size) { \
        auto value = name(__VA_ARGS__);                                    \
        size_t used = used_bytes(&value, __VA_ARGS__);                     \
        return size == sizeof value && memcmp(in_rust, &value, used < size ? used : size) == 0; \
    }
