// The library behind ../generator/constructs.h. It lacks `old`, as an older release of a real one would.
#include <cstdarg>
#include <cuda_runtime.h>
#include "constructs.h"

int level = 3;
const float weights[2] = {0.5f, 1.5f};

Status start(Handle *, Callback callback) {
    callback(level, nullptr);
    return STATUS_OK;
}

int sum(int count, ...) {
    va_list terms;
    va_start(terms, count);
    double total = 0;
    while (count--) total += va_arg(terms, double);
    va_end(terms);
    return total;
}

int renamed() { return 2; }
int grow(int count) { return count + 1; }
double inner::mangled(const Packed &packed) { return packed.value; }
extern "C" __attribute__((ms_abi)) int microsoft(int first, int second) { return first - second; }
