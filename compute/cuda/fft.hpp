#pragma once

#include <cuda_runtime_api.h>

#include "compute/model/fft.hpp"

namespace molvolt::cuda {

class CuFft final : public Fft {
 public:
  CuFft(const Vec3<int>& shape, cudaStream_t first_stream)
      : stream(first_stream), forward_(shape, true), backward_(shape, false) {}

  void forward(float* values, Wave<float>* waves) override;
  void backward(Wave<float>* waves, float* values) override;

  cudaStream_t stream;

 private:
  struct Plan {
    Plan(const Vec3<int>& shape, bool forward);
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;
    ~Plan();
    int handle = 0;
  };

  Plan forward_, backward_;
};

}  // namespace molvolt::cuda
