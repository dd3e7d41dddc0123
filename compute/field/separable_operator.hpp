#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "compute/device/device_array.hpp"
#include "compute/ops/level_ops.hpp"

namespace molvolt {

// A SeparableOperator carries values from one box to another by a sweep along each axis. It collects many such moves,
// so that their tables reach the device in one copy.
class SeparableOperator {
 public:
  explicit SeparableOperator(Device& device)
      : device_(device),
        taps_(device),
        weights_(device),
        between_{DeviceArray<float>(device), DeviceArray<float>(device)} {}

  // A Move takes the values `in`, on one box of a lattice, to the values `out` on another.
  struct Move {
    LatticeBox from, to;
    const float* in;
    float* out;
    std::array<int, 3> axes;  // in sweep order; putting those that shrink first keeps the values between few
    int channels = 1;
    bool accumulate = false;
  };
  // Gives the taps of an output, which is numbered on its own lattice. The taps are numbered on the input's lattice,
  // and may reach past its box.
  using TapsOf = std::function<Taps(int axis, int channel, int output)>;

  int add_weights(std::span<const float> weights);  // returns where they start
  void add(const Move& move, const TapsOf& taps_of);
  void run();  // it may return while the moves are still queued

 private:
  struct Pending {
    Sweep sweep;
    int stage;
    Index first_taps;
  };

  Device& device_;
  std::vector<Pending> pending_;
  std::vector<Taps> all_taps_;
  std::vector<float> all_weights_;
  DeviceArray<Taps> taps_;
  DeviceArray<float> weights_;
  std::array<DeviceArray<float>, 2> between_;
};

}  // namespace molvolt
