#pragma once

#include <map>
#include <string>

#include "compute/chemistry/amber_sets.hpp"
#include "compute/chemistry/partial_charges.hpp"
#include "compute/chemistry/sage.hpp"
#include "compute/prepare/inheritance.hpp"
#include "compute/prepare/moiety.hpp"
#include "compute/prepare/own_terms.hpp"

namespace molvolt {

// A TemplateMaker gives moieties their charges, types and bonded terms. It computes each moiety together with the whole
// residues that it is bonded to, and then makes the moiety's own charges sum to its formal charge. Amber's own
// parameters come first, where they exist.
class TemplateMaker {
 public:
  // The moieties' hydrogens must be atoms. New types go into `result`'s parameters.
  TemplateMaker(const std::vector<Group>& groups, const Moieties& moieties, const LinksByGroup& links,
                OwnTerms& result);

  // Says in the report where the charges and the terms came from.
  OwnTemplate make(int group, GroupReport& report);

 private:
  struct Fragment;
  struct TermCounts {  // of a moiety's terms, by where they came from
    int of_set = 0, of_sage = 0, lacking = 0;
  };
  struct Computed {
    PartialCharges charges;
    SageTerms terms;
  };

  Fragment fragment_of(int group) const;
  double excess_at(const CovalentLink::End& end) const;
  double total_charge(int group) const;
  std::string amber_type_at(const OwnTerms::Place& place) const;
  const Computed& computed(const Compound& fragment);
  int type_for(const Compound::Atom& atom, std::span<const double> lennard_jones, bool is_planar);
  int type_for(const AmberSet& set, const std::string& name, bool is_planar);
  const AmberSet* set_for(std::span<const OwnTerms::Place> places) const;
  void add_impropers(int group, const Fragment& fragment, const SageTerms& terms, Template& made);
  TermCounts add_terms(const Fragment& fragment, const SageTerms& terms);

  const std::vector<Group>& groups_;
  const Moieties& moieties_;
  const LinksByGroup& links_;
  OwnTerms& result_;
  std::map<int, Inheritance> inherited_;      // by group
  std::map<int, AmberMatch> matches_;         // of the groups that one of Amber's further sets has
  std::map<std::string, Computed> computed_;  // copies of a molecule share one
  std::map<std::string, int> types_;
};

}  // namespace molvolt
