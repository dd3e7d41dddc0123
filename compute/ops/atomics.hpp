// Atomic operations on plain memory, for device ops. None of them orders other accesses.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

#include "compute/core/host_device.hpp"

namespace molvolt {

MOLVOLT_HOST_DEVICE unsigned bits_of(float value) {
#ifdef __CUDA_ARCH__
  return __float_as_uint(value);
#else
  return std::bit_cast<unsigned>(value);
#endif
}

MOLVOLT_HOST_DEVICE float float_of(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(bits);
#else
  return std::bit_cast<float>(bits);
#endif
}

template <class T>
MOLVOLT_HOST_DEVICE T atomic_load(T& stored) {
#ifdef __CUDA_ARCH__
  return *static_cast<volatile T*>(&stored);
#else
  return std::atomic_ref<T>(stored).load(std::memory_order_relaxed);
#endif
}

// These three return the value from before.
template <class T>
MOLVOLT_HOST_DEVICE T atomic_add(T& stored, T more) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&stored, more);
#else
  return std::atomic_ref<T>(stored).fetch_add(more, std::memory_order_relaxed);
#endif
}

template <class T>
MOLVOLT_HOST_DEVICE T atomic_min(T& stored, T value) {
#ifdef __CUDA_ARCH__
  return atomicMin(&stored, value);
#else
  T now = atomic_load(stored);
  while (value < now && !std::atomic_ref<T>(stored).compare_exchange_weak(now, value, std::memory_order_relaxed)) {
  }
  return now;
#endif
}

template <class T>
MOLVOLT_HOST_DEVICE T atomic_max(T& stored, T value) {
  T now = atomic_load(stored);
#ifdef __CUDA_ARCH__
  return value > now ? atomicMax(&stored, value) : now;
#else
  while (value > now && !std::atomic_ref<T>(stored).compare_exchange_weak(now, value, std::memory_order_relaxed)) {
  }
  return now;
#endif
}

// An AppendList is an array that many items append to at once, in no fixed order. It counts what does not fit too, so
// that the op can be run again with enough room.
template <class T>
struct AppendList {
  static constexpr int kGivenUp = 1 << 30;  // a count of this or more means that there are too many to list

  T* elements;
  int* count;
  int capacity;

  MOLVOLT_HOST_DEVICE int reserve(int more) const { return atomic_add(*count, more); }  // gives the first's place
  MOLVOLT_HOST_DEVICE void give_up() const { atomic_max(*count, int{kGivenUp}); }
  MOLVOLT_HOST_DEVICE void append(const T& element) const {
    if (const int place = reserve(1); place < capacity) elements[place] = element;
  }
};

}  // namespace molvolt
