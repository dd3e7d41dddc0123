#pragma once

#include <tuple>

#include "compute/analysis/ion_placer.hpp"
#include "compute/analysis/map_measures.hpp"
#include "compute/analysis/probes.hpp"
#include "compute/field/box_sum.hpp"
#include "engine/pipeline/render_data_maker.hpp"

namespace molvolt {

// Carries out a Study of one molecule on one device, for the window and the commands alike. The order is: place the
// atoms, run the sum, derive, and make a frame for each side. What is up to date is not done again.
class AnalysisPipeline {
 public:
  AnalysisPipeline(Device& device, std::shared_ptr<const Structure> structure);

  const std::shared_ptr<const Structure>& structure() const { return structure_; }
  Summation& sum() { return own_.sum(); }

  // The atoms of a frame; or of a run that started from it, measured from their centre.
  void place(Index frame, const Atoms& moved, const std::optional<Cell>& moved_cell, const AnalysisRequest& analysis);
  void fill_map(const SumTask& task, const AnalysisRequest& analysis);  // where the study has no direct sum

  // In a run of dynamics, a statistic gains each new step's map. Otherwise it is of the structure's frames.
  struct Moment {
    int run = 0;  // 0 for none
    Index step = 0;
  };
  // The statistic, the counterpart's map and the difference. Returns false if told to give up.
  bool derive(const SumTask& task, const AnalysisRequest& analysis, const Moment& moment, const Progress& progress);

  // The statistic so far. It starts anew if it was of something else.
  Averager& averager_for(const SumTask& task, const AnalysisRequest& analysis, int run = 0);
  bool add_frame(Index frame, const SumTask& task, const AnalysisRequest& analysis, const Progress& progress);

  static int sides(const AnalysisRequest& analysis) { return analysis.other && analysis.view == View::both ? 2 : 1; }
  RenderDataMaker& maker(int side, const AnalysisRequest& analysis) {
    return shows_other(side, analysis) ? *other_ : own_;
  }
  RenderData plan(int side, const AnalysisRequest& analysis);
  void add_details(RenderData& frame, int side, const SumTask& task,
                   const AnalysisRequest& analysis);  // the first side gets the measures

  // All of the above, for atoms at rest.
  std::vector<RenderData> make_render_data(Index frame, const Atoms& moved, const std::optional<Cell>& moved_cell,
                                           const SumTask& task, const AnalysisRequest& analysis, const Moment& moment,
                                           const Progress& progress);

 private:
  void sum_box(Summation& into, const std::optional<Cell>& cell, const SumTask& task);
  void pose(std::vector<PointCharge>& atoms, const AnalysisRequest& analysis) const;
  std::vector<PointCharge> charges_in(Index frame, const AnalysisRequest& analysis) const;  // for a statistic
  bool gather_statistic(const SumTask& task, const AnalysisRequest& analysis, const Moment& moment,
                        const Progress& progress);
  bool compute_other(const SumTask& task, const AnalysisRequest& analysis, const Progress& progress);
  std::shared_ptr<const Measures> measure(const RenderData& frame, const SumTask& task,
                                          const AnalysisRequest& analysis);

  Device& device_;
  std::shared_ptr<const Structure> structure_;
  Index frame_ = 0;
  Vec3d frame_centre_, centre_;  // of that frame, and that the atoms are measured from
  std::optional<Cell> cell_;
  RenderDataMaker own_;
  BoxSum box_;
  DeviceArray<float> derived_;
  MapSampler sampler_;
  ShareReader shares_;

  Averager averager_;
  std::optional<std::tuple<Grid, PairPotential, MethodSettings, Mask, Mask, int, int, bool>> averaged_;
  Index averaged_step_ = -1;
  std::optional<Summation> of_frame_;  // while frames are added

  std::unique_ptr<RenderDataMaker> other_;
  std::shared_ptr<const Structure> other_structure_;
  IonPlacer ion_placer_;
  std::optional<std::tuple<std::shared_ptr<const Counterpart>, Atoms, Grid, PairPotential, MethodSettings>> compared_;
  Measures of_other_;
};

}  // namespace molvolt
