/* The questions about types and fields once more, as assertions in a GPU's pass. Each brings the host's answer. */
#include <cstddef>
#include <type_traits>

namespace cuda_hip_check {
template <class T> using Nested = std::remove_pointer_t<std::remove_all_extents_t<T>>;

template <class T, std::size_t place> struct Layout {
    __attribute__((host)) __attribute__((device)) static constexpr bool is(std::size_t offset, std::size_t size, std::size_t alignment, bool is_float) {
        using Held = std::conditional_t<std::is_reference_v<T>, void *, T>;
        return place == offset && sizeof(Held) == size && alignof(Held) == alignment &&
               std::is_floating_point_v<std::remove_all_extents_t<Held>> == is_float;
    }
};
} // namespace cuda_hip_check

/* As in describe.h. */
template <int> struct cuda_hip_tag { friend auto cuda_hip_reveal(cuda_hip_tag); };
template <int line, class Layout> struct cuda_hip_private { friend auto cuda_hip_reveal(cuda_hip_tag<line>) { return Layout{}; } };

#define CUDA_HIP_TYPE(on_host, ...) static_assert(cuda_hip_check::Layout<__VA_ARGS__, 0>::is on_host, "cuda_hip_differs");
#define CUDA_HIP_FIELD(on_host, member, ...)                                                                              \
    static_assert(cuda_hip_check::Layout<decltype(std::remove_cv_t<__VA_ARGS__>::member), __builtin_offsetof(__VA_ARGS__, member)>::is on_host, \
                  "cuda_hip_differs");
#define CUDA_HIP_PRIVATE_FIELD(on_host, member, ...)                                                                              \
    template struct cuda_hip_private<__LINE__, cuda_hip_check::Layout<decltype(std::remove_cv_t<__VA_ARGS__>::member), __builtin_offsetof(__VA_ARGS__, member)>>; \
    static_assert(decltype(cuda_hip_reveal(cuda_hip_tag<__LINE__>{}))::is on_host, "cuda_hip_differs");
