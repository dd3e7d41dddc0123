#include "engine/output/ph_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compute/core/limits.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

std::string some_groups(const Structure& structure, const std::function<bool(const IonisableGroup&)>& is_wanted) {
  constexpr std::size_t kMostNamed = 20;
  std::vector<std::string> names;
  for (const IonisableGroup& group : structure.report.value().ionisable)
    if (is_wanted(group)) names.push_back(name_of(structure, group));
  const std::size_t named = std::min(names.size(), kMostNamed);
  return fmt::format("{}{}", fmt::join(std::span(names).first(named), ", "),
                     named < names.size() ? fmt::format(" and {} more", names.size() - named) : "");
}

}  // namespace

std::string name_of(const Structure& structure, const IonisableGroup& group) {
  const Residue& residue = structure.residues[group.residue];
  if (group.kind.empty()) return describe(residue) + ' ' + group.key.substr(group.key.rfind('/') + 1);
  return group.kind + ' ' + group.key.substr(0, group.key.find('/'));
}

bool is_standard(const IonisableGroup& group, int charge) {
  return charge == group.charge_with(group.model_pka > kNeutralPh);
}

std::vector<std::string> remarks_on_titration(const Structure& structure, bool holds_named_states) {
  std::vector<std::string> remarks{kPkaCaveat};
  for (const auto& [held, why] : {std::pair(Held::by_file, "the file names their states"),
                                  {Held::by_metal, "they bind a metal"},
                                  {Held::by_user, "their protonation is set"}}) {
    const std::string names =
        some_groups(structure, [held = held](const IonisableGroup& group) { return group.held == held; });
    if (!names.empty() && (held != Held::by_file || holds_named_states))
      remarks.push_back(fmt::format("these do not titrate, since {}: {}", why, names));
  }
  if (std::ranges::count(residue_kinds(structure), ResidueKind::nucleic) > 0)
    remarks.emplace_back(
        "the bases and phosphates of DNA and RNA do not titrate, which is wrong below pH 5 and above 9");
  return remarks;
}

std::vector<std::string> notes_on(const Entry& entry) {
  const Structure& structure = *entry.molecule;
  std::vector<std::string> notes = notes_on(structure);
  const std::optional<double>& ph = entry.input.preparation.ph;
  if (!ph || !structure.report) return notes;
  std::vector<std::string> more;
  for (const bool has_proton : {true, false}) {
    const std::string names = some_groups(structure, [&](const IonisableGroup& group) {
      return group.held == Held::no && group.has_proton() == has_proton && !is_standard(group, group.charge);
    });
    if (!names.empty())
      more.push_back(fmt::format("at pH {:g} these {} a proton: {}", *ph, has_proton ? "gain" : "lose", names));
  }
  if (more.empty()) more.push_back(fmt::format("at pH {:g} every group is in its standard state", *ph));
  if (structure.frame_count > 1)
    more.emplace_back("the first structure was titrated, and its states hold in every frame");
  std::ranges::move(remarks_on_titration(structure, true), std::back_inserter(more));
  for (const std::string& words : more) notes.push_back(structure.source + ": " + words);
  return notes;
}

}  // namespace molvolt
