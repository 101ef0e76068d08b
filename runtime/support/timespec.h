/* Times are computed in nanoseconds. */
static inline LINT stc_ns(IEC_TIMESPEC time) {
  return (LINT)((ULINT)time.tv_sec * 1000000000U + (ULINT)time.tv_nsec);
}
static inline IEC_TIMESPEC stc_timespec(LINT ns) {
#ifdef STC_UNSPLIT_TIME /* spares a solver the division */
  IEC_TIMESPEC time = {0, ns};
#else
  IEC_TIMESPEC time = {0, (long)ns};
  if ((ULINT)ns >= 1000000000U) {
    time.tv_sec = ns / 1000000000;
    time.tv_nsec = ns % 1000000000;
  }
#endif
  return time;
}
/* The runtime has just written the fields one by one, and a processor stalls if it then reads both at once. */
static inline IEC_TIMESPEC stc_now(void) {
  const volatile IEC_TIMESPEC *clock = &__CURRENT_TIME;
  IEC_TIMESPEC time = {clock->tv_sec, clock->tv_nsec};
  return time;
}
