// What a CUDA file sees without including anything. `heddle cc` puts this before every such file.
#pragma once

// The device's overloads of library functions come before the headers that declare the host's.
#include "c_library.h"
#include "math_standard.h"

// nvcc provides these, and programs rely on it.
#include <limits.h>
#include <math.h>
#include <new>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cuda_runtime.h>

#include "atomics.h"
#include "block.h"
#include "conversions.h"
#include "device_launch.h"
#include "integer.h"
#include "math_extra.h"
#include "memory.h"
#include "min_max.h"
#include "packed.h"
#include "rounding.h"
#include "warp.h"
