/* HIP 7's hip_bf16.h and hip_fp8.h compute with these types, which an older libclang cannot. Bindings need only their
   size there. Whatever else has one of these enums is left out, as it would be with the real type. */
#if __clang_major__ < 17
enum cuda_hip_lacks___bf16 : unsigned short {};
#define __bf16 cuda_hip_lacks___bf16
#endif
#if __clang_major__ < 15 && defined(__x86_64__)
enum cuda_hip_lacks__Float16 : unsigned short {};
#define _Float16 cuda_hip_lacks__Float16
#endif
