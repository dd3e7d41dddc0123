#pragma once

#include <functional>
#include <optional>

#include "compute/device/device.hpp"

namespace molvolt {

// Roofs are a card's measured limits, for the roofline chart.
struct Roofs {
  double memory, cache;  // bytes a second
  double flops;          // of multiply-adds, at two each
};

// Instruments are what the lab needs of a GPU, besides computing on it.
class Instruments {
 public:
  virtual ~Instruments() = default;

  virtual int multiprocessors() const = 0;
  virtual Roofs measure_roofs() = 0;
  // While `work` runs, idle blocks hold this many multiprocessors. It must not allocate, nor take over a few seconds.
  virtual void withhold(int multiprocessors, const std::function<void()>& work) = 0;

  virtual DeviceMemory allocate_pinned(Index bytes) = 0;
  virtual void copy_aside(void* to, const void* from, Index bytes) = 0;  // on a stream of its own, from any one thread
  virtual std::optional<double> joules() = 0;  // the card's energy use so far; nothing if NVML cannot tell
};

}  // namespace molvolt
