#pragma once

#include <string>
#include <vector>

#include "engine/output/depiction.hpp"
#include "engine/settings/settings.hpp"

namespace molvolt {

// An AtomLabel is a text that belongs to one atom.
struct AtomLabel {
  int atom;
  std::string text;
  Label source;  // a label that gives this one alone
};

// Annotations are the settings' labels and distances, worked out for one structure. The atoms are chosen by their
// places in the first frame.
struct Annotations {
  std::vector<AtomLabel> labels;
  std::vector<AtomPair> distances;
  std::vector<int> kept_clear;  // of labels: the focus, and the labelled atoms themselves
};

// Past kMostLabels residues, no more are labelled.
Annotations annotations_of(const Structure& structure, const PictureSettings& picture);

constexpr std::size_t kMostBondsWithLengths = 10;                     // more would hide the picture
std::string describe_length(const RenderData& data, AtomPair atoms);  // as "2.9 Å"

}  // namespace molvolt
