/* What differs between targets. */
#define ALL_LONG (~0UL)
#define LONG_SIZE sizeof(long)

enum Plain { PLAIN = 1 };
enum Wide : unsigned long { WIDE = 1 };
struct Longs { char tag; long value; };

extern "C" __global__ void plain(long value);
__global__ void mangled(long value);
#ifdef __x86_64__
extern "C" __attribute__((ms_abi)) int microsoft(int value);
#endif
