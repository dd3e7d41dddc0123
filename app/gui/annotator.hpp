#pragma once

#include <map>
#include <vector>

#include "app/gui/legend.hpp"
#include "engine/output/annotations.hpp"

namespace molvolt {

// A DrawnLabel says where a label has been drawn, so that it can be dragged.
struct DrawnLabel {
  Label source;
  Area box;
  glm::vec2 offset;  // as in Label
};

// An Annotator draws labels and distances over a picture. It keeps what it has worked out of each structure.
class Annotator {
 public:
  // A label with no offset of its own goes where it covers least. The labels are added to `drawn`.
  void draw(const RenderData& data, const PictureSettings& picture, const Viewpoint& viewpoint, const Area& area,
            const TextColours& colours, std::vector<DrawnLabel>& drawn);

 private:
  struct Known {
    std::tuple<std::shared_ptr<const Structure>, std::vector<Label>, std::vector<Distance>, std::string, std::string>
        subject;
    Annotations annotations;
    Mask bonding;
    Atoms atoms;  // that the bonds are of
    std::vector<Interaction> hydrogen_bonds;
  };

  const Known& update(const RenderData& data, const PictureSettings& picture);

  std::map<std::pair<Index, bool>, Known> known_;  // by entry, and whether it is the counterpart
};

}  // namespace molvolt
