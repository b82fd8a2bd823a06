/* Rust's standard library takes its random numbers from this system library, which Wine 8 lacks. */
#include <windows.h>
#include <ntsecapi.h>

BOOL ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, (ULONG)count); }
