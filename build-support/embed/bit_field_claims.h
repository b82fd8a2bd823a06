/* No constant expression tells where a bit field lies, but the optimiser knows. Each claim becomes a function that reads
   the field from known bytes, and calls one of two functions that do not exist. The object's symbols then show which. */
#define CUDA_HIP_EVERYWHERE __host__ __device__
#ifdef __GNUC__
#define CUDA_HIP_INLINE CUDA_HIP_EVERYWHERE __attribute__((always_inline))
#else
#define CUDA_HIP_INLINE CUDA_HIP_EVERYWHERE __forceinline__
#define __builtin_memset memset
#endif

/* The bytes of a record, all `cuda_hip_rest` but for a bit field in which only the top bit is set. */
template <class cuda_hip_T, int cuda_hip_start, int cuda_hip_width> struct cuda_hip_bytes {
    alignas(cuda_hip_T) unsigned char cuda_hip_each[sizeof(cuda_hip_T)];

    CUDA_HIP_INLINE const cuda_hip_T *cuda_hip_among(int cuda_hip_rest) {
        __builtin_memset(cuda_hip_each, cuda_hip_rest, sizeof(cuda_hip_T));
        cuda_hip_set(cuda_hip_at<cuda_hip_start>());
        return (const cuda_hip_T *)cuda_hip_each;
    }

    /* It is recursive, because a loop might not be unrolled. */
    template <int> struct cuda_hip_at {};
    template <int cuda_hip_bit> CUDA_HIP_INLINE void cuda_hip_set(cuda_hip_at<cuda_hip_bit>) {
        cuda_hip_each[cuda_hip_bit / 8] &= ~(1 << cuda_hip_bit % 8);
        cuda_hip_set(cuda_hip_at<cuda_hip_bit + 1>());
    }
    CUDA_HIP_INLINE void cuda_hip_set(cuda_hip_at<cuda_hip_start + cuda_hip_width - 1>) {
        cuda_hip_each[(cuda_hip_start + cuda_hip_width - 1) / 8] |= 1 << (cuda_hip_start + cuda_hip_width - 1) % 8;
    }
};

/* `cuda_hip_top` is what the top bit alone stands for. A field at another place, or of another width or sign, reads otherwise
   among zeros or among ones. */
#define CUDA_HIP_BITS(cuda_hip_name, cuda_hip_field, cuda_hip_top, ...)                                      \
    extern "C" CUDA_HIP_EVERYWHERE void cuda_hip_name##_holds();                                             \
    extern "C" CUDA_HIP_EVERYWHERE void cuda_hip_name##_fails();                                             \
    extern "C" CUDA_HIP_EVERYWHERE void cuda_hip_name##_asked() {                                            \
        cuda_hip_bytes<__VA_ARGS__> cuda_hip_zeros, cuda_hip_ones;                                           \
        typedef decltype(cuda_hip_top) cuda_hip_wide;                                                        \
        if ((cuda_hip_wide)cuda_hip_zeros.cuda_hip_among(0)->cuda_hip_field == cuda_hip_top &&               \
            (cuda_hip_wide)cuda_hip_ones.cuda_hip_among(255)->cuda_hip_field == cuda_hip_top)                \
            cuda_hip_name##_holds();                                                                         \
        else                                                                                                 \
            cuda_hip_name##_fails();                                                                         \
    }
