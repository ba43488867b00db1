/* The header of the driver API. Heddle has none of its functions; most programs include it only
 * from habit, or for the version. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12080
