/* The __SYSTEM.ExceptionCode of the fault that is being raised, or 0, and its place and cause. One that
   nothing catches goes to the hook, and no program runs again until config_init__. */
extern UDINT stc_fault;
extern const char *stc_fault_text;
extern void (*stc_fault_hook)(UDINT code, const char *text);
static inline void stc_raise(UDINT code, const char *text) {
  stc_fault = code;
  stc_fault_text = text;
}
