#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "compute/bench/step_tuner.hpp"
#include "compute/core/text.hpp"

namespace molvolt::ui {
namespace {

void tunable_row(const Tunable& tunable, KernelChoice& choice, PairLaw law) {
  std::vector<Segment> options;
  for (const int value : tunable.choices) {
    KernelChoice trial = choice;
    trial.launch.*tunable.field = value;
    const auto obstacle = trial.obstacle(law);
    options.push_back({std::to_string(value),
                       obstacle ? fmt::format("This cannot be launched: {}.", *obstacle) : tunable.explanation,
                       !obstacle});
  }
  text(tunable.label);
  tooltip(tunable.explanation);
  int& value = choice.launch.*tunable.field;
  const auto chosen = static_cast<int>(std::ranges::find(tunable.choices, value) - tunable.choices.begin());
  value = tunable.choices[segments(tunable.flag, options, chosen)];
}

}  // namespace

bool step_panel(LaunchSettings& launch) {
  if (!section("Dynamics kernels", false)) return false;
  begin_group("Dynamics kernels");
  for (const Tunable& tunable : step_tunables()) {
    std::vector<Segment> options{{"auto", "Chosen by the system's size."}};
    for (const int value : tunable.choices) options.push_back({std::to_string(value), tunable.explanation});
    text(tunable.label);
    int& value = launch.*tunable.field;
    const int chosen = segments(
        tunable.flag, options,
        value == 0 ? 0 : 1 + static_cast<int>(std::ranges::find(tunable.choices, value) - tunable.choices.begin()));
    value = chosen == 0 ? 0 : tunable.choices[chosen - 1];
  }
  end_group();
  return true;
}

void method_panel(MethodSettings& settings) {
  choose("Method", kMethods, settings.method);
  ImGui::BeginDisabled(settings.method == Method::direct);
  slider("Accuracy", settings.accuracy, {1e-5, 1e-2, "%.5f", true},
         "The relative error that multilevel summation may have.");
  ImGui::EndDisabled();
}

void kernel_panel(KernelChoice& choice, const Ladder& ladder, PairLaw law) {
  if (!section("Kernel")) return;
  const auto title = [](const KernelVariant& kernel) {
    return in_capitals(name_of(kernel.backend)) + ' ' + kernel.name;
  };
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (begin_combo("##kernel", title(*choice.variant).c_str(), choice.variant->explanation,
                  ImGuiComboFlags_HeightLargest)) {
    for (const KernelVariant* kernel : ladder) {
      const auto obstacle = with_defaults(*kernel).obstacle(law);
      if (combo_entry(title(*kernel).c_str(), kernel == choice.variant, obstacle ? ImGuiSelectableFlags_Disabled : 0) &&
          kernel != choice.variant)
        choice = with_defaults(*kernel);
      tooltip(obstacle ? fmt::format("This cannot run: {}.", *obstacle) : kernel->explanation);
    }
    end_combo();
  }
  for (const Tunable& tunable : choice.variant->tunables) tunable_row(tunable, choice, law);
}

}  // namespace molvolt::ui
