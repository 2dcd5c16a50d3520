// Which tensor instructions the device code that is being compiled may use.
#pragma once

#include "compat/version.h"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700 && GPUJOB_CUDA_VERSION >= 9000
#include <mma.h>
#define GPUJOB_WMMA
#if __CUDA_ARCH__ >= 800 && GPUJOB_CUDA_VERSION >= 11000
#define GPUJOB_WMMA_BF16
#endif
// Only in code for sm_90a, which run.sh asks for.
#if defined(__CUDA_ARCH_FEAT_SM90_ALL) && GPUJOB_CUDA_VERSION >= 12000
#define GPUJOB_WGMMA
#endif
#endif
