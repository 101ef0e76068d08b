/* These warnings are about the PLC program, which may leave a variable unused or compare one with itself,
   or about paths that its guards rule out. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Waddress-of-packed-member"
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wself-assign"
#else
#pragma GCC diagnostic ignored "-Wbool-compare"
#endif
