#pragma once

#include <memory>

#include "compute/core/fft.hpp"
#include "compute/cpu/thread_pool.hpp"

namespace molvolt::cpu {

// FftParts does a transform in three dimensions, in parts that threads can share. T is float or double.
template <class T>
struct FftParts {
  Vec3<int> shape;
  int row;  // the stride from one row of values to the next
  T* values;
  Wave<T>* waves;

  void planes(bool forward, int begin, int end) const;  // along y and z, for this range of x
  void across(bool forward, int begin, int end) const;  // along x, for this range of y
};

std::unique_ptr<Fft> make_fft(ThreadPool& pool, const Vec3<int>& shape);

}  // namespace molvolt::cpu
