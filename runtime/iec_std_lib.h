/* All that stc's C needs of a library. The standard functions are not here: the C holds those that it uses. */

#ifndef _IEC_STD_LIB_H
#define _IEC_STD_LIB_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "iec_types_all.h"

/* The runtime defines these, and sets the time before each call of config_run__. */
extern TIME __CURRENT_TIME;
extern BOOL __DEBUG;

#include "iec_std_FB.h"

#endif
