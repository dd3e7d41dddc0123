#pragma once

#include <optional>
#include <string>

#include "compute/bench/run.hpp"
#include "compute/device/kernel_table.hpp"

// The pages of the lab that are more than charts. Each edits plain values.
namespace molvolt::ui {

// The LabState is what the user has chosen in the lab. It is not saved with a scene.
struct LabState {
  bool open = false, presenting = false;
  std::string page = "ladder";
  lab::Switches switches;
  double cpu_dollars = 0, gpu_dollars = 0;
  double race_began = 0;  // on ImGui's clock
};

// `user_source` is the text of the user's kernel.
void ladder_page(const lab::Result& result, KernelChoice& choice, const Ladder& ladder, bool presenting,
                 const std::string& user_source);
// `choice` is null for results that were read from a file.
void tuning_page(const lab::Result& result, KernelChoice* choice, lab::Switches& switches);
void race_page(const lab::Race& race, double& began);
void energy_page(const lab::Result& result, LabState& state);
void update_switches(lab::Switches& switches);

void source_view(std::string_view source);

// Chooses the next kernel up the ladder, or down it if `rungs` is negative, past those that cannot run.
void climb(KernelChoice& choice, const Ladder& ladder, PairLaw law, int rungs);

}  // namespace molvolt::ui
