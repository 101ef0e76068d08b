static void stc_abort(UDINT code, const char *text) {
  fprintf(stderr, "%s (fault 16#%lX)\n", text, (unsigned long)code);
  abort();
}

UDINT stc_fault;
const char *stc_fault_text = "";
void (*stc_fault_hook)(UDINT code, const char *text) = stc_abort;
