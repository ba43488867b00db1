/* Another name for the one header of NVTX. */
#pragma once

#include <nvtx3/nvToolsExt.h>
