/* An invented driver API. With this as their toolkit, the released commits a53f1ab, e55678f and 2bce469 saved the files
   in format-1-released, format-2-released and format-3-released. */
#include <stdint.h>
#define CUDA_VERSION 99000
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cuWait cuWait_ptsz
#endif
#define cuStart cuInit
#define CU_STREAM_LEGACY ((CUstream)1)

typedef uint64_t cuuint64_t;
typedef struct CUstream_st *CUstream;
/** A status. */
typedef enum Status { CUDA_SUCCESS, CUDA_ERROR_NOT_INITIALIZED = 3, CUDA_ERROR_NOT_FOUND = 500 } CUresult;
enum Flags { CU_GET_PROC_ADDRESS_LEGACY_STREAM = 1, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM };
typedef struct { union { int id; float weight; }; } Record;

CUresult cuInit(unsigned flags);
CUresult cuWait(CUstream stream, void (*done)(Record *));
const char *cuText(void);
