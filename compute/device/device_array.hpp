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
  Index capacity() const { return capacity_; }
  Index bytes() const { return capacity_ * Index{sizeof(T)}; }

  // Growing loses the elements. What grew once will grow again, so the first of these then takes some room to spare.
  T* resize(Index size) {
    if (size > capacity_ && capacity_ > 0) resize_exactly(size + size / 8);
    return resize_exactly(size);
  }

  T* resize_exactly(Index size) {
    if (size > capacity_) {
      size_ = capacity_ = 0;
      memory_.reset();
      memory_ = device_.allocate(size * Index{sizeof(T)});
      capacity_ = size;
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
