/* Copies as many characters of this width as fit, and gives their number. */
static inline size_t stc_copy_counted(void *to, const void *from, size_t length, size_t capacity, size_t width) {
  if (length > capacity) length = capacity;
  memmove(to, from, length * width);
  return length;
}
