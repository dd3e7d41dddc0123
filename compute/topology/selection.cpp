// either  = both {"or" both}
// both    = factor {"and" factor}
// factor  = "not" factor | "within" NUMBER "of" factor | "byres" factor | "(" either ")" | CLASS | PROPERTY VALUE...
//         | QUANTITY COMPARISON NUMBER
#include "compute/topology/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <map>
#include <optional>

#include "compute/core/elements.hpp"
#include "compute/core/text.hpp"
#include "compute/platform/wildcards.hpp"
#include "compute/topology/cell_list.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

using Flags = std::vector<bool>;

constexpr std::size_t kMaxBytes = 4096;
constexpr int kMaxDepth = 32;

struct Word {
  std::string text;  // empty at the end
  std::size_t place;
  bool quoted = false;

  std::string keyword() const { return quoted ? "\"" : in_capitals(text); }
};

std::vector<Word> words_of(std::string_view text) {
  constexpr std::string_view kBetween = " \t\r\n,";
  std::vector<Word> words;
  for (std::size_t at = text.find_first_not_of(kBetween); at < text.size(); at = text.find_first_not_of(kBetween, at)) {
    const bool compares = std::string_view("<>=").find(text[at]) != std::string_view::npos;
    std::size_t end = text[at] == '(' || text[at] == ')' ? at + 1
                      : compares ? std::min(text.find_first_not_of("<>=", at), text.size())
                                 : std::min(text.find_first_of(" \t\r\n,()<>=", at), text.size());
    if (text[at] == '"') {
      end = text.find('"', at + 1);
      if (end++ == std::string_view::npos) throw SelectionError(text, at, "this quote is not closed");
      words.push_back({std::string(text.substr(at + 1, end - at - 2)), at, true});
    } else {
      words.push_back({std::string(text.substr(at, end - at)), at});
    }
    at = end;
  }
  words.push_back({"", text.size()});
  return words;
}

// Takes a number from the front of the text.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(rest - text.data());
  return number;
}

// A Parser evaluates a selection as it reads it, by recursive descent through the grammar at the top of this file.
class Parser {
 public:
  Parser(const Structure& structure, std::string_view text)
      : structure_(structure), text_(text), words_(words_of(text)) {}

  Flags parse() {
    if (peek().empty()) return where([](int) { return true; });
    Flags flags = either(0);
    if (!peek().empty()) fail(peek() == ")" ? "this bracket was not opened" : "\"and\" or \"or\" is needed here");
    return flags;
  }

 private:
  using Test = std::function<bool(int atom)>;

  std::string peek() const { return words_[next_].keyword(); }
  [[noreturn]] void fail(const std::string& problem) const {
    throw SelectionError(text_, words_[next_].place, problem);
  }

  bool accept(std::string_view keyword) {
    if (peek() != keyword) return false;
    ++next_;
    return true;
  }

  Flags where(const Test& test) const {
    Flags flags(structure_.atoms.size());
    for (int i = 0; i < std::ssize(flags); ++i) flags[i] = test(i);
    return flags;
  }

  const Residue& residue_of(int atom) const { return structure_.residues[structure_.atoms[atom].residue]; }

  ResidueKind kind_of(int atom) {
    if (kinds_.empty()) kinds_ = residue_kinds(structure_);
    return kinds_[structure_.atoms[atom].residue];
  }

  template <class Logic>
  static void combine(Flags& flags, const Flags& more, Logic logic) {
    std::transform(flags.begin(), flags.end(), more.begin(), flags.begin(), logic);
  }

  Flags either(int depth) {
    Flags flags = both(depth);
    while (accept("OR")) combine(flags, both(depth), std::logical_or{});
    return flags;
  }

  Flags both(int depth) {
    Flags flags = factor(depth);
    while (accept("AND")) combine(flags, factor(depth), std::logical_and{});
    return flags;
  }

  Flags factor(int depth) {
    if (depth > kMaxDepth) fail(fmt::format("the selection is nested more than {} deep", kMaxDepth));
    if (accept("NOT")) {
      Flags flags = factor(depth + 1);
      flags.flip();
      return flags;
    }
    if (accept("WITHIN")) return within(depth);
    if (accept("BYRES")) {
      Flags residues(structure_.residues.size());
      for (const int atom : atoms_in(factor(depth + 1))) residues[structure_.atoms[atom].residue] = true;
      return where([&](int i) { return residues[structure_.atoms[i].residue]; });
    }
    if (accept("(")) {
      Flags flags = either(depth + 1);
      if (!accept(")"))
        fail(peek().empty() ? "a closing bracket is missing" : "\"and\", \"or\" or \")\" is needed here");
      return flags;
    }
    if (const auto test = class_named(peek())) {
      ++next_;
      return where(*test);
    }
    return is_quantity(peek()) ? comparison() : property();
  }

  static bool is_quantity(const std::string& word) {
    return word == "BFACTOR" || word == "B" || word == "PLDDT" || word == "OCCUPANCY" || word == "CHARGE";
  }

  // The number is rounded as the atoms' own are, so that "bfactor >= 70.3" takes an atom that has 70.3.
  Flags comparison() {
    const std::string quantity = peek();
    ++next_;
    const std::string relation = peek();
    if (relation != "<" && relation != "<=" && relation != ">" && relation != ">=" && relation != "=")
      fail("<, <=, >, >= or = is needed here, as in \"bfactor > 70\"");
    std::string_view digits = words_[++next_].text;
    if (digits.starts_with('+')) digits.remove_prefix(1);
    const double number = take_number<double>(digits).value_or(NAN);
    if (!digits.empty() || !(std::abs(number) < 1e9)) fail("a number is needed here");
    ++next_;
    const auto limit = static_cast<float>(quantity == "PLDDT" ? number / plddt_per_b_factor(structure_) : number);
    const auto value_of = [is_charge = quantity == "CHARGE", is_occupancy = quantity == "OCCUPANCY"](const Atom& atom) {
      return is_charge ? static_cast<float>(atom.charge) : is_occupancy ? atom.occupancy : atom.b_factor;
    };
    return where([&](int i) {
      const float value = value_of(structure_.atoms[i]);
      return value == limit ? relation.ends_with('=') : relation[0] == (value < limit ? '<' : '>');
    });
  }

  Flags within(int depth) {
    constexpr double kFarthest = 100;
    std::string_view digits = words_[next_].text;
    const double reach = take_number<double>(digits).value_or(-1);
    if (!digits.empty() || !(reach >= 0 && reach <= kFarthest))
      fail(fmt::format("a distance from 0 to {} Å is needed here", kFarthest));
    ++next_;
    if (!accept("OF")) fail("\"of\" is needed here, as in \"within 5 of resid 10\"");
    CellList cells(std::max(reach, 3.0));
    const std::vector<Vec3d>& at = structure_.positions;
    const Flags around = factor(depth + 1);
    for (const int atom : atoms_in(around)) cells.insert(atom, at[atom]);
    return where([&](int i) {
      return around[i] || cells.any(at[i], reach, [&](int j) { return length(at[i] - at[j]) <= reach; });
    });
  }

  std::optional<Test> class_named(const std::string& name) {
    using enum ResidueKind;
    static const std::map<std::string, ResidueKind> kinds{
        {"PROTEIN", protein}, {"NUCLEIC", nucleic}, {"WATER", water}, {"ION", ion}, {"IONS", ion}, {"LIGAND", ligand}};
    if (const auto kind = kinds.find(name); kind != kinds.end())
      return [this, kind](int i) { return kind_of(i) == kind->second; };
    static const std::map<std::string, SideChain> side_chains{{"ACIDIC", SideChain::acidic},
                                                              {"BASIC", SideChain::basic},
                                                              {"POLAR", SideChain::polar},
                                                              {"HYDROPHOBIC", SideChain::hydrophobic}};
    if (const auto kind = side_chains.find(name); kind != side_chains.end())
      return [this, kind](int i) { return side_chain_of(residue_of(i), kind_of(i)) == kind->second; };
    if (name == "POLYMER") return [this](int i) { return is_polymer(kind_of(i)); };
    if (name == "UNCHARGED") return [this](int i) { return i >= structure_.charged(); };
    if (name == "ALL" || name == "NONE") return [all = name == "ALL"](int) { return all; };
    if (name == "HYDROGEN") return [this](int i) { return structure_.atoms[i].element == kHydrogen; };
    if (name == "BACKBONE") return [this](int i) { return is_polymer(kind_of(i)) && is_backbone(i); };
    if (name == "SIDECHAIN") return [this](int i) { return is_polymer(kind_of(i)) && !is_backbone(i); };
    return std::nullopt;
  }

  bool is_backbone(int atom) {
    const std::string& name = structure_.atoms[atom].name;
    if (kind_of(atom) == ResidueKind::nucleic)
      return name.find_first_of("'*P") != std::string::npos || name.ends_with('T');
    return std::string_view(" N CA C O OXT OT1 OT2 OC1 OC2 H HN H1 H2 H3 HT1 HT2 HT3 HA HA1 HA2 HA3 ")
               .find(' ' + name + ' ') != std::string::npos;
  }

  Flags property() {
    static const std::map<std::string, std::string> synonyms{
        {"RESI", "RESID"}, {"RESN", "RESNAME"}, {"SEGID", "SEGMENT"}, {"SEGNAME", "SEGMENT"}, {"ELEM", "ELEMENT"}};
    const std::string name = synonyms.contains(peek()) ? synonyms.at(peek()) : peek();
    if (!is_property(name))
      fail(fmt::format(
          "{}: chain, resid, resname, name, element, segment, atom, within, byres, not, protein, nucleic, water, ion, "
          "ligand, polymer, backbone, sidechain, hydrogen, acidic, basic, polar, hydrophobic, bfactor, plddt, "
          "occupancy, charge or all",
          name.empty() ? "one of these must follow" : excerpt(words_[next_].text) + " is not one of these"));
    ++next_;
    std::vector<Test> tests;
    do {
      if (ends_values(peek())) fail(fmt::format("{} needs a value", words_[next_ - 1].text));
      tests.push_back(name == "RESID" || name == "ATOM" ? numbered(name == "ATOM") : named(name));
    } while (!ends_values(peek()) &&
             (words_[next_].text.size() < 4 ||
              !(is_property(peek()) || synonyms.contains(peek()) || is_quantity(peek()) || class_named(peek()))));
    return where([&](int i) { return std::ranges::any_of(tests, [&](const Test& test) { return test(i); }); });
  }

  static bool is_property(const std::string& word) {
    return word == "CHAIN" || word == "RESID" || word == "RESNAME" || word == "NAME" || word == "ELEMENT" ||
           word == "SEGMENT" || word == "ATOM";
  }

  static bool ends_values(const std::string& word) {
    return word.empty() || word == "AND" || word == "OR" || word == "NOT" || word == "(" || word == ")" ||
           word == "WITHIN" || word == "BYRES" || word.find_first_of("<>=") == 0;
  }

  Test named(const std::string& property) {
    const std::string pattern = words_[next_].text;
    if (property == "ELEMENT") {
      const std::uint8_t element = element_of_symbol(pattern);
      if (element == 0) fail(excerpt(pattern) + " is not an element");
      ++next_;
      return [this, element](int i) { return structure_.atoms[i].element == element; };
    }
    ++next_;
    const auto field = property == "CHAIN"     ? &Residue::chain
                       : property == "SEGMENT" ? &Residue::segment
                                               : &Residue::name;
    const auto value = [this, field, of_atom = property == "NAME"](int i) -> const std::string& {
      return of_atom ? structure_.atoms[i].name : residue_of(i).*field;
    };
    // Large structures have both a chain A and a chain a.
    const bool exact = property == "CHAIN" && std::ranges::count(structure_.residues, pattern, field) > 0;
    // Preparation renames residues after their states, as HIS to HIE. The file's name should still select them.
    const auto states = property == "RESNAME" ? states_like(in_capitals(pattern)) : decltype(states_like(""))();
    const bool any_state = !states.empty() && states[0].value == in_capitals(pattern);
    return [=](int i) {
      if (any_state && states_like(value(i)).data() == states.data()) return true;
      return matches_wildcards(pattern, value(i), exact);
    };
  }

  // Reads a number or a range: 10, 10A, 10-40, 10:40, 10 - 40 or 10 to 40.
  Test numbered(bool of_atom) {
    const char* hint = "a number or a range such as 10-40 is needed here";
    std::string_view rest = words_[next_].text;
    const std::optional<Index> first = take_number<Index>(rest);
    if (!first) fail(hint);
    if (!of_atom && rest.size() == 1 && std::isalpha(static_cast<unsigned char>(rest[0])) != 0)
      return [this, number = in_capitals(words_[next_++].text)](int i) {
        return in_capitals(residue_of(i).number) == number;
      };
    std::optional<Index> last = first;
    if (rest.starts_with('-') || rest.starts_with(':')) {
      last = take_number<Index>(rest = rest.substr(1));
    } else if (const std::string joint = words_[next_ + 1].keyword(); rest.empty() && (joint == "TO" || joint == "-")) {
      last = take_number<Index>(rest = words_[next_ += 2].text);
    }
    if (!last || !rest.empty()) fail(hint);
    if (*last < *first) fail("this range ends before it begins");
    ++next_;
    return [this, of_atom, first = *first, last = *last](int i) {
      std::string_view written = residue_of(i).number;
      const std::optional<Index> number = of_atom ? std::optional<Index>(i + 1) : take_number<Index>(written);
      return number >= first && number <= last;
    };
  }

  const Structure& structure_;
  std::string_view text_;
  std::vector<Word> words_;
  std::size_t next_ = 0;
  std::vector<ResidueKind> kinds_;
};

std::string with_mark(std::string_view text, std::size_t place, const std::string& problem) {
  constexpr std::size_t kAround = 60;
  const std::size_t first = place > kAround ? place - kAround : 0;
  std::string line(text.substr(first, 2 * kAround));
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return fmt::format(
      "{}\n  {}\n  {:>{}}", problem, line, '^',
      1 + std::ranges::count_if(line.substr(0, place - first), [](unsigned char c) { return c >> 6 != 2; }));
}

}  // namespace

SelectionError::SelectionError(std::string_view text, std::size_t place, const std::string& problem)
    : UsageError(with_mark(text, place, problem)), place_(place), problem_(problem) {}

std::vector<bool> select_atoms(const Structure& structure, std::string_view text) {
  if (text.size() > kMaxBytes)
    throw SelectionError(text, kMaxBytes, fmt::format("a selection may have {} characters at most", kMaxBytes));
  return Parser(structure, text).parse();
}

Mask select_some(const Structure& structure, std::string_view text) {
  if (text.find_first_not_of(" \t") == std::string_view::npos) return nullptr;
  Flags flags = select_atoms(structure, text);
  if (std::ranges::count(flags, true) == 0) throw SelectionError(text, 0, "this selects no atom");
  return std::make_shared<const Flags>(std::move(flags));
}

std::vector<bool> guide_atoms(const Structure& structure) {
  const Flags guides = select_atoms(structure, "protein and name CA or nucleic and name C4'");
  return std::ranges::count(guides, true) >= 3 ? guides : select_atoms(structure, "all");
}

std::string selection_of(const Residue& residue) {
  const auto states = states_like(residue.name);
  const std::string own =
      fmt::format("resname \"{}\" and resid {}", states.empty() ? residue.name : states[0].value, residue.number);
  return !residue.chain.empty()     ? fmt::format("{} and chain \"{}\"", own, residue.chain)
         : !residue.segment.empty() ? fmt::format("{} and segment \"{}\"", own, residue.segment)
                                    : own;
}

std::string selection_of(const Structure& structure, int atom) {
  const Atom& own = structure.atoms[atom];
  std::string text = fmt::format("{} and name \"{}\"", selection_of(structure.residues[own.residue]), own.name);
  try {
    if (atoms_in(select_atoms(structure, text)) == std::vector{atom}) return text;
  } catch (const SelectionError&) {
    return fmt::format("atom {}", atom + 1);  // its residue has no number, or a name has a quote
  }
  return fmt::format("atom {}", atom + 1);
}

bool looks_at_positions(std::string_view text) { return in_capitals(text).find("WITHIN") != std::string::npos; }

std::vector<int> atoms_in(const std::vector<bool>& flags) {
  std::vector<int> atoms;
  for (int i = 0; i < std::ssize(flags); ++i)
    if (flags[i]) atoms.push_back(i);
  return atoms;
}

}  // namespace molvolt
