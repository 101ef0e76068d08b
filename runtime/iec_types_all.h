/* The types under their IEC names. For each type T, __IEC_T_t holds a variable and its flags, and
   __IEC_T_p does so for one whose value is elsewhere. */

#ifndef IEC_TYPES_ALL_H
#define IEC_TYPES_ALL_H

#include "iec_types.h"

#ifndef TRUE
#define FALSE 0
#define TRUE 1
#endif

enum { __IEC_DEBUG_FLAG = 1, __IEC_FORCE_FLAG = 2, __IEC_RETAIN_FLAG = 4, __IEC_OUTPUT_FLAG = 8 };

#define __DECLARE_COMPLEX_STRUCT(T) \
  typedef struct { T value; IEC_BYTE flags; } __IEC_##T##_t; \
  typedef struct { T *value; IEC_BYTE flags; } __IEC_##T##_p;
#define __DECLARE_STRUCT_TYPE(T, fields) typedef struct { fields } T; __DECLARE_COMPLEX_STRUCT(T)
#define __DECLARE_ARRAY_TYPE(T, element, dimensions) __DECLARE_STRUCT_TYPE(T, element table dimensions;)
#define __DECLARE_DERIVED_TYPE(T, base) \
  typedef __IEC_##base##_p __IEC_##T##_p; typedef __IEC_##base##_t __IEC_##T##_t; typedef base T;

/* Applies a macro to each elementary type. */
#define __ANY(F) \
  F(REAL) F(LREAL) F(SINT) F(INT) F(DINT) F(LINT) F(USINT) F(UINT) F(UDINT) F(ULINT) F(TIME) \
  F(BYTE) F(WORD) F(DWORD) F(LWORD) F(BOOL) F(STRING) F(DATE) F(TOD) F(DT)

#define __stc_elementary(T) typedef IEC_##T T; __DECLARE_COMPLEX_STRUCT(T)
__ANY(__stc_elementary)

/* How a debugger describes a variable: held in place, behind a pointer, or behind a pointer to an output. */
#define __stc_descriptions(T) T##_ENUM, T##_P_ENUM, T##_O_ENUM,
typedef enum { __ANY(__stc_descriptions) UNKNOWN_ENUM } __IEC_types_enum;

#define __stc_size(T) sizeof(T),
static inline USINT __get_type_enum_size(__IEC_types_enum description) {
  static const USINT sizes[] = {__ANY(__stc_size) 0};
  return sizes[description / 3];
}

#endif
