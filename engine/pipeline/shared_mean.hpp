#pragma once

#include "compute/parallel/worker_group.hpp"
#include "engine/pipeline/analysis_pipeline.hpp"

namespace molvolt {

GridBudget mean_budget(Devices& devices, int workers);  // for so many workers on this machine

// Shares a trajectory's frames among a group of workers. The leader's pipeline then has the statistic of them all.
std::vector<WorkerTiming> share_mean(WorkerGroup& group, cpu::Partition partition, AnalysisPipeline& pipeline,
                                     const FieldTask& task, const AnalysisRequest& analysis, const Progress& progress);

}  // namespace molvolt
