#include "engine/pipeline/shared_mean.hpp"

namespace molvolt {

GridBudget mean_budget(Devices& devices, int workers) {
  // A worker has a map and its moments, and sends those. The leader gathers them, keeps them, and has three maps.
  constexpr Index kMoments = sizeof(Moments), kValue = sizeof(float);
  return devices.grid_budget((workers + 2) * kMoments + 2 * kValue, (workers + 1) * (kMoments + kValue) + 2 * kValue);
}

std::vector<WorkerTiming> share_mean(WorkerGroup& group, cpu::Partition partition, AnalysisPipeline& pipeline,
                                     const FieldTask& task, const AnalysisRequest& analysis, const Progress& progress) {
  const auto work = [&](const Worker& worker) {
    FieldTask own_task = task;
    own_task.kernel = worker.kernel_for(task.kernel);
    AnalysisPipeline own(worker.devices.chosen(), pipeline.structure());
    while (const std::optional<Index> frame = worker.next_task()) {
      own.add_frame(*frame, own_task, analysis, [](double) { return true; });
      worker.deliver(*frame, {});
    }
    const Averager& averager = own.averager_for(own_task, analysis);
    const Index count = averager.count();
    std::string bytes(averager.moments().size() * sizeof(Moments) + sizeof count, '\0');
    averager.moments().copy_to(bytes.data());
    bytes.replace(bytes.size() - sizeof count, sizeof count, to_bytes(count));
    return bytes;
  };
  std::vector<Moments> all;
  Index count = 0;
  const auto merge = [&](std::string_view bytes) {
    const auto more = from_bytes<Index>(bytes.substr(bytes.size() - sizeof count));
    all.resize(task.grid.points());
    for (Index at = 0; more > 0 && at < std::ssize(all); ++at)
      all[at] = merged(all[at], static_cast<double>(count), from_bytes<Moments>(bytes, at), static_cast<double>(more));
    count += more;
  };
  const std::vector<WorkerTiming> timings =
      group.carry_out({pipeline.structure()->frame_count, partition, work, [](const TaskOutput&) {}, merge, progress});
  if (group.leads()) pipeline.averager_for(task, analysis).set(all, count);
  return timings;
}

}  // namespace molvolt
