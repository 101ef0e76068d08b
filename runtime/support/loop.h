/* Starts each pass of a loop; a runtime may define it as a watchdog. C++ and clang take a loop with no
   effect to be finite, unless it holds something volatile. */
#ifndef STC_PASS
#if defined __clang__ || (defined __GNUC__ && defined __cplusplus)
#define STC_PASS() __asm__ __volatile__("")
#else
#define STC_PASS() ((void)0)
#endif
#endif
