/* One of each construct that is left out, and `kept`, which only points to one. */
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))
#define EXPORT __attribute__((visibility("default")))
#define ORIGIN { 0, 0 }
#define WITH_ZERO "a\0b"

template <class T> struct Pair { T first, second; };
typedef Pair<float> FloatPair;
struct Base { int value; void reset(); };
struct Derived : private Base {};
struct Shared : virtual Base {};
struct Twice : Base, FloatPair {};
struct Hiding : Base { union { int value; }; };
template <class T> struct Over : T {};
typedef Over<Base> OverBase;
struct Padded { int whole; char last; Padded() = default; };
struct Reusing : Padded { char next; };
struct Virtual { virtual void run(); };
struct Owning { int *data; ~Owning(); };
struct Holder { Derived derived; };
typedef float Aligned __attribute__((aligned(16)));
typedef float Lanes __attribute__((vector_size(16)));

extern thread_local int per_thread;
extern __device__ int on_device;
static int TABLE[2] = {1, 2};

extern "C" long double precise(void);
extern "C" void by_value(Owning owning);
extern "C" void kept(Owning *owning);
extern "C" void listed(__builtin_va_list arguments);
void overloaded(int);
void overloaded(float);
inline int twice(int value) { return 2 * value; }
__device__ int lane() { return threadIdx.x; }
template <class T> __global__ void generic(T *values) { values[blockIdx.x] = 0; }
static __global__ void local() { generic<<<1, 1>>>((int *)0); }
