#pragma once

#include "compute/core/vec3.hpp"

namespace molvolt {

// A Wave is one complex coefficient of a Fourier transform.
template <class T>
struct alignas(2 * sizeof(T)) Wave {
  T real, imaginary;
};

// A real array's spectrum holds only half of the waves along z, which runs fastest.
MOLVOLT_HOST_DEVICE Vec3<int> spectrum_of(const Vec3<int>& shape) { return {shape.x, shape.y, shape.z / 2 + 1}; }
MOLVOLT_HOST_DEVICE Index count_of(const Vec3<int>& shape) { return Index{shape.x} * shape.y * shape.z; }

// An Fft does Fourier transforms of one shape, in a device's memory. Neither direction divides by the size, and a call
// may return while its work is still queued.
class Fft {
 public:
  virtual ~Fft() = default;
  virtual void forward(float* values, Wave<float>* waves) = 0;
  virtual void backward(Wave<float>* waves, float* values) = 0;  // overwrites the waves
};

}  // namespace molvolt
