/* What differs between targets. */
#define ALL_LONG (~0UL)
#define LONG_SIZE sizeof(long)

enum Plain { PLAIN = 1 };
enum Wide : unsigned long { WIDE = 1 };
enum Fixed : unsigned { LOW = 1, HIGH = 0x80000000 };
enum FixedSigned : int { POSITIVE = 1 };
enum : unsigned { UNNAMED_HIGH = 0x80000000 };
struct Longs { char tag; long value; };

extern "C" __global__ void plain(long value);
__global__ void mangled(long value);
#ifdef __x86_64__
extern "C" __attribute__((ms_abi)) int microsoft(int value);
#endif

/* On x86-64 Linux, GCC passes `Skewed` in memory and clang passes it in a register. */
struct Whole { long long bits : 32; };
#pragma pack(1)
struct Skewed { char tag; Whole whole; };
extern "C" void take(Skewed skewed);
