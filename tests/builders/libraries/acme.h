// An invented library in two files, `acme_core` and `acme_image`. The first needs `acme_base`, from another folder.
#include <stdint.h>
#include "pictures/api.h"

#define ACME_VERSION(major, minor) ((major) * 100 + (minor))
#define ACME_CONFIG_INITIALIZER {sizeof(AcmeConfig), -1, "de" "fault", ACME_BUSY, 5, -2, {.share = 0.5f}, {{1, 2}, {3, 4}}}
#define ACME_ORIGIN AcmePoint{3, -4}

typedef enum { ACME_OK, ACME_NO_LIBRARY, ACME_NO_FUNCTION, ACME_BUSY } AcmeCode;
typedef uint32_t AcmeFlatStatus;
typedef struct { int detail; struct { AcmeCode code; } inner; void *data; } AcmeError;
typedef struct { short x, y; } AcmePoint;
typedef struct {
    uint64_t size;
    int type;
    const char *name;
    AcmeCode code;
    unsigned low : 3;
    int high : 4;
    union { int whole; float share; };
    AcmePoint corners[2];
} AcmeConfig;
typedef struct { uint32_t first; uint8_t rest[4]; } AcmeGuid;

static const AcmeGuid ACME_H264 = {0x6bc82762, {0xaa, 0, 0x1e}};
static const struct { int steps; } ACME_DEFAULTS = {3};
static const double ACME_WEIGHTS[] = {0.25, 0.75};
static const struct { int *place; } ACME_SOMEWHERE = {new int};

int acmeMangled(int);
extern "C" {
AcmeError acmeOpen(void);
AcmeFlatStatus acmeFlat(void);
AcmeCode acmeInit_internal(int size, double scale, int *out);
AcmeCode acmeLacking(void);
int acmePrint(const char *, ...);
}

static inline AcmeCode acmeInit(int *out) { return acmeInit_internal(sizeof *out, 1.5, out); }
inline int acmeTwice(int (*callback)(int), const AcmePoint &point) { return 2 * callback(point.x) + acmeMangled(point.y); }
static inline int printAcme() { return acmePrint("x"); }
#if __cplusplus >= 202002L
#define ACME_IS_NEW 1
#endif
