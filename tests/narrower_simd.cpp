// With MOLVOLT_TEST_SIMD set to AVX2 or SSE2, the tests run the kernels that a CPU with nothing wider would.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <string>

#include "compute/cpu/sum.hpp"

namespace molvolt {
namespace {

class NarrowerSimd : public testing::Environment {
  void SetUp() override {
    const char* name = std::getenv("MOLVOLT_TEST_SIMD");
    if (name == nullptr) return;
    const std::int64_t target = std::string(name) == "AVX2" ? HWY_AVX2 : HWY_SSE2;
    if ((hwy::SupportedTargets() & target) == 0) GTEST_SKIP() << "this CPU has no " << name;
    hwy::DisableTargets(target - 1);  // the wider ones have the lower bits
    ASSERT_EQ(cpu::instruction_set(), name);
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): gmock's main() leaves no later place to register it
[[maybe_unused]] const auto* const kRegistered = testing::AddGlobalTestEnvironment(new NarrowerSimd);

}  // namespace
}  // namespace molvolt
