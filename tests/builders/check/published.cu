// The C++ of published.rs: what real crates and bindgen's output stand for.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

struct Fp { uint32_t value; };
struct FpExt { Fp parts[4]; };
struct digest_t { Fp cells[8]; };
extern "C" void fold(const Fp *in, FpExt by, FpExt *out, digest_t *root);
extern "C" void grow(Fp *values, Fp first);

namespace geo { template <class T, int N> struct Tile { T cells[N]; }; }
template <class T> struct View { T *data; int len; };
template <class T> struct Node { Node *next; View<T> view; };
template <class T> struct Tagged { T value; char tag; char spare; };
template <class T> struct Shifty {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    T second, first;
#else
    T first, second;
#endif
};
struct Holder { View<Fp> cells; };
extern "C" void look(View<float> view, const Node<double> *list, geo::Tile<short, 3> *tile);
extern "C" void tag(Tagged<int> *tagged);
extern "C" void shift(Shifty<int> *shifty);

struct Restricted { const float *__restrict__ x; float *const __restrict__ y; };

class Forward;
struct Whole { long n; };
struct Base { int id; };
namespace geo { struct Other { double weight; }; }
struct Derived : Base, geo::Other { char own; };
struct Inner { float x; };
union Either { Inner inner; struct { short low, high; }; };
struct measure { int bytes; };
extern "C" int measure(struct measure *result, Forward *forward);
extern "C" void consume(Base &&base);

class Secret {
    long key;
  protected:
    int count = 0;
    char flag;
  public:
    static int total;
    int get() const { return count; }
    void (*callback)(int);
};

enum Level { LOW, HIGH };
struct Bits { Level level : 2; };
static const size_t *const NONE = NULL;
#define GREETING "hello"
