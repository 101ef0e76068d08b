/* Clears a string. GCC does each half with a few stores, but the whole with an instruction that is slow to start. */
static inline void stc_clear_text(void *text, size_t size) {
  memset(text, 0, size / 2);
  memset((BYTE *)text + size / 2, 0, size - size / 2);
}
