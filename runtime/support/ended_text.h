/* Strings that end at a zero, with characters one or two bytes wide. */
static inline size_t stc_length(const void *text, size_t limit, size_t width) {
  const BYTE *bytes = (const BYTE *)text;
  size_t length = 0;
  while (length < limit && (bytes[length * width] || bytes[length * width + width - 1])) length++;
  return length;
}
static inline void stc_copy_ended(void *to, const void *from, size_t capacity, size_t width) {
  size_t size = stc_length(from, capacity, width) * width;
  memmove(to, from, size);
  memset((BYTE *)to + size, 0, width);
}
