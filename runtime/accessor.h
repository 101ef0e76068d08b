/* How the generated C declares, initialises, reads and writes variables. A forced variable ignores writes.
   `path` leads from a variable to a field or an element of it, and may be empty. */

#ifndef __ACCESSOR_H
#define __ACCESSOR_H

#ifdef __GNUC__
#define __stc_is_forced(variable) __builtin_expect((variable).flags & __IEC_FORCE_FLAG, 0)
#else
#define __stc_is_forced(variable) ((variable).flags & __IEC_FORCE_FLAG)
#endif

#define __DECLARE_VAR(T, name) __IEC_##T##_t name;
#define __DECLARE_LOCATED(T, name) __IEC_##T##_p name;
#define __DECLARE_EXTERNAL(T, name) __DECLARE_LOCATED(T, name)
#define __DECLARE_EXTERNAL_FB(POU, name) POU##_data__ *name;

/* A global is DOMAIN__NAME. Code that does not know its domain reaches it through functions. */
#define __stc_global(T, name, variable, address) \
  T *__GET_GLOBAL_##name(void) { return address; } \
  IEC_BYTE __IS_GLOBAL_##name##_FORCED(void) { return __stc_is_forced(variable); }
#define __DECLARE_GLOBAL(T, domain, name) \
  __DECLARE_VAR(T, domain##__##name) __stc_global(T, name, domain##__##name, &domain##__##name.value)
#define __DECLARE_GLOBAL_LOCATED(T, domain, name) \
  __DECLARE_LOCATED(T, domain##__##name) __stc_global(T, name, domain##__##name, domain##__##name.value)
#define __DECLARE_GLOBAL_FB(POU, domain, name) \
  POU##_data__ domain##__##name; \
  POU##_data__ *__GET_GLOBAL_##name(void) { return &domain##__##name; }
#define __DECLARE_GLOBAL_LOCATION(T, location) extern T *location;
#define __DECLARE_GLOBAL_PROTOTYPE(T, name) T *__GET_GLOBAL_##name(void);
#define __DECLARE_GLOBAL_PROTOTYPE_FB(POU, name) __DECLARE_GLOBAL_PROTOTYPE(POU##_data__, name)

#define __INIT_RETAIN(variable, retain) if (retain) (variable).flags |= __IEC_RETAIN_FLAG;
#define __INIT_VAR(variable, initial, retain) (variable).value = initial; __INIT_RETAIN(variable, retain)
#define __INIT_LOCATED(T, location, variable, retain) __INIT_VAR(variable, location, retain)
#define __INIT_EXTERNAL(T, global, variable, retain) __INIT_VAR(variable, __GET_GLOBAL_##global(), retain)
#define __INIT_EXTERNAL_FB(POU, global, variable, retain) variable = __GET_GLOBAL_##global();

#define __GET_VAR(variable, ...) (variable).value __VA_ARGS__
#define __GET_LOCATED(variable, ...) (*(variable).value) __VA_ARGS__
#define __GET_EXTERNAL __GET_LOCATED

#define __SET_VAR(owner, name, path, ...) \
  if (!__stc_is_forced(owner name)) __GET_VAR(owner name, path) = __VA_ARGS__
#define __SET_LOCATED(owner, name, path, ...) \
  if (!__stc_is_forced(owner name)) __GET_LOCATED(owner name, path) = __VA_ARGS__
#define __SET_EXTERNAL(owner, name, path, ...) \
  { \
    IEC_BYTE __IS_GLOBAL_##name##_FORCED(void); \
    if (!__IS_GLOBAL_##name##_FORCED()) __SET_LOCATED(owner, name, path, __VA_ARGS__); \
  }

#endif
