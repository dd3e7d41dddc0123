#pragma once

// Marks code that the CPU and the CUDA back ends share.
#ifdef __CUDACC__
#define MOLVOLT_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define MOLVOLT_HOST_DEVICE __attribute__((always_inline)) inline
#endif

// Asks for a loop to be unrolled, so that the arrays it indexes can live in registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define MOLVOLT_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define MOLVOLT_UNROLL
#else
#define MOLVOLT_UNROLL _Pragma("GCC unroll 32")
#endif
