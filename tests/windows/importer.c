/* A library that cannot load without the fake driver. */
int cuInit(unsigned flags);
int start(void) { return cuInit(0); }
