#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "compute/core/probe.hpp"
#include "compute/field/models.hpp"
#include "compute/io/table.hpp"

namespace molvolt {

// A probe layout says what the rows of every frame are.
struct ProbeLayout {
  Index points = 0;                // the first so many rows are of plain points
  std::vector<std::string> names;  // of the other rows
  std::string model;
  PotentialSettings units;
  Index first_frame = 0, frames = 1;
};

// A ProbeRow is one point's or probe's reading in one frame.
struct ProbeRow {
  Vec3d at;  // in the input's coordinates
  Reading reading;
  double along_bond = NAN;  // the field's component, in the reading's unit
};

// A ProbeFrame is all the readings in one frame of a trajectory.
struct ProbeFrame {
  Index number = 0;  // from 0, among those that are read
  std::vector<ProbeRow> rows;
  Table shares;  // of the residues, if they are wanted
};

// Each gives one frame's part of the whole text, so that frames can be written as they come.
std::string readings_as_csv(const ProbeLayout& layout, const ProbeFrame& frame);
std::string readings_as_json(const ProbeLayout& layout, const ProbeFrame& frame);
std::string shares_as_csv(const ProbeFrame& frame);

}  // namespace molvolt
