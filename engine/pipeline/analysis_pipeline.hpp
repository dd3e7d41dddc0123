#pragma once

#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "compute/analysis/ion_placer.hpp"
#include "compute/analysis/map_measures.hpp"
#include "compute/analysis/probes.hpp"
#include "engine/pipeline/energy_stage.hpp"
#include "engine/pipeline/render_data_maker.hpp"

namespace molvolt {

// The analysis pipeline takes one molecule from its atoms to everything that is shown or measured, on one device. The
// window, the commands and the library all use it. Its stages are: place the atoms, solve their field, derive any
// statistic or comparison, and make the render data of each side of the picture. What is up to date is not done again.
class AnalysisPipeline {
 public:
  AnalysisPipeline(Device& device, std::shared_ptr<const Structure> structure);

  const std::shared_ptr<const Structure>& structure() const { return structure_; }
  Field& field() { return own_.field(); }

  // Puts the pose's atoms in the field, with the request's charges and alignment.
  void place(const Pose& pose, const AnalysisRequest& analysis);

  // A RunStep says which step of which run of dynamics the atoms are from. In a run, a statistic gains each new step's
  // map; otherwise it is of the structure's frames.
  struct RunStep {
    int run = 0;  // 0 for none
    Index step = 0;
  };

  // Makes any energies, and the statistic or the counterpart's map and the difference. Returns false if told to give
  // up.
  bool derive(const FieldTask& task, const AnalysisRequest& analysis, const RunStep& now, const Progress& progress);

  const char* deriving(const AnalysisRequest& analysis) const;  // what that is doing, for a progress bar

  // The statistic so far. It starts anew if it was of something else.
  Averager& averager_for(const FieldTask& task, const AnalysisRequest& analysis, int run = 0);
  // Solves one of the structure's frames and adds its map to the statistic. Returns false if told to give up.
  bool add_frame(Index frame, const FieldTask& task, const AnalysisRequest& analysis, const Progress& progress);

  static int sides(const AnalysisRequest& analysis) { return analysis.other && analysis.view == View::both ? 2 : 1; }
  RenderDataMaker& maker(int side, const AnalysisRequest& analysis) {
    return shows_other(side, analysis) ? *other_ : own_;
  }
  // Starts one side's render data: it counts the isosurfaces, and writes no buffer yet.
  RenderData plan(int side, const AnalysisRequest& analysis);
  // Adds the surface and the lines, and to the first side the measures.
  void add_details(RenderData& data, int side, const FieldTask& task, const AnalysisRequest& analysis);

  // Runs all the stages, and returns the data of each side. Throws Cancelled if told to give up.
  std::vector<RenderData> run(const Pose& pose, const FieldTask& task, const AnalysisRequest& analysis,
                              const RunStep& now, const Progress& progress);

 private:
  void charge_and_align(std::vector<PointCharge>& atoms, const AnalysisRequest& analysis) const;
  std::vector<PointCharge> charges_in(Index frame, const AnalysisRequest& analysis) const;  // for a statistic
  bool gather_statistic(const FieldTask& task, const AnalysisRequest& analysis, const RunStep& now,
                        const Progress& progress);
  bool compute_other(const FieldTask& task, const AnalysisRequest& analysis, const Progress& progress);
  std::optional<Painting> painting_for(const AnalysisRequest& analysis) const;
  std::shared_ptr<const Measures> measure(const RenderData& data, const FieldTask& task,
                                          const AnalysisRequest& analysis);

  Device& device_;
  std::shared_ptr<const Structure> structure_;
  Index frame_ = 0;
  Vec3d frame_centre_;  // the centre of frame_
  Vec3d centre_;        // the atoms' origin: frame_centre_, or the first frame's centre if they are anchored
  RenderDataMaker own_;
  DeviceArray<float> derived_;  // a statistic or a difference
  MapSampler sampler_;
  ProbeReader probes_;
  MapReader map_reader_;
  EnergyStage energies_{device_, *structure_};

  Averager averager_;
  std::optional<std::tuple<FieldTask, Mask, Mask, int, int>> averaged_;  // what the statistic is of
  Index averaged_step_ = -1;
  std::optional<Field> of_frame_;  // solves each frame of a statistic; it exists only while they are added

  std::unique_ptr<RenderDataMaker> other_;
  std::shared_ptr<const Structure> other_structure_;
  IonPlacer ion_placer_;
  std::optional<std::tuple<std::shared_ptr<const Counterpart>, Atoms, FieldTask, Mask>> compared_;  // what other_ holds
  Measures of_other_;
};

}  // namespace molvolt
