/* The loop of the library's __SPLICE, as three copies. No position is past `total`, except `middle`. */
static inline void stc_splice(void *to, const void *outer, const void *inner, size_t head, size_t middle,
                              size_t tail, size_t total, size_t width) {
  if (middle > total) middle = total;
  if (head > 0) memcpy(to, outer, head * width);
  if (middle > head) memcpy((BYTE *)to + head * width, inner, (middle - head) * width);
  if (total > middle) memcpy((BYTE *)to + middle * width, (const BYTE *)outer + tail * width, (total - middle) * width);
}
