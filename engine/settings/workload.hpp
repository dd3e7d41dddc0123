#pragma once

#include "compute/device/kernel_table.hpp"

namespace molvolt {

// A workload says what one job has and does. With the job's settings, it decides which parameters apply.
struct Workload {
  // What the input has.
  bool has_atoms = false, has_map = false, has_box = false, has_solvent = false, has_membrane = false;
  bool is_prepared = false;
  bool has_many_atoms = false;  // so that its surface may be coloured by multilevel summation
  bool has_counterpart = false, has_further_entries = false;
  bool is_fetched = false;
  bool has_own_layers = false;  // the user or a scene has named them
  bool picks_frame = true;      // the result depends on which frame is named

  // Where it runs.
  bool uses_device = false, has_gpu = false;
  bool shares_work = false;
  const KernelVariant* kernel = nullptr;

  // What it computes.
  bool computes_field = false;  // in a model; it may still show a file's map instead
  bool lays_grid = false;       // by the settings, not as a file's map has it
  bool fills_grid = false;      // so a kernel runs, if the model is a sum
  bool makes_surface = false, traces_lines = false;
  bool probes_atoms = false;
  bool computes_binding = false;
  bool computes_forces = false, takes_steps = false;
  bool keeps_velocities = false;  // the run starts with those of the file

  // What it gives.
  bool reports_potential = false;
  bool has_colours = false;  // by the potential
  bool draws_atoms = false;  // as such, or as a cartoon or a surface
  bool has_picture = false;  // with atoms, a camera and a slice
  bool superposes = false;   // though nothing is compared or drawn
  bool records_steps = false, writes_mp4 = false;
  bool is_shared_file = false;      // the picture goes to another program, which has its own light
  bool states_temperature = false;  // in a file's header or in a text

  // Set where the settings are kept for later, as in a window or a scene. Then a part that is switched off still
  // counts.
  bool keeps_settings = false;
};

}  // namespace molvolt
