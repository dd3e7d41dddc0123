#pragma once

#include <span>
#include <vector>

#include "compute/device/device.hpp"

namespace molvolt {

// A DeviceArray owns elements in a device's memory. It keeps that memory when they become fewer.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(Device& device) : device_(device) {}

  T* data() const { return static_cast<T*>(memory_.get()); }
  Index size() const { return size_; }

  // Growing loses the elements.
  T* resize(Index size) {
    if (size > capacity_) {
      const Index wanted = capacity_ == 0 ? size : size + size / 8;  // what grew once will grow again
      size_ = capacity_ = 0;
      memory_.reset();
      memory_ = device_.allocate(wanted * Index{sizeof(T)});
      capacity_ = wanted;
    }
    size_ = size;
    return data();
  }

  T* upload(std::span<const T> elements) {
    device_.copy(resize(std::ssize(elements)), elements.data(), static_cast<Index>(elements.size_bytes()));
    return data();
  }

  void copy_to(void* memory) const {
    if (size_ > 0) device_.copy(memory, data(), size_ * Index{sizeof(T)});
  }

  std::vector<T> download() const {
    std::vector<T> elements(size_);
    copy_to(elements.data());
    return elements;
  }

 private:
  Device& device_;
  DeviceMemory memory_;
  Index size_ = 0, capacity_ = 0;
};

}  // namespace molvolt
