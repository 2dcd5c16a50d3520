// The toolkit that the code is written for. -DGPUJOB_CUDA_VERSION=7000 makes a newer toolkit
// build what CUDA 7.0 would, as far as it still offers the calls.
#pragma once

#include <cuda_runtime.h>

#ifndef GPUJOB_CUDA_VERSION
#define GPUJOB_CUDA_VERSION CUDART_VERSION
#endif
