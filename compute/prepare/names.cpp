#include "compute/prepare/names.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "compute/core/elements.hpp"
#include "compute/core/text.hpp"

namespace molvolt {
namespace {

using Aliases = std::map<std::string_view, std::string_view>;

std::string_view resolved(const Aliases& aliases, std::string_view name) {
  const auto found = aliases.find(name);
  return found == aliases.end() ? name : found->second;
}

std::string_view amber_residue_name(std::string_view name) {
  static const Aliases aliases{
      {"HSD", "HID"},  {"HSE", "HIE"},  {"HSP", "HIP"},  {"HISD", "HID"}, {"HISE", "HIE"}, {"HISH", "HIP"},
      {"HISA", "HID"}, {"HISB", "HIE"}, {"ASPP", "ASH"}, {"ASPH", "ASH"}, {"GLUP", "GLH"}, {"GLUH", "GLH"},
      {"LSN", "LYN"},  {"LYSN", "LYN"}, {"LYSH", "LYS"}, {"LYP", "LYS"},  {"CYS2", "CYX"}, {"CYSH", "CYS"},
      {"CYN", "CYS"},  {"MSE", "MET"},  {"NMA", "NME"},  {"NAC", "NME"},  {"NH2", "NHE"},  {"ADE", "A"},
      {"CYT", "C"},    {"GUA", "G"},    {"URA", "U"},    {"THY", "DT"},   {"T", "DT"},     {"RA", "A"},
      {"RC", "C"},     {"RG", "G"},     {"RU", "U"},     {"HOH", "TP3"},  {"WAT", "TP3"},  {"SOL", "TP3"},
      {"H2O", "TP3"},  {"DOD", "TP3"},  {"TIP", "TP3"},  {"TIP3", "TP3"}, {"TIP4", "TP3"}, {"T3P", "TP3"},
      {"T4P", "TP3"},  {"SPC", "TP3"},  {"SPCE", "TP3"}, {"OPC", "TP3"},  {"AR0", "ARN"},  {"ARGN", "ARN"}};
  return resolved(aliases, name);
}

// This does not recognise the names of chains' ends, such as NALA and DA5; identify() does.
Identity identify_plain(std::string_view name, const ParameterSet& parameters) {
  const std::string state(amber_residue_name(name));
  if (state == "HIS") return {Kind::protein, state};
  const Template* found = parameters.find(state);
  if (found == nullptr || found->kind == Kind::ion) return {};
  const bool is_end = found->kind == Kind::protein
                          ? state.size() == 4
                          : found->kind == Kind::nucleic && (found->head < 0 || found->tail < 0);
  if (is_end) return {};
  return {.kind = found->kind,
          .state = state,
          .may_be_dna = (state == "A" || state == "C" || state == "G") && !name.starts_with('R')};
}

}  // namespace

Identity identify(std::string_view residue_name, const ParameterSet& parameters) {
  const std::string name = in_capitals(residue_name);
  Identity identity = identify_plain(name, parameters);
  if (identity.kind != Kind::other || name.size() < 2) return identity;
  if (identity = identify_plain(name.substr(1), parameters); identity.kind == Kind::protein && name.size() == 4) {
    identity.named_first = name.front() == 'N';
    identity.named_last = name.front() == 'C';
  } else if (identity = identify_plain(name.substr(0, name.size() - 1), parameters); identity.kind == Kind::nucleic) {
    identity.named_first = name.back() == '5';
    identity.named_last = name.back() == '3';
  }
  return identity.named_first || identity.named_last ? identity : Identity{};
}

const Template* identify_ion(const Residue& residue, const Atom& atom, const ParameterSet& parameters) {
  const std::uint8_t element = in_capitals(residue.name) == "ION" ? guess_element(atom.name, atom.name) : atom.element;
  const auto fits = [&](const Template* ion) {
    return ion != nullptr && ion->kind == Kind::ion && ion->atoms[0].element == element;
  };
  // A digit in the name is the charge, as in FE2 and 3CO.
  const std::size_t digit = residue.name.find_first_of("1234");
  const int charge = atom.formal_charge != 0      ? atom.formal_charge
                     : digit != std::string::npos ? residue.name[digit] - '0'
                                                  : 0;
  for (const auto& [name, ion] : parameters.templates())
    if (charge != 0 && fits(&ion) && std::abs(ion.atoms[0].charge) == std::abs(charge)) return &ion;
  if (charge != 0) return nullptr;
  const std::string symbol = in_capitals(element_symbol(element));
  const Template* usual = parameters.find(symbol == "I" ? "IOD" : symbol);
  return fits(usual) ? usual : nullptr;
}

std::string amber_atom_name(std::string_view name, const Identity& residue) {
  static const Aliases protein{{"OT1", "O"},  {"O1", "O"}, {"OC1", "O"},  {"OT2", "OXT"}, {"O2", "OXT"}, {"OC2", "OXT"},
                               {"OT", "OXT"}, {"HN", "H"}, {"HT1", "H1"}, {"HT2", "H2"},  {"HT3", "H3"}};
  static const Aliases nucleic{{"O1P", "OP1"}, {"O2P", "OP2"}, {"O3P", "OP3"},  {"C5M", "C7"},
                               {"C5A", "C7"},  {"O1'", "O4'"}, {"H5T", "HO5'"}, {"H3T", "HO3'"}};
  static const Aliases particular{{"ILE CD", "CD1"}, {"MET SE", "SD"},  {"HYP OD", "OD1"},  {"HYP OD2", "OD1"},
                                  {"NME CH3", "C"},  {"NME CA", "C"},   {"NME CAT", "C"},   {"NME NT", "N"},
                                  {"NHE NT", "N"},   {"ACE CA", "CH3"}, {"ACE CAY", "CH3"}, {"ACE CY", "C"},
                                  {"ACE OY", "O"}};
  std::string result = in_capitals(name);
  std::ranges::replace(result, '*', '\'');
  if (!result.empty() && std::isdigit(static_cast<unsigned char>(result[0])) != 0)
    std::ranges::rotate(result, result.begin() + 1);
  if (residue.kind == Kind::water) return result.starts_with('O') ? "O" : result;
  if (const auto found = particular.find(residue.state + ' ' + result); found != particular.end())
    return std::string(found->second);
  return std::string(resolved(residue.kind == Kind::protein ? protein : nucleic, result));
}

}  // namespace molvolt
