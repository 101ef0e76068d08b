/* Some addresses overlap, and the runtime holds each apart. Whatever writes one, the runtime included, then
   calls stc_share to bring the others up to date. */
#define STC_OVERLAPS
static inline void stc_copy_bits(void *to, size_t to_bit, const void *from, size_t from_bit, size_t count) {
  for (; count > 0; count--, to_bit++, from_bit++) {
    BYTE *byte = (BYTE *)to + to_bit / 8;
    unsigned bit = ((const BYTE *)from)[from_bit / 8] >> from_bit % 8 & 1U;
    *byte = (BYTE)((*byte & ~(1U << to_bit % 8)) | bit << to_bit % 8);
  }
}
