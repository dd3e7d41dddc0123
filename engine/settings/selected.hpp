#pragma once

#include "engine/settings/settings.hpp"

// From what the user has set to what the engine is asked for.
namespace molvolt {

// The settings' selections and comparison, worked out for a document.
struct Selected {
  Mask drawn, charged, boxed, aligned;
  std::shared_ptr<const Counterpart> other;
};

// Throws if a selection or the comparison cannot be used. It keeps the parts of `before`, which was for `old` settings
// and the same document, that have not changed.
Selected select_all(const Settings& settings, const Document& document, const Settings* old = nullptr,
                    const Selected& before = {});

Grid grid_for(const Settings& settings, const Document& document, const Selected& selected, const GridBudget& budget);

// The sum for these settings, on a grid that fits the budget, in the frame of the structure's centre.
// If the file's map is shown, only the grid matters.
FieldTask plan_field(const Settings& settings, const Document& document, const Selected& selected,
                     const GridBudget& budget);

AnalysisRequest plan_analysis(const Settings& settings, const Selected& selected);

// With one frame: the settings' own, or their pose.
Structure as_shown(const Structure& structure, const Settings& settings);

// The structure with no charge on the atoms that the mask leaves out.
Structure with_charges_of(Structure structure, const Mask& charged);

// What the settings come to where they leave the choice open: the ions that neutralise the molecule.
struct IonChoice {
  const IonSpecies& species;
  Index count;
};
IonChoice choose_ions(const ComparisonSettings& comparison, double net_charge);

}  // namespace molvolt
