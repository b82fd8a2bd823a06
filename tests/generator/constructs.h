/* One of each construct that comes out right. constructs.txt is its Rust, for x86-64 Linux. */
#pragma once

/** The first flag of ::start(). */
#define FLAG_A 1
#define FLAG_B (1 << 4) /**< The second. */
#define BOTH (FLAG_A | FLAG_B)
#define NEGATIVE (-1)
#define HALF_OF_ALL ((size_t)-1 >> 1)
#define EPSILON 1e-3
#define THIRD (1.0f / 3)
#define LETTER 'a'
#define GREETING ("tab\t" "é")
#define PARAMS_SIZE sizeof(struct Params)
#define NO_HANDLE ((Handle)-1)
#define ENABLED true

/** How many there are. */
static const int COUNT = 4;
constexpr double RATIO = COUNT / 8.0;
static const char LABEL[] = "label";

typedef enum { STATUS_OK, STATUS_NO_LIBRARY, STATUS_NO_FUNCTION } Status;
enum __attribute__((packed)) Tiny { TINY = 200 };
enum Part { name, size };
#define SMALL TINY
enum class Mode : signed char { None = -1, Fast };
enum class Shape { None, Round };
enum { ANONYMOUS = 3 };
constexpr Mode DEFAULT_MODE = Mode::Fast;

typedef struct Context *Handle;
typedef void (*Callback)(int status, void *data);

struct Params {
    char type;
    /** What to multiply by. */
    float4 scale;
    union { int whole; float real; };
    enum Side { Left, Right } side;
};

struct Bits { unsigned low : 3, high : 5; bool flag : 1; };
struct __attribute__((packed)) Packed { char tag; int value; };
struct Arguments { int count; };

extern "C" {
extern int level;
extern const float weights[2];

/** Starts. */
Status start(Handle *handle, Callback callback);
int sum(int count, ...);
int renamed(void) __asm__("renamed_v2");
__attribute__((deprecated)) Shape old(void);
#define grow grow_v2
/**
 * \brief Grows. clang attaches no comment to a renamed function, or across a condition.
 * \param COUNT - How much
 */
#if 0
int grow(long);
#else
int grow(int COUNT);
#endif

__global__ void affine(float *values, Params params, char last);
}

namespace inner {
double mangled(const Packed &packed);
__global__ void scale(Arguments arguments, Mode mode);
}
