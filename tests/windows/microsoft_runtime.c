/* What Rust's standard library and NVIDIA's archives take from Microsoft's static C runtime, and MinGW's lacks. */
#include <stdint.h>

int _fltused;

/* Stack probes: MinGW's do the same under another name. */
__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");

/* A panic's type descriptor points at this, and nothing reads it. */
const void *type_info_vftable __asm__("\"??_7type_info@@6B@\"");

/* /GS, with no checking. */
uintptr_t __security_cookie = 0x2b992ddfa232;
__asm__(".text\n.globl __security_check_cookie\n__security_check_cookie: ret");
int __GSHandlerCheck(void) { return 1; /* ExceptionContinueSearch */ }
