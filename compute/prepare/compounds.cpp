#include "compute/prepare/compounds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/chemistry/rdkit.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/covalent_links.hpp"
#include "compute/prepare/identification.hpp"
#include "compute/prepare/junctions.hpp"
#include "compute/prepare/metal_centres.hpp"
#include "compute/prepare/moiety_states.hpp"
#include "compute/prepare/own_templates.hpp"
#include "compute/prepare/states.hpp"

namespace molvolt {
namespace {

Group group_of(const Ligand& ligand, const ParameterSet& parameters) {
  Group group{{}, ligand.residue, &parameters};
  group.residue.hetero = group.residue.starts_chain = true;
  group.key = place_of(group.residue);
  for (int n = 0; n < std::ssize(ligand.atoms); ++n) {
    const Atom& atom = ligand.atoms[n];
    (atom.element == kHydrogen ? group.hydrogens : group.heavy)
        .push_back({atom.name, ligand.sources[n], ligand.positions[n], atom.element, {}, n, atom.charge, atom.radius});
  }
  return group;
}

// The moiety as it is drawn and written as SMILES: with an atom of no element for each residue that it is bonded to.
Compound formula_of(const Moiety& moiety, std::span<const LinkEndPair> links) {
  Compound formula = moiety.compound;
  for (const auto& [link, own, far] : links) {
    formula.bonds.push_back({formula.find(own->name), formula.size(), link->order});
    formula.atoms.push_back({.name = "*", .position = far->atom.position});
  }
  return formula;
}

std::string bonds_in_words(const Moiety& moiety) {
  switch (moiety.source) {
    case Moiety::Source::file: return moiety.file;
    case Moiety::Source::dictionary: return "the wwPDB's dictionary";
    case Moiety::Source::amber: return "Amber's template";
    case Moiety::Source::hydrogens: return "its hydrogens";
    case Moiety::Source::shape: break;
  }
  return "its shape";
}

// A CompoundCharger takes the groups through the stages, in the order of charge().
class CompoundCharger {
 public:
  CompoundCharger(std::vector<Group>& groups, const Structure& input, std::span<const Definition> definitions,
                  const PreparationSettings& settings, Findings& findings)
      : groups_(groups), input_(input), definitions_(definitions), settings_(settings), findings_(findings) {}

  OwnTerms charge(std::vector<Ligand>& ligands) && {
    const std::vector<bool> is_chosen = choose_groups();
    links_ = find_covalent_links(groups_, is_chosen);
    if (links_.empty() && ligands.empty() && std::ranges::count(is_chosen, true) == 0 && definitions_.empty() &&
        std::ranges::none_of(settings_.protonations, is_for_compound))
      return {};
    links_by_group_ = by_group(links_);
    identify(is_chosen, ligands);
    join_standard_residues();
    open_valences();
    choose_states();
    retract_chain_ends();
    return make_templates();
  }

 private:
  std::span<const LinkEndPair> links_of(int group) const { return links_in(links_by_group_, group); }

  std::vector<Protonation> requests_for(const Group& group) const {
    std::vector<Protonation> requests;
    for (const Protonation& request : settings_.protonations) {
      const std::string residues = request.residues.substr(0, request.residues.find('/'));
      if (is_for_compound(request) &&
          (in_capitals(residues) == in_capitals(group.residue.name) || is_at_place(group.residue, residues)))
        requests.push_back(request);
    }
    return requests;
  }

  std::vector<bool> choose_groups() {
    std::vector<bool> is_chosen(groups_.size());
    for (std::size_t n = 0; n < groups_.size(); ++n) {
      Group& group = groups_[n];
      if (group.kind == Kind::ion && !group.dropped && !requests_for(group).empty()) group.kind = Kind::other;
      const bool keeps_phosphate = settings_.keeps_five_prime_phosphates && group.kind == Kind::nucleic &&
                                   group.first && group.find("P") != nullptr;
      if (keeps_phosphate) {
        group.kind = Kind::other;
        group.residue.name = group.state;
        if (group.next >= 0) groups_[group.next].previous = -1;
        group.next = -1;
      }
      const bool is_unknown_atom = group.residue.name == "UNX";  // its name is no element's symbol
      is_chosen[n] = group.kind == Kind::other && !group.dropped && !group.is_fragment && !is_unknown_atom;
    }
    return is_chosen;
  }

  void identify(const std::vector<bool>& is_chosen, std::vector<Ligand>& ligands) {
    Identifier identifier(input_, definitions_);
    for (int n = 0; n < std::ssize(is_chosen); ++n) {
      if (!is_chosen[n]) continue;
      Group& group = groups_[n];
      const bool wants_files = std::ranges::count(requests_for(group), kStateOfFile, &Protonation::state) > 0;
      std::optional<Moiety> moiety = identifier.identify(group, links_of(n), wants_files);
      if (!moiety) continue;
      name_ends(n, *moiety);
      try {
        detach_metals(*moiety);
        if (moiety->is_definition)
          close_chain_ends(*moiety, links_of(n), continues_chain(n, n - 1), continues_chain(n, n + 1));
        place_missing_atoms(*moiety, links_of(n));
        moieties_.emplace(n, std::move(*moiety));
      } catch (const std::runtime_error& error) {
        group.why_no_charges = error.what();
      }
    }
    for (const Definition& definition : definitions_)
      if (!identifier.has_used(definition))
        throw InputError(input_.source,
                         fmt::format("no residue {}has the heavy atoms and the bonds of {}",
                                     definition.is_for_its_name_only ? "named " + definition.compound.name + ' ' : "",
                                     definition.title));
    std::erase_if(ligands, [&](const Ligand& ligand) {
      Group group = group_of(ligand, *groups_[0].parameters);
      std::optional<Moiety> moiety = moiety_as_given(group, ligand.bonds);
      double sum = 0;
      for (const Atom& atom : ligand.atoms) sum += atom.charge;
      Index hydrogens = 0;
      for (const Compound::Atom& atom : moiety ? moiety->compound.atoms : std::vector<Compound::Atom>{})
        hydrogens += atom.hydrogens;
      if (!moiety || std::abs(sum - moiety->compound.charge()) > 0.5 || hydrogens != std::ssize(group.hydrogens))
        return false;
      moiety->has_own_charges = true;
      moiety->file = ligand.title;
      moieties_.emplace(static_cast<int>(groups_.size()), std::move(*moiety));
      groups_.push_back(std::move(group));
      return true;
    });
    std::erase_if(links_, [&](const CovalentLink& link) {
      return std::ranges::any_of(link.ends, [&](const auto& end) {
        return !moieties_.contains(end.group) && !groups_[end.group].is_polymer();
      });
    });
  }

  void name_ends(int group, const Moiety& moiety) {
    for (const LinkEndPair& ends : links_of(group))
      for (const auto& [name, member] : moiety.given)
        if (member.source == ends.own->atom.source) ends.own->name = name;
  }

  // Whether the group beside this one in the file is of the same chain.
  bool continues_chain(int group, int other) const {
    return other >= 0 && other < std::ssize(groups_) && (groups_[other].is_polymer() || groups_[other].in_chain) &&
           groups_[other].residue.chain == groups_[group].residue.chain &&
           !groups_[std::max(group, other)].residue.starts_chain;
  }

  // A standard residue that is bonded by its backbone keeps its template. One whose side chain has reacted becomes a
  // moiety, and its bonds along the chain become links too.
  void join_standard_residues() {
    std::set<int> reacted;
    for (CovalentLink& link : links_) {
      for (CovalentLink::End& end : link.ends) {
        Group& group = groups_[end.group];
        if (!group.is_polymer()) continue;
        end.name = end.atom.name;
        if (!is_free_backbone_end(group, end.name)) {
          reacted.insert(end.group);
        } else {
          (end.name == "N" || end.name == "P" ? group.first : group.last) = false;
        }
      }
    }
    for (const int n : reacted) {
      Group& group = groups_[n];
      const bool is_protein = group.kind == Kind::protein;
      const auto end_at = [&](int other, const char* name) {
        const Group::Member* atom = groups_[other].find(name);
        return CovalentLink::End{
            other,
            atom != nullptr ? *atom
                            : Group::Member{name, -1, groups_[other].heavy[0].position, element_of_symbol({name, 1})},
            name};
      };
      for (const auto& [before, after] : {std::pair(group.previous, n), {n, group.next}}) {
        if (before < 0 || after < 0) continue;
        links_.push_back({{end_at(before, is_protein ? "C" : "O3'"), end_at(after, is_protein ? "N" : "P")}});
        groups_[before].next = groups_[after].previous = -1;
      }
    }
    links_by_group_ = by_group(links_);
    for (const auto& [n, ends] : links_by_group_) {
      if (moieties_.contains(n)) continue;
      const Group& group = groups_[n];
      if (reacted.contains(n)) {
        place_missing_atoms(moieties_[n] = moiety_of_standard(group), ends);
      } else {
        moieties_[n] = {.compound = compound_of(*group.find_template()), .is_standard = true};
      }
    }
  }

  // The ligands' ends come first, since those decide a link's order.
  void open_valences() {
    for (const bool is_ambers : {false, true})
      for (auto& [n, moiety] : moieties_)
        if (moiety.is_definition && (moiety.source == Moiety::Source::amber) == is_ambers)
          for (const LinkEndPair& ends : links_of(n)) open_valence(moiety, ends);
  }

  void choose_states() {
    const Surroundings surroundings(groups_);
    std::vector<Protonation> unused;
    std::ranges::copy_if(settings_.protonations, std::back_inserter(unused), is_for_compound);
    for (auto& [n, moiety] : moieties_) {
      if (moiety.is_standard) continue;
      const std::vector<Protonation> requests = requests_for(groups_[n]);
      for (const Protonation& request : requests) std::erase(unused, request);
      choose_moiety_state(moiety, groups_[n], with_caps(moiety, links_of(n), moieties_), requests, surroundings,
                          input_.is_crystal, findings_);
      if (settings_.ph)
        take_moiety_state_at_ph(moiety, groups_[n], with_caps(moiety, links_of(n), moieties_), requests, settings_,
                                surroundings);
    }
    if (!unused.empty())
      throw InputError(input_.source, fmt::format("there is no ligand, ion or modified residue {} to make {}",
                                                  excerpt(unused[0].residues), unused[0].state));
  }

  // The chains were found before these links, so what was said there of ends and gaps no longer holds.
  void retract_chain_ends() {
    for (const auto& [n, moiety] : moieties_) {
      if (!moiety.is_standard) continue;
      const auto retract = [place = place_of(groups_[n].residue)](std::vector<Finding>& list, const char* words) {
        for (Finding& finding : list)
          if (finding.what.starts_with(words)) std::erase(finding.places, place);
      };
      for (const LinkEndPair& ends : links_of(n)) {
        const bool is_head = ends.own->name == "N" || ends.own->name == "P";
        retract(findings_.warnings, is_head ? "starts its chain" : "ends its chain");
        if (!is_head && links_of(ends.far->group).size() > 1) retract(findings_.report.changed, "a gap follows");
      }
    }
  }

  OwnTerms make_templates() {
    OwnTerms result;
    if (moieties_.empty()) return result;
    findings_.needs_later_rules = true;
    result.parameters = std::make_unique<ParameterSet>(*groups_[0].parameters);
    std::map<int, GroupReport> reports;
    for (auto& [n, moiety] : moieties_) {
      if (moiety.is_standard) continue;
      const Compound formula = formula_of(moiety, links_of(n));
      reports[n] = {.residue = groups_[n].residue.name,
                    .places = {place_of(groups_[n].residue)},
                    .smiles = patterns().smiles_of(formula),
                    .charge = formula.charge(),
                    .bonds_from = bonds_in_words(moiety),
                    .state_from = moiety.state,
                    .guesses = moiety.guesses,
                    .formula = formula};
      add_moiety_hydrogens(moiety, with_caps(moiety, links_of(n), moieties_));
    }
    TemplateMaker maker(groups_, moieties_, links_by_group_, result);
    std::map<int, OwnTemplate> templates;
    for (auto& [n, report] : reports) templates.emplace(n, maker.make(n, report));
    for (auto& [n, report] : reports) {
      Group& group = groups_[n];
      group.own = std::make_shared<const OwnTemplate>(std::move(templates.at(n)));
      if (group.kind == Kind::other) static_cast<Identity&>(group) = {Kind::ligand, group.residue.name};
      for (const std::string& guess : report.guesses) findings_.warn(group.residue, guess);
      findings_.add_group(std::move(report));
    }
    const auto place_of_end = [&](const CovalentLink::End& end) {
      return OwnTerms::Place{end.group, moieties_.at(end.group).compound.find(end.name)};
    };
    for (const auto& [ends, order] : links_) {
      result.links.push_back({place_of_end(ends[0]), place_of_end(ends[1]), static_cast<BondOrder>(order)});
      if (!moieties_.at(ends[0].group).is_standard && !moieties_.at(ends[1].group).is_standard)
        findings_.changed(groups_[ends[0].group].residue,
                          fmt::format("its {} is bonded to {} of {}", ends[0].name, ends[1].name,
                                      describe(groups_[ends[1].group].residue)));
    }
    return result;
  }

  std::vector<Group>& groups_;
  const Structure& input_;
  std::span<const Definition> definitions_;
  const PreparationSettings& settings_;
  Findings& findings_;
  std::vector<CovalentLink> links_;
  LinksByGroup links_by_group_;
  Moieties moieties_;
};

}  // namespace

OwnTerms charge_compounds(std::vector<Group>& groups, std::vector<Ligand>& ligands, const Structure& input,
                          std::span<const Definition> definitions, const PreparationSettings& settings,
                          Findings& findings) {
  return CompoundCharger(groups, input, definitions, settings, findings).charge(ligands);
}

}  // namespace molvolt
