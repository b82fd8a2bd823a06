// The symbols behind sample.h, with the older one that a real library keeps too.
extern "C" {
int sampleAlloc() { return 1; }
int sampleAlloc_v2() { return 2; }
int sampleCopy() { return 3; }
int sampleCopy_ptds() { return 4; }
}
