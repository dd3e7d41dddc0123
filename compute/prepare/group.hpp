#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compute/core/structure.hpp"
#include "compute/prepare/names.hpp"

namespace molvolt {

struct OwnTemplate;

// A Group is one residue of the input, together with what the stages of preparation have decided about it.
struct Group : Identity {
  struct Partner {  // an atom that the file declares a bond to
    int source;
    std::uint8_t element;
    double distance;
  };

  struct Member {
    std::string name;  // Amber's
    int source;        // its index in the input
    Vec3d position;
    std::uint8_t element;
    std::vector<Partner> partners;
    int place = source;             // in its file
    double charge = 0, radius = 0;  // only from a ligand's file
  };

  Residue residue;
  const ParameterSet* parameters;  // where its template is looked up
  std::vector<Member> heavy, hydrogens;
  std::string why_no_charges = "no charges are known";

  std::shared_ptr<const OwnTemplate> own;  // if it has been given one in place of Amber's
  bool is_fragment = false;                // too little of it is given to tell what it is

  bool in_chain = false;      // it is bonded into a chain, though it has no template
  bool is_bonded_on = false;  // to the next group, with a template or not; never set under the first rules

  bool first = false, last = false;                        // it ends a chain
  bool is_first_neutral = false, is_last_neutral = false;  // or such an end has lost or gained a proton
  int previous = -1, next = -1;                            // the groups that it is bonded to, or -1
  int disulfide = -1;                                      // its partner in one, or -1
  bool dropped = false;                                    // it is left out of the result, and not even drawn

  // These are set only with a pH.
  struct LigandSite {
    std::vector<std::string> atoms;  // its own first, and then any that share its charge
    bool is_acid;
    int charge;
    double model_pka;
    Held held;
  };
  std::string key;  // as in IonisableGroup
  Held held = Held::no, first_held = Held::no, last_held = Held::no;
  std::vector<LigandSite> ligand_sites;

  int size() const { return static_cast<int>(heavy.size() + hydrogens.size()); }
  bool is_polymer() const { return kind == Kind::protein || kind == Kind::nucleic; }
  bool is_cap() const { return state == "ACE" || state == "NME" || state == "NHE"; }
  const Member* find(std::string_view name) const;  // heavy or hydrogen; null if there is none
  int hydrogens_on(std::string_view name) const;    // by where they lie, whatever they are called
  const Template* find_template() const;            // null if it has none
};

// An OwnTemplate is made for one group, from its own atoms.
struct OwnTemplate {
  Template residue;
  std::vector<std::optional<Group::Member>> given;  // for each of the template's atoms
};

// The groups point to `parameters`, which must outlive them.
std::vector<Group> make_groups(const Structure& structure, const ParameterSet& parameters);

// Findings gather preparation's report and warnings. Residues of one name that get the same message share an entry.
class Findings {
 public:
  void changed(const Residue& residue, const std::string& what, int atoms = 0) {
    add(report.changed, residue, what, atoms);
  }
  void left_out(const Residue& residue, const std::string& why, int atoms, Fate fate) {
    add(report.left_out, residue, why, atoms).fate = fate;
  }
  void warn(const Residue& residue, const std::string& what, const char* remedy = "") {
    add(warnings, residue, what, 0).remedy = remedy;
  }
  void changed_by_later_rule(const Residue& residue, const std::string& what) {
    changed(residue, what);
    needs_later_rules = true;
  }

  void add_group(GroupReport group);

  PreparationReport report;
  std::vector<Finding> warnings;
  std::vector<std::string> flipped;                           // residues
  bool keeps_first_rules = false, needs_later_rules = false;  // as in Structure

 private:
  Finding& add(std::vector<Finding>& list, const Residue& residue, const std::string& what, int atoms);

  // Each finding's index in its list, by residue name and text.
  std::map<std::pair<std::string, std::string>, std::size_t> places_;
};

}  // namespace molvolt
