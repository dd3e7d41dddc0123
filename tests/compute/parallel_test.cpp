#include <mutex>
#include <numeric>

#include "compute/core/errors.hpp"
#include "compute/io/file_set.hpp"
#include "compute/io/formats.hpp"
#include "compute/parallel/in_order.hpp"
#include "compute/parallel/shared_map.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

using testing::ElementsAre;

// The device under test twice, and the CPU.
class WorkerGroups : public OnEachDevice {
 protected:
  WorkerGroup three() {
    return {devices(), std::array<DeviceName, 3>{{{GetParam()}, {GetParam()}, {Backend::cpu}}}, 1};
  }

  // The tasks that each worker got, sorted.
  std::vector<std::string> restraints(cpu::Partition partition) {
    std::vector<std::string> dealt;
    std::string collected;
    const auto work = [](const Worker& place) {
      std::string hand;
      while (const auto task = place.next_task()) {
        hand += std::to_string(*task);
        place.deliver(*task, {std::to_string(*task)});
      }
      return hand;
    };
    three().carry_out({8, partition, work, [&](const TaskOutput& output) { collected += output.body; },
                       [&](const std::string& hand) { dealt.push_back(hand); }, [](double) { return true; }});
    EXPECT_EQ(collected, "01234567");
    std::ranges::sort(dealt);
    return dealt;
  }
};
ON_EACH_DEVICE(WorkerGroups);

TEST_P(WorkerGroups, EachPartitionDealsEveryTaskOnce) {
  EXPECT_THAT(restraints(cpu::Partition::block), ElementsAre("01", "234", "567"));
  EXPECT_THAT(restraints(cpu::Partition::cyclic), ElementsAre("036", "147", "25"));
  const std::vector<std::string> any = restraints(cpu::Partition::dynamic);
  EXPECT_THAT(any[0] + any[1] + any[2], testing::UnorderedElementsAreArray(std::string("01234567")));
}

TEST_P(WorkerGroups, OneWorkersFailureEndsTheWorkWithItsReason) {
  const auto work = [](const Worker& place) {
    while (const auto task = place.next_task()) {
      if (*task == 4) throw std::runtime_error("the fifth is bad");
      place.deliver(*task, {});
    }
    return std::string();
  };
  EXPECT_REFUSAL(three().carry_out(
                     {1000, cpu::Partition::cyclic, work, [](const TaskOutput&) {}, {}, [](double) { return true; }}),
                 "the fifth is bad");
}

TEST_P(WorkerGroups, WriteTheRightMapInEachFormatByEachMethod) {
  const std::vector<PointCharge> charges = centred_charges(*villin());
  const Grid grid{{43, 7, 50}, {-9.3, 14.1, -12.2}, {0.5, 0.5, 0.5}};
  WorkerGroup group = three();
  for (const char* name : {"shared.dx", "shared.cube", "shared.mrc"}) {
    for (const Method method : {Method::direct, Method::multilevel}) {
      const std::filesystem::path path = scratch_file(name, "old");
      const SumTask task{
          grid, pair_potential_for({}).value(), with_defaults(device().fastest_kernel()), {method, 5e-5}};
      const MapReport report = share_map(
          group, {charges, task, {grid}, *villin(), *format_of(path)->map_writer, path, cpu::Partition::block},
          [](double) { return true; });
      EXPECT_EQ(report.solved.method, method);
      EXPECT_THAT(report.timings, testing::AllOf(testing::SizeIs(3),
                                                 testing::Each(testing::Field(&WorkerTiming::tasks, testing::Gt(0)))));
      Structure atoms;
      const Map map = read_map(path, std::nullopt, atoms);
      ASSERT_EQ(map.grid.shape, grid.shape);
      double error = 0;
      double size = 0;
      for (Index at = 0; at < grid.points(); at += 11) {
        const double exact = plain_potential(charges, grid.point(at), Model::distance);
        error += std::pow(map.values[at] - exact, 2);
        size += exact * exact;
      }
      EXPECT_LT(std::sqrt(error / size), method == Method::direct ? 1e-5 : 5e-5) << name;
    }
  }
}

TEST(Parcels, ThatComeEarlyWaitInMemoryOrOnDisk) {
  std::string passed;
  InOrder in_order([&](const TaskOutput& output) { passed += output.body + output.note; }, scratch_folder(), 3);
  for (const Index task : {3, 1, 4, 0, 2, 7, 6, 5})
    in_order.take(task, {std::string(task, static_cast<char>('0' + task)), ","});
  EXPECT_EQ(passed, ",1,22,333,4444,55555,666666,7777777,");
}

TEST(DeviceLists, AreReadAsTyped) {
  EXPECT_THAT(parse_devices("0, CUDA:2;Cpu"),
              ElementsAre(DeviceName{Backend::cuda, 0}, DeviceName{Backend::cuda, 2}, DeviceName{Backend::cpu}));
  for (const char* list : {"", "-1", "1.5", "gpu", "cuda:", "99999999999"})
    EXPECT_THROW(parse_devices(list), UsageError) << list;
}

}  // namespace
}  // namespace molvolt
