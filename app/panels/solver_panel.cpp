// The Poisson–Boltzmann model's rows of the Field panel, and its solver's launch settings.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "engine/output/pb_text.hpp"
#include "engine/settings/salt_list.hpp"

namespace molvolt::ui {
namespace {

void membrane_rows(Membrane& membrane, const Structure& structure) {
  constexpr double kUsualThickness = 30;  // Å, of a bilayer's hydrocarbon core
  const double of_file = structure.membrane_thickness, before = membrane.thickness.value_or(of_file);
  bool exists = before > 0;
  checkbox("Membrane", exists, "A slab across z, of low dielectric and with no salt. Pores are left as water.");
  double thickness = !exists ? 0 : before > 0 ? before : of_file > 0 ? of_file : kUsualThickness;
  if (exists) {
    begin_group("Membrane");
    slider("Thickness", thickness, {1, 60, "%.1f Å"}, "Of its hydrocarbon core.");
    const Box box = bounding_box(structure.positions);
    slider("Middle", membrane.centre, {std::min(box.low.z, 0.0) - 20, std::max(box.high.z, 0.0) + 20, "z = %.1f Å"},
           "In the file's coordinates.");
    slider("Dielectric", membrane.dielectric, {1, 80, "%.1f", true}, "Of the slab.");
    end_group();
  }
  if (thickness != before) membrane.thickness = thickness == of_file ? std::nullopt : std::optional(thickness);
}

void boundary_rows(Settings& settings, const Structure& structure) {
  PbSettings& pb = settings.field.potential.pb;
  choose("Radii", kRadiusSets, pb.radii);
  slider("Probe", settings.measure.surface.probe_radius, {0, 3, "%.1f Å"},
         "The solvent's radius. 0 gives the van der Waals surface.");
  slider("Ion radius", pb.ion_radius, {0, 5, "%.1f Å"}, "How far the salt keeps from the atoms' spheres.");
  std::string ions = describe(pb.ions);
  checked_field("Mixed salt", ions, "Mg2+:0.01, Cl-:0.02",
                "Each ion and its mol/L, in place of Salt. Enter applies it.",
                [](const std::string& list) { parse_salt(list); });
  pb.ions = parse_salt(ions);
  checkbox("Fill cavities", pb.fills_cavities,
           "Count closed cavities as molecule. Else they are solvent with no salt.");
  membrane_rows(pb.membrane, structure);
}

}  // namespace

void pb_rows(Settings& settings, const Structure& structure, const SolveReport& solved) {
  PotentialSettings& potential = settings.field.potential;
  slider("Inner ε", potential.pb.inner_dielectric, {1, 80, "%.1f", true}, "The molecule's dielectric constant.");
  double outer = potential.epsilon();
  slider("Solvent ε", outer, {1, 120, "%.1f", true}, "The solvent's dielectric constant. Water's is 78.5.");
  if (outer != potential.epsilon()) potential.dielectric = outer;
  checkbox("Nonlinear", potential.pb.nonlinear, "Solve the full equation, as highly charged molecules need.");
  if (solved.pb && wants_nonlinear(*solved.pb, potential)) {
    ImGui::SameLine();
    text(fmt::format("advised: {:.0f} kT/e in the salt", solved.pb->strongest_in_salt), kRival);
    tooltip("The linear equation overstates a potential of more than a few kT/e.");
  }
  if (section("Boundary and ions", false)) boundary_rows(settings, structure);
}

void solver_panel(PbLaunch& launch, MethodSettings& method, bool on_gpu) {
  if (!section("Solver")) return;
  begin_group("Solver");
  slider("Accuracy", method.accuracy, {1e-5, 1e-2, "%.5f", true}, "The relative error that the iteration may leave.");
  const auto choice_row = [](const char* label, int& value, std::span<const int> choices, const char* help) {
    std::vector<Segment> options;
    for (const int choice : choices) options.push_back({std::to_string(choice), help});
    value = choices[segments(row(label).c_str(), options,
                             static_cast<int>(std::ranges::find(choices, value) - choices.begin()))];
  };
  if (on_gpu) choice_row("Block size", launch.block_size, kPbBlockSizes, "Threads in a block.");
  static_assert(kMostPbSweeps == 4);
  choice_row("Sweeps", launch.sweeps, std::array{1, 2, 3, 4},
             "Red-black sweeps before and after each coarser level. More make fewer, longer iterations.");
  end_group();
}

}  // namespace molvolt::ui
