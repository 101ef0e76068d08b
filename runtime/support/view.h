/* The memory at an address as any type, with no rule of alignment or aliasing in the way. */
#define stc_at(type, address) (((stc_view_##type *)(uintptr_t)(address))->value)
