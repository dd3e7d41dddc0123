#include <csignal>
#include <cstdlib>
#include <optional>

#include "compute/platform/file_access.hpp"
#include "compute/platform/interrupts.hpp"
#include "compute/platform/path_lock.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

TEST(Platform, AFolderThatIsYetToBeMadeIsJudgedByItsParent) {
  EXPECT_TRUE(can_write_or_create_folder(scratch_folder()));
  EXPECT_TRUE(can_write_or_create_folder(scratch_folder() / "not" / "yet"));
  EXPECT_FALSE(can_write_or_create_folder(scratch_file("no_folder", "") / "inside"));
}

TEST(Platform, AFolderHasOneLockAtATime) {
  const std::filesystem::path folder = scratch_file("locked/file", "").parent_path();
  std::optional<PathLock> first = PathLock(folder);
  EXPECT_TRUE(first->is_held());
  EXPECT_FALSE(PathLock(folder).is_held());
  first.reset();
  EXPECT_TRUE(PathLock(folder).is_held());
  EXPECT_FALSE(PathLock(folder / "absent").is_held());
}

[[noreturn]] void interrupt_self(int signal) {
  catch_interrupts();
  const bool before = was_interrupted();
  std::raise(signal);
  std::_Exit(!before && was_interrupted() ? 0 : 1);
}

// Each runs in a process of its own, since the handlers stay.
TEST(PlatformDeathTest, ACaughtInterruptIsOnlyNoted) {
  EXPECT_EXIT(interrupt_self(SIGINT), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(interrupt_self(SIGTERM), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace molvolt
