/* A small API in the vendors' style, for faulty.rs to get wrong. */
#define SAMPLE_RIGHT (1 << 4)
#define SAMPLE_ALL (~0u)
#define SAMPLE_FORGOTTEN ((void *)2)

#define sampleAlloc sampleAlloc_v2
#ifdef SAMPLE_PER_THREAD
#define sampleCopy sampleCopy_ptds
#endif

typedef struct __attribute__((aligned(16))) { float x, y, z, w; } SampleAligned;
typedef struct { int first, second; } SampleSwapped;
typedef struct { float x, y; } SamplePair;

int sampleAlloc(void);
int sampleCopy(SamplePair pair);
int sampleForgotten(void);
