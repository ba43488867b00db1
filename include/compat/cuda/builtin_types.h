/* The types of the runtime API and the short vectors. */
#pragma once

#include "driver_types.h"
#include "vector_types.h"
