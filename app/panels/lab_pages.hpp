#pragma once

#include <optional>
#include <string>

#include "app/panels/key_lines.hpp"
#include "compute/bench/run.hpp"
#include "compute/device/kernel_table.hpp"

// The pages of the lab that are more than charts. Each edits plain values.
namespace molvolt::ui {

// The LabState is what the user has chosen in the lab. It is not saved with a scene.
struct LabState {
  bool open = false, presenting = false;
  std::string page = "ladder";
  std::string recorded_rung;  // of the recorded ladder, if one of those is chosen in place of a kernel of this machine
  bool shows_whole_file = false;
  lab::Switches switches;
  double cpu_dollars = 0, gpu_dollars = 0;
  double race_began = 0;  // on ImGui's clock
};

// This is all that the ladder's page shows.
struct LadderSubject {
  const lab::Result& result;
  const lab::Results* recorded;  // a run on a GPU, whose CUDA rungs follow the result's; or null
  const Ladder& ladder;
  bool hides_later_rungs;
  const std::string& user_source;  // the text of the user's kernel
};
void ladder_page(const LadderSubject& subject, KernelChoice& choice, LabState& state);
// `choice` is null for results that were read from a file.
void tuning_page(const lab::Result& result, KernelChoice* choice, lab::Switches& switches);
void race_page(const lab::Race& race, double& began);
void energy_page(const lab::Result& result, LabState& state);
void update_switches(lab::Switches& switches);

void source_view(std::string_view source);
void kernel_source_view(const KeyLines& key, bool shows_whole_file);

// Chooses the next kernel up the ladder, or down it if `rungs` is negative, past those that cannot run. Above this
// machine's last come the rungs of the recorded run, if there is one.
void climb(KernelChoice& choice, LabState& state, const Ladder& ladder, const lab::Results* recorded, PairLaw law,
           int rungs);

}  // namespace molvolt::ui
