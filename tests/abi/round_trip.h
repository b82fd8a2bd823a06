/* One function for each direction, because an echo would undo a mistake that both directions make.
   The number after the value shows whether both sides used the same registers for it. */
#include <cstring>

#define ROUND_TRIP(api, T)                                                    \
    extern "C" int abi_##api##_take_##T(void *seen, T value, int after) {     \
        memcpy(seen, &value, sizeof value);                                   \
        return after;                                                         \
    }                                                                         \
    extern "C" T abi_##api##_give_##T(const void *bytes) { return *static_cast<const T *>(bytes); }
