/* clang-tidy 14 cannot read CUDA 13's device headers, so this declares what the kernels use. */
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __forceinline__ inline __attribute__((always_inline))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(...)

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdint.h>

#define __CUDACC__

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 gridDim;

extern "C" int cudaConfigureCall(dim3 blocks, dim3 threads, size_t shared = 0,
                                 cudaStream_t stream = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3 blocks, dim3 threads, size_t shared = 0,
                                                cudaStream_t stream = nullptr);

__device__ uint4 make_uint4(unsigned x, unsigned y, unsigned z, unsigned w);
__device__ unsigned long long atomicAdd(unsigned long long *sum, unsigned long long value);
__device__ unsigned __ballot_sync(unsigned mask, bool vote);
__device__ size_t __cvta_generic_to_global(const void *address);
__device__ int __popc(unsigned bits);
__device__ unsigned min(unsigned a, unsigned b);
__device__ unsigned __funnelshift_l(unsigned low, unsigned high, int by);
__device__ unsigned __funnelshift_lc(unsigned low, unsigned high, int by);
__device__ unsigned __funnelshift_r(unsigned low, unsigned high, int by);
__device__ unsigned __funnelshift_rc(unsigned low, unsigned high, int by);
template <typename Value> __device__ Value __ldcg(const Value *address);
template <typename Value> __device__ Value __ldg(const Value *address);
template <typename Value> __device__ Value __shfl_sync(unsigned mask, Value value, int place);
template <typename Value> __device__ Value __shfl_up_sync(unsigned mask, Value value, int by);
template <typename Value> __device__ Value __shfl_down_sync(unsigned mask, Value value, int by);

__device__ double fma(double a, double b, double c);
__device__ double sqrt(double value);
__device__ double fabs(double value);
__device__ double floor(double value);
__device__ double rint(double value);
__device__ double exp(double value);
__device__ double log(double value);
__device__ double sin(double angle);
__device__ double cos(double angle);
__device__ double atan2(double y, double x);
__device__ double __hiloint2double(int high, int low);
__device__ int __double2hiint(double value);
__device__ int __double2loint(double value);
__device__ long long __double_as_longlong(double value);
__device__ void *memcpy(void *to, const void *from, size_t bytes);
__device__ float fma(float a, float b, float c);
__device__ float fabsf(float value);
__device__ float rintf(float value);
__device__ float powf(float base, float exponent);
__device__ float sqrtf(float value);
__device__ float cosf(float angle);
__device__ float hypotf(float x, float y);

#define _COOPERATIVE_GROUPS_H_
namespace cooperative_groups
{
struct grid_group {
    __device__ void sync() const;
};
__device__ grid_group this_grid();
} // namespace cooperative_groups
