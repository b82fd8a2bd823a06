/* In C, HIP's headers expect these of their user. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
