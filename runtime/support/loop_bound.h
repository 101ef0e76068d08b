/* How far harness.c has the next loop unwound. */
#ifndef STC_UNWIND
#define STC_UNWIND(bound)
#endif
