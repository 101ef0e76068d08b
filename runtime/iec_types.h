/* The elementary types, under names that clash with no system header. */

#ifndef IEC_TYPES_H
#define IEC_TYPES_H

#include <stdint.h>

typedef int8_t IEC_SINT;
typedef int16_t IEC_INT;
typedef int32_t IEC_DINT;
typedef int64_t IEC_LINT;
typedef uint8_t IEC_USINT, IEC_BYTE, IEC_BOOL;
typedef uint16_t IEC_UINT, IEC_WORD;
typedef uint32_t IEC_UDINT, IEC_DWORD;
typedef uint64_t IEC_ULINT, IEC_LWORD;
typedef float IEC_REAL;
typedef double IEC_LREAL;

/* A duration, or a time since 1970 or since midnight. Both fields have the sign of the whole. */
typedef struct {
  long tv_sec, tv_nsec;
} IEC_TIMESPEC;
typedef IEC_TIMESPEC IEC_TIME, IEC_DATE, IEC_TOD, IEC_DT;

#define STR_MAX_LEN 126
typedef uint8_t __strlen_t;
typedef struct {
  __strlen_t len;
  uint8_t body[STR_MAX_LEN];
} IEC_STRING;

#endif
