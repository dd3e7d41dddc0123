#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compute/core/compound.hpp"
#include "compute/prepare/group.hpp"

namespace molvolt {

// A Moiety is a group as a compound, while the stages for ligands work on it. Its atoms have unique names, by which
// everything else refers to them.
struct Moiety {
  enum class Source : std::uint8_t { file, dictionary, amber, hydrogens, shape };  // of its bonds

  Compound compound;
  Source source = Source::shape;
  std::string file;                            // the title of the file that defines it, if one does
  std::map<std::string, Group::Member> given;  // the atoms that have positions in the input
  std::map<std::string, std::vector<Group::Member>> given_hydrogens;  // by their parents
  std::set<std::string> fixed;                                        // atoms whose protonation the rules must leave
  bool states_charges = false;    // its formal charges were meant, and are not a dictionary's
  bool states_hydrogens = false;  // so were its hydrogens
  bool has_own_charges = false;   // the partial charges of its given atoms are used
  bool is_definition = false;     // it is of the free molecule, so each link must still make room
  bool is_standard = false;       // it keeps its Amber template, and is here only as a neighbour
  std::string state;              // where its protonation came from, in words
  std::vector<std::string> guesses;
};

using Moieties = std::map<int, Moiety>;  // by group

// A CovalentLink is a bond between two groups, of which at least one gets a template of its own.
struct CovalentLink {
  struct End {
    int group;
    Group::Member atom;  // as the group has it
    std::string name;    // in the moiety, once there is one
  };
  std::array<End, 2> ends;
  int order = 1;
};

// The ends that lie in each group, each with the link's other end.
struct LinkEndPair {
  CovalentLink* link;
  CovalentLink::End *own, *far;
};
using LinksByGroup = std::map<int, std::vector<LinkEndPair>>;

inline std::span<const LinkEndPair> links_in(const LinksByGroup& links, int group) {
  const auto found = links.find(group);
  return found == links.end() ? std::span<const LinkEndPair>() : found->second;
}

}  // namespace molvolt
