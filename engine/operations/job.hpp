#pragma once

#include <memory>
#include <optional>
#include <string>
#include <tuple>

#include "engine/operations/engine.hpp"
#include "engine/pipeline/analysis_pipeline.hpp"
#include "engine/settings/selected.hpp"
#include "engine/stored/scene_file.hpp"

namespace molvolt {

// This is what an engine keeps between operations.
struct EngineState {
  Host host;
  Document document;
  std::optional<Scene> scene;  // that the document came from

  std::tuple<std::optional<Backend>, int, int> opened_as;  // the back end, the threads and the GPU's number
  std::shared_ptr<ComputeContext> context;
  bool has_named_device = false;               // the one that it chose by itself, in a note
  std::unique_ptr<AnalysisPipeline> pipeline;  // of the last molecule that was analysed

  bool leads() const { return host.ranks == nullptr || host.ranks->place().rank == 0; }
  void note(Noted& result, const std::string& words) const;
};

constexpr const char* kNothingToCompare =
    "there is nothing to compare with; give --with, --mutate, --off or --against-model";

// A job is one operation under way. It holds the request that the arguments come to, and has the steps that many
// operations start with: filling in the defaults that depend on the molecule, and opening the devices.
class Job {
 public:
  // The defaults are for a job that has no scene.
  Job(EngineState& engine, const Arguments& arguments, const Request& defaults = {}, bool needs_entry = true);

  Request request;
  Settings& settings = request.settings;
  Document document;  // with the job's entry first
  Pose pose;
  const Scene* scene = nullptr;
  Selected selected;  // after settle_field

  const Structure& structure() const { return *document.molecule(); }
  bool is_given(std::string_view name) const { return arguments_.has(name); }
  bool leads() const { return engine_.leads(); }

  void note(const std::string& words) { engine_.note(noted_, words); }
  // For each argument that has no effect. It fills in what the input has and where the job runs.
  void note_unused(Workload work);
  void note_first_frame();  // if there are others, which the user may have meant
  void note_once(const std::string& words);
  void note_fft();  // if the GPU must leave its transforms to the CPU
  void note_workers(std::span<const WorkerTiming> timings, const char* task);
  void note_method(const SolveReport& report);    // if it is not the one that was asked for
  void note_solve(const SolveReport& report);     // what the user should know of a Poisson–Boltzmann solve
  Progress progress(const char* activity) const;  // it throws Cancelled in place of saying to stop
  Progress stoppable_progress(const char* activity) const;

  template <class Result>
  Result finish(Result result) {
    note_frames();
    result.notes = std::move(noted_.notes);
    return result;
  }

  // The molecule becomes the pose's frame alone, for work that knows nothing of poses.
  void keep_only_pose();

  // Each fills in its part of the settings where the user has left it open. The last does all, and makes the
  // selections.
  void settle_source(bool is_drawn);  // a file's map or the model's, of which charges, and by which method
  void settle_dynamics();
  void settle_field(bool is_drawn);

  void default_to_pb();  // unless a model was asked for, or the present one has a boundary

  // In place of settle_field, for a picture or for what describes one: it adds the usual layers, the focus and its
  // slab.
  void settle_picture(bool keeps_settings = false);  // as a window or a scene does

  // In place of those, for an energy: of a scene, only the model's settings, the grid and the selections count.
  void settle_energy();

  const std::shared_ptr<ComputeContext>& shared_context();  // of the first worker
  ComputeContext& context() { return *shared_context(); }
  AnalysisPipeline& pipeline();
  bool is_shared() const { return engine_.host.ranks != nullptr || !request.compute.devices.empty(); }
  int workers_here() const;  // on this machine
  WorkerGroup workers();

  // The kernel that the request names, or else the back end's fastest.
  const KernelVariant& named_kernel();
  // That kernel for a sum: with the launch settings that are wished for, or else with the remembered ones.
  KernelChoice launch_for(const KernelVariant& kernel, SumTask sum, const LaunchSettings& wishes, Index atoms);
  FieldTask field_task(const GridBudget& budget);  // with its kernel

 private:
  int threads_of_each() const;
  void settle_boundary();
  void settle_complementarity();
  void settle_levels();
  void settle_layers();
  void note_unboxed_water();
  void note_picture();
  void note_frames();  // what has been found in them during this job

  EngineState& engine_;
  std::size_t frame_notes_before_ = 0;
  const Arguments& arguments_;
  Noted noted_;
  bool has_context_ = false, has_own_layers_ = false;
};

}  // namespace molvolt
