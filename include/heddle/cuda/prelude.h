// What a CUDA file sees without including anything. `heddle cc` puts this before every such file.
#pragma once

#include <cuda_runtime.h>

#include "block.h"
