/* Programs include this by habit. A CUDA file already sees what it stands for. */
#pragma once

#include "cuda_runtime.h"
