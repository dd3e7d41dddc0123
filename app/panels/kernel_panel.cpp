#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {
namespace {

void tunable_row(const Tunable& tunable, KernelChoice& choice, Model model) {
  std::vector<Segment> options;
  for (const int value : tunable.choices) {
    KernelChoice trial = choice;
    trial.launch.*tunable.field = value;
    const auto obstacle = trial.obstacle(model);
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

void kernel_panel(KernelChoice& choice, std::span<const KernelVariant> table, Model model) {
  if (!section("Kernel")) return;
  std::vector<Segment> kernels;
  for (const KernelVariant& variant : table) kernels.push_back({variant.name, variant.explanation});
  const KernelVariant& chosen = table[segments("kernel", kernels, static_cast<int>(choice.variant - table.data()))];
  if (&chosen != choice.variant) choice = with_defaults(chosen);
  for (const Tunable& tunable : chosen.tunables) tunable_row(tunable, choice, model);
}

}  // namespace molvolt::ui
