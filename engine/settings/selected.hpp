#pragma once

#include "compute/core/point_charges.hpp"
#include "compute/field/field_task.hpp"
#include "engine/input/document.hpp"
#include "engine/settings/settings.hpp"

// These functions turn what the user has set into what the pipeline is asked for.
namespace molvolt {

// These are the settings' selections and their comparison, worked out for a document.
struct Selected {
  Mask drawn, charged, boxed, aligned;
  Mask part, partner;  // both are null if there is no part
  Mask over;
  Enclosure enclosure, other_enclosure;
  std::shared_ptr<const Counterpart> other;
};

// Throws if a selection or the comparison cannot be used. It keeps the parts of `before`, which was for `old` settings
// and the same document, that have not changed. `entry` is the number that the document's first has in the scene.
Selected select_all(const Settings& settings, const Document& document, const Settings* old = nullptr,
                    const Selected& before = {}, Index entry = 0);

// Throws SelectionError for a layer, label, distance or focus that selects no atom of any molecule. The picture can be
// drawn without this, so a scene whose molecule has changed still opens.
void require_picture_selections(const PictureSettings& picture, const Document& document, const Selected& selected);

Grid grid_for(const Settings& settings, const Document& document, const Selected& selected, const GridBudget& budget);

// The map for these settings, with no kernel yet, on a grid that fits the budget and is measured from the structure's
// centre. It has only those settings that the table of parameters says the field depends on.
FieldTask plan_field(const Settings& settings, const Document& document, const Selected& selected,
                     const GridBudget& budget);

// The first asks only for the map: of the selected charges, with any statistic or comparison. The second adds all that
// the picture shows, and the probes.
AnalysisRequest plan_map(const Settings& settings, const Selected& selected);
AnalysisRequest plan_picture(const Settings& settings, const Selected& selected);
void want_binding(AnalysisRequest& analysis, const Settings& settings,
                  const Selected& selected);   // if there can be one
int line_count_for(const Settings& settings);  // a standard deviation has no field, and so no lines

// With one frame, which is the pose.
Structure as_shown(const Structure& structure, const Settings& settings, const Pose& pose);

// The structure with no charge on the atoms that the mask leaves out.
Structure with_charges_of(Structure structure, const Mask& charged);

}  // namespace molvolt
