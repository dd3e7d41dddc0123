#pragma once

#include <functional>
#include <vector>

#include "engine/operations/job.hpp"

namespace molvolt {

// An analysis runs the pipeline for a job whose field is settled, as the window's worker would.
class Analysis {
 public:
  using Budget = std::function<GridBudget(Devices&)>;

  // The whole grid is solved if the workload fills it, or if the request cannot do without.
  Analysis(Job& job, AnalysisRequest wanted, Workload work, const Budget& budget = {});

  AnalysisRequest request;
  FieldTask task;

  const std::vector<RenderData>& compute() { return compute(job_.pose); }
  const std::vector<RenderData>& compute(const Pose& pose, const AnalysisPipeline::RunStep& now = {});

  // These are of what was last computed.
  RenderDataMaker& maker(int side) { return job_.pipeline().maker(side, request); }
  SolveReport report() const { return is_whole_ ? sides_.at(0).solved : SolveReport{}; }
  PlacedMap map();
  PlacedMap empty_map() const { return empty_map_of({job_.document, job_.settings, sides_.at(0)}); }  // with no values
  AnalysisResult result();

 private:
  Job& job_;
  bool is_whole_;
  std::vector<RenderData> sides_;
};

// The map that the maker has on the device. The source needs no reader.
PlacedMap map_in(Device& device, RenderDataMaker& maker, const ExportSource& source);

// For a job that keeps two maps, a statistic and a copy.
GridBudget analysis_budget(Devices& devices);

}  // namespace molvolt
