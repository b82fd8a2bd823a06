/* In C, the header expects this of its user. */
#include <stdbool.h>

#include <hip/hiprtc.h>
