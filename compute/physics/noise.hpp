#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "compute/core/vec3.hpp"

// Random numbers as a function of seed, step and atom: the same on any device and in any order.
namespace molvolt {

struct Bits128 {
  std::uint32_t word[4];
};

// Philox4x32-10: Salmon, Moraes, Dror and Shaw, SC11 (2011).
MOLVOLT_HOST_DEVICE Bits128 philox(Bits128 counter, std::uint64_t key) {
  auto key0 = static_cast<std::uint32_t>(key);
  auto key1 = static_cast<std::uint32_t>(key >> 32);
  MOLVOLT_UNROLL
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t a = std::uint64_t{0xD2511F53} * counter.word[0];
    const std::uint64_t b = std::uint64_t{0xCD9E8D57} * counter.word[2];
    counter = {{static_cast<std::uint32_t>(b >> 32) ^ counter.word[1] ^ key0, static_cast<std::uint32_t>(b),
                static_cast<std::uint32_t>(a >> 32) ^ counter.word[3] ^ key1, static_cast<std::uint32_t>(a)}};
    key0 += 0x9E3779B9;
    key1 += 0xBB67AE85;
  }
  return counter;
}

// A uniform number in (0, 1].
MOLVOLT_HOST_DEVICE float uniform_of(std::uint32_t bits) { return (static_cast<float>(bits) + 1) * 0x1p-32F; }

// Three standard normal numbers, by Box and Muller's transform.
MOLVOLT_HOST_DEVICE Vec3d normal_vector(std::uint64_t seed, Index step, int atom) {
  constexpr float kTurn = 2 * std::numbers::pi_v<float>;
  const Bits128 bits = philox(
      {{static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(step >> 32), static_cast<std::uint32_t>(atom), 0}},
      seed);
  const float radius0 = std::sqrt(-2 * std::log(uniform_of(bits.word[0])));
  const float radius1 = std::sqrt(-2 * std::log(uniform_of(bits.word[1])));
  const float angle0 = kTurn * uniform_of(bits.word[2]);
  const float angle1 = kTurn * uniform_of(bits.word[3]);
  return Vec3f{radius0 * std::cos(angle0), radius0 * std::sin(angle0), radius1 * std::cos(angle1)}.as<double>();
}

}  // namespace molvolt
