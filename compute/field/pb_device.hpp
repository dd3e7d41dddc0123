#pragma once

#include <memory>

#include "compute/core/errors.hpp"
#include "compute/device/device_array.hpp"
#include "compute/ops/pb_kernels.hpp"

namespace molvolt {

// A PbDevice is a device with its Poisson–Boltzmann kernels, and the ways in which the solver's parts all use them.
class PbDevice {
 public:
  explicit PbDevice(Device& on) : device(on), kernels(on.make_pb_kernels()), word_(on) {}

  Device& device;
  const std::unique_ptr<PbKernels> kernels;

  template <class T>
  T* fill(T* elements, Index count, int byte = 0) {
    kernels->fill_bytes(elements, byte, count * Index{sizeof(T)});
    return elements;
  }

  // Calls run(word) with a word in the device's memory whose bytes are all `byte`, and returns what that leaves in it.
  template <class Run>
  unsigned reduce(int byte, Run run) {
    run(fill(word_.resize(1), 1, byte));
    return word_.download()[0];
  }

 private:
  DeviceArray<unsigned> word_;
};

// A DeviceList is an array that device ops append to.
template <class T>
class DeviceList : public DeviceArray<T> {
 public:
  explicit DeviceList(PbDevice& on) : DeviceArray<T>(on.device), on_(on), count_(on.device) {}

  // Calls run(list) until there has been room for all that it appends. The array then has those elements.
  template <class Run>
  void collect(Index guess, Run run) {
    for (Index room = std::max(guess, this->capacity());; room = this->capacity()) {
      run(AppendList<T>{this->resize(room), on_.fill(count_.resize(1), 1), static_cast<int>(room)});
      const int count = count_.download()[0];
      if (count >= AppendList<T>::kGivenUp)
        throw AtomError(
            "the surface has too many parts; the atoms lie on each other, or their radii are far too large");
      this->resize(count);
      if (count <= room) return;
    }
  }

 private:
  PbDevice& on_;
  DeviceArray<int> count_;
};

}  // namespace molvolt
