/* Timers come in numbers, and one copy of the code is faster than a piece of it at each call. */
#ifdef __GNUC__
#define stc_called static __attribute__((noinline, unused))
#else
#define stc_called static inline
#endif
