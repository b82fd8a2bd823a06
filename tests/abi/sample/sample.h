/* A small API in the vendors' style, for faulty.rs to get wrong. */
#include <stddef.h>

#define SAMPLE_RIGHT (1 << 4)
#define SAMPLE_ALL (~0u)
#define SAMPLE_NARROW 64
#define SAMPLE_SIGNED_FLAG 2
#define SAMPLE_NEXT 3
#define SAMPLE_EPSILON 1e-3
#define SAMPLE_NAME "sample"
#define SAMPLE_FORGOTTEN ((void *)2)

#define sampleAlloc sampleAlloc_v2
#ifdef SAMPLE_PER_THREAD
#define sampleCopy sampleCopy_ptds
#endif

typedef struct __attribute__((aligned(16))) { float x, y, z, w; } SampleAligned;
typedef struct { int first, second; } SampleSwapped;
typedef struct { float x, y; } SamplePair;
typedef struct { double wide; int count, spare; } SampleShort;
typedef enum __attribute__((packed)) { SAMPLE_SMALL = 1 } SampleSmall;
typedef unsigned long long SampleAddress;
typedef void (*SampleCallback)(int status, void *data);

static inline SampleShort make_SampleShort(double wide, int count) {
    SampleShort value = {wide, count, 7};
    return value;
}

#ifdef __cplusplus
extern "C" {
#endif
extern int sampleLevel;

int sampleAlloc(void);
int sampleCopy(SamplePair pair);
int sampleForgotten(void);
int sampleCount(int first, int second);
int sampleOrder(int count, float scale);
int sampleResult(void);
int sampleConst(const int *values);
int sampleLog(const char *format, ...);
int sampleConvention(void);
int sampleNotify(void (*callback)(unsigned long long bytes));
#ifdef __cplusplus
}
#endif
