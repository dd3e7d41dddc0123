#include "compute/user/compiler.hpp"

#include "assets/embedded.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

TEST(UserKernel, TheTemplateCompilesAndAMistakeIsShownAtItsLine) {
  constexpr LaunchSettings kLaunch{128, 64, 2};
  for (const auto& law : kPairLaws)
    EXPECT_TRUE(
        user::compile("mine.cu", std::string(embedded("my_kernel.cu")), law.value, kLaunch, 90).starts_with("\177ELF"));
  EXPECT_REFUSAL(user::compile("mine.cu", "\n\nextern \"C\" __global__ void sum(Job job) { job.valeus[0] = 1; }\n",
                               PairLaw::vacuum, kLaunch, 90),
                 "mine.cu:3: error");
}

}  // namespace
}  // namespace molvolt
