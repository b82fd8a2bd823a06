// The symbols behind sample.h, with the older one that a real library keeps too.
#define DEFINE(name) extern "C" const char *name() { return #name; }
DEFINE(sampleAlloc)
DEFINE(sampleAlloc_v2)
DEFINE(sampleCopy)
DEFINE(sampleCopy_ptds)
DEFINE(sampleCount)
DEFINE(sampleOrder)
DEFINE(sampleResult)
DEFINE(sampleConst)
DEFINE(sampleLog)
DEFINE(sampleConvention)
DEFINE(sampleNotify)
