#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compute/core/structure.hpp"
#include "compute/prepare/names.hpp"

namespace molvolt {

// A residue of the input, and what preparation makes of it.
struct Group : Identity {
  struct Member {
    std::string name;  // Amber's
    int source;        // its place in the input
    Vec3d position;
    std::uint8_t element;
  };

  Residue residue;
  const ParameterSet* parameters;  // where its template is looked up
  std::vector<Member> heavy, hydrogens;
  std::string why_no_charges = "no charges are known";

  bool in_chain = false;  // though it has no template

  bool first = false, last = false;  // a charged end of a chain
  int previous = -1, next = -1;      // the groups that it is bonded to
  int disulfide = -1;
  bool dropped = false;  // not even drawn

  int size() const { return static_cast<int>(heavy.size() + hydrogens.size()); }
  bool is_polymer() const { return kind == Kind::protein || kind == Kind::nucleic; }
  bool is_cap() const { return state == "ACE" || state == "NME" || state == "NHE"; }
  const Member* find(std::string_view name) const;  // heavy or hydrogen; null if there is none
  const Template* form() const;                     // null if it has none
};

std::vector<Group> make_groups(const Structure& structure, const ParameterSet& parameters);  // which must outlive them

// Gathers what preparation has to say.
class Findings {
 public:
  void changed(const Residue& residue, const std::string& what, int atoms = 0) {
    add(report.changed, residue, what, atoms);
  }
  void left_out(const Residue& residue, const std::string& why, int atoms, Fate fate) {
    add(report.left_out, residue, why, atoms).fate = fate;
  }
  void warn(const Residue& residue, const std::string& what) { add(warnings, residue, what, 0); }

  PreparationReport report;
  std::vector<Finding> warnings;

 private:
  Finding& add(std::vector<Finding>& list, const Residue& residue, const std::string& what, int atoms);

  std::map<std::pair<std::string, std::string>, std::size_t> places_;  // in its list
};

}  // namespace molvolt
