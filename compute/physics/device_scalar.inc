// With -ftz=true, each is one instruction of the special-function unit, good to 1 or 2 ulp.
__device__ __forceinline__ float inv_sqrt(float x) { return rsqrtf(x); }
__device__ __forceinline__ float reciprocal(float x) { return __fdividef(1.0F, x); }
__device__ __forceinline__ float exp_of(float x) { return __expf(x); }
__device__ __forceinline__ float log_of(float x) { return __logf(x); }
__device__ __forceinline__ float abs_of(float x) { return fabsf(x); }
__device__ __forceinline__ float larger(float a, float b) { return fmaxf(a, b); }
