#pragma once

#include <map>
#include <string>

#include "compute/chemistry/partial_charges.hpp"
#include "compute/chemistry/sage.hpp"
#include "compute/prepare/moiety.hpp"
#include "compute/prepare/own_terms.hpp"

namespace molvolt {

// A TemplateMaker gives moieties their charges, types and bonded terms. It computes each moiety together with the whole
// residues that it is bonded to, and then makes the moiety's own charges sum to its formal charge.
class TemplateMaker {
 public:
  // The moieties' hydrogens must be atoms. New types go into `result`'s parameters.
  TemplateMaker(const std::vector<Group>& groups, const Moieties& moieties, OwnTerms& result)
      : groups_(groups), moieties_(moieties), result_(result) {}

  // Says in the report where the charges and the terms came from.
  OwnTemplate make(int group, std::span<const LinkEndPair> links, const LinksByGroup& all_links, GroupReport& report);

 private:
  struct Fragment;
  struct Computed {
    PartialCharges charges;
    SageTerms terms;
  };

  Fragment fragment_of(int group, std::span<const LinkEndPair> links, const LinksByGroup& all_links) const;
  const Computed& computed(const Compound& fragment);
  int type_for(const Compound::Atom& atom, std::span<const double> lennard_jones, bool is_planar);
  int add_terms(const Fragment& fragment, const SageTerms& terms);

  const std::vector<Group>& groups_;
  const Moieties& moieties_;
  OwnTerms& result_;
  std::map<std::string, Computed> computed_;  // copies of a molecule share one
  std::map<std::string, int> types_;
};

}  // namespace molvolt
