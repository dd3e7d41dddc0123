#pragma once

#include <string>
#include <vector>

#include "engine/input/entry.hpp"

// Titration, in words.
namespace molvolt {

constexpr const char* kPkaCaveat =
    "pKa values are predicted, with an RMS error of about one unit, and 1.7 for strongly shifted ones; one structure "
    "cannot show a change of shape with pH";

std::string name_of(const Structure& structure, const IonisableGroup& group);  // as "GLU A:35" or "ATP A:301 O3G"

bool is_standard(const IonisableGroup& group, int charge);  // the charge that it has with no pH

// What the user should know of a structure that is titrated, a line each.
std::vector<std::string> remarks_on_titration(const Structure& structure, bool holds_named_states);

// Those on its structure, and on any pH that it was opened at.
std::vector<std::string> notes_on(const Entry& entry);

}  // namespace molvolt
