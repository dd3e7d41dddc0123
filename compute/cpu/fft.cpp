// PocketFFT (BSD) does the work. It comes with gemmi, and unlike FFTW it does not bind molvolt to the GPL.
#include "compute/cpu/fft.hpp"

#define POCKETFFT_CACHE_SIZE 16
#define POCKETFFT_NO_MULTITHREADING
#include <gemmi/third_party/pocketfft_hdronly.h>

namespace molvolt::cpu {
namespace {

pocketfft::shape_t sizes(int x, int y, int z) {
  return {static_cast<std::size_t>(x), static_cast<std::size_t>(y), static_cast<std::size_t>(z)};
}

template <class Element>
pocketfft::stride_t strides(Index rows, Index row) {
  constexpr Index kBytes = sizeof(Element);
  return {rows * row * kBytes, row * kBytes, kBytes};
}

// A PooledFft shares each transform among a pool's threads.
class PooledFft final : public Fft {
 public:
  PooledFft(ThreadPool& pool, const Vec3<int>& shape) : pool_(pool), shape_(shape) {}

  void forward(float* values, Wave<float>* waves) override {
    run({shape_, shape_.z, values, waves}, &FftParts<float>::planes, true, shape_.x);
    run({shape_, shape_.z, values, waves}, &FftParts<float>::across, true, shape_.y);
  }

  void backward(Wave<float>* waves, float* values) override {
    run({shape_, shape_.z, values, waves}, &FftParts<float>::across, false, shape_.y);
    run({shape_, shape_.z, values, waves}, &FftParts<float>::planes, false, shape_.x);
  }

 private:
  void run(const FftParts<float>& parts, void (FftParts<float>::*part)(bool, int, int) const, bool forward, int count) {
    const int tasks = static_cast<int>(std::clamp<Index>(count_of(shape_) / 4096, 1, pool_.threads()));
    pool_.run(tasks, [&](Index task) {
      (parts.*part)(forward, static_cast<int>(count * task / tasks), static_cast<int>(count * (task + 1) / tasks));
    });
  }

  ThreadPool& pool_;
  Vec3<int> shape_;
};

}  // namespace

template <class T>
void FftParts<T>::planes(bool forward, int begin, int end) const {
  const int half = spectrum_of(shape).z;
  T* real = values + Index{begin} * shape.y * row;
  auto* complex = reinterpret_cast<std::complex<T>*>(waves) + Index{begin} * shape.y * half;
  const auto real_strides = strides<T>(shape.y, row);
  const auto complex_strides = strides<Wave<T>>(shape.y, half);
  if (forward)
    pocketfft::r2c(sizes(end - begin, shape.y, shape.z), real_strides, complex_strides, 2, true, real, complex, T(1));
  pocketfft::c2c(sizes(end - begin, shape.y, half), complex_strides, complex_strides, {1}, forward, complex, complex,
                 T(1));
  if (!forward)
    pocketfft::c2r(sizes(end - begin, shape.y, shape.z), complex_strides, real_strides, 2, false, complex, real, T(1));
}

template <class T>
void FftParts<T>::across(bool forward, int begin, int end) const {
  const int half = spectrum_of(shape).z;
  auto* complex = reinterpret_cast<std::complex<T>*>(waves) + Index{begin} * half;
  const auto complex_strides = strides<Wave<T>>(shape.y, half);
  pocketfft::c2c(sizes(shape.x, end - begin, half), complex_strides, complex_strides, {0}, forward, complex, complex,
                 T(1));
}

template struct FftParts<float>;
template struct FftParts<double>;

std::unique_ptr<Fft> make_fft(ThreadPool& pool, const Vec3<int>& shape) {
  return std::make_unique<PooledFft>(pool, shape);
}

}  // namespace molvolt::cpu
