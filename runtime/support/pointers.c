const stc_object *stc_locals;

/* The variables last found, which a loop is likely to ask for again. */
static stc_object stc_recent[4];
static unsigned stc_next_recent;

static inline size_t stc_room_within(ULINT address, uintptr_t start, size_t size) {
  return address - start < size ? (size_t)(size - (address - start)) : 0;
}

static inline size_t stc_room_in_known(ULINT address) {
  size_t room = 0;
  for (const stc_object *local = stc_locals; local && !room; local = local->outer) {
    room = stc_room_within(address, local->start, local->size);
  }
  for (int i = 0; i < 4 && !room; i++) {
    room = stc_room_within(address, stc_recent[i].start, stc_recent[i].size);
  }
  return room;
}

static inline size_t stc_found(ULINT address, uintptr_t start, size_t size) {
  stc_object *recent = &stc_recent[stc_next_recent++ % 4];
  recent->start = start;
  recent->size = size;
  return stc_room_within(address, start, size);
}

#define stc_holds(variable) stc_room_within(address, (uintptr_t)&(variable), sizeof(variable))
#define stc_look_in(variable) \
  if (stc_holds(variable)) return stc_found(address, (uintptr_t)&(variable), sizeof(variable))
