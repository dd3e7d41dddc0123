// APBS's input language, as its manual for version 3.4 describes it. Words are separated by blanks, commas, semicolons
// or equals signs, whatever the lines; # and % start a comment, and double quotes keep a name whole.
#include "compute/io/apbs_input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/salt_balance.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

constexpr std::size_t kMostWords = 1'000'000, kMostCalculations = 10'000;

bool is_one_of(const std::string& word, std::string_view list) { return std::ranges::count(split(list), word) > 0; }

// ApbsWords gives a file's words one by one, and blames the line of the last for a fault.
class ApbsWords {
 public:
  explicit ApbsWords(const std::filesystem::path& path) : file_(path.string()) {
    constexpr std::string_view kSeparators = " \t\f\v\x1a=,;", kEnds = " \t\f\v\x1a=,;#%";
    for (LineReader reader(path); reader.next();) {
      const std::string_view line = reader.line();
      for (std::size_t at = 0; (at = line.find_first_not_of(kSeparators, at)) < line.size();) {
        if (line[at] == '#' || line[at] == '%') break;
        const bool is_quoted = line[at] == '"';
        const std::size_t first = is_quoted ? at + 1 : at, end = line.find_first_of(is_quoted ? "\"" : kEnds, first);
        if (is_quoted && end == std::string_view::npos) reader.fail("a quotation mark is not closed");
        if (words_.size() == kMostWords) reader.fail(fmt::format("there are over {} words", kMostWords));
        words_.emplace_back(line.substr(first, end - first), reader.number());
        at = is_quoted ? end + 1 : end;
      }
    }
  }

  bool has_more() const { return next_ < words_.size(); }
  Index line() const { return words_[next_ - 1].second; }
  [[noreturn]] void fail(const std::string& what) const { throw InputError(file_, line(), what); }

  const std::string& text() {
    if (!has_more()) fail("the file ends inside a block; each needs its \"end\"");
    return words_[next_++].first;
  }
  std::string keyword() { return in_capitals(text()); }
  bool take(std::string_view wanted) {
    const bool is_next = has_more() && in_capitals(words_[next_].first) == wanted;
    next_ += is_next ? 1 : 0;
    return is_next;
  }
  std::string last() const { return excerpt(words_[next_ - 1].first); }

  double number(const Bounds& bounds) {
    const std::optional<double> value = parse_number(text());
    if (!value || *value < bounds.least || *value > bounds.most)
      fail(fmt::format("{} is not a number from {:g} to {:g}", last(), bounds.least, bounds.most));
    return value.value();
  }
  int whole(double least, double most) {
    const double value = number({least, most});
    if (value != std::round(value)) fail(last() + " is not a whole number");
    return static_cast<int>(value);
  }
  Vec3d vector(const Bounds& bounds) { return {number(bounds), number(bounds), number(bounds)}; }

 private:
  std::string file_;
  std::vector<std::pair<std::string, Index>> words_;
  std::size_t next_ = 0;
};

class ApbsParser {
 public:
  explicit ApbsParser(const std::filesystem::path& path) : words_(path), input_{path.string()} {}

  ApbsInput parse() && {
    while (words_.has_more() && !words_.take("QUIT")) {
      const std::string section = words_.keyword();
      if (section == "APOLAR") refuse("apolar energies");
      if (!is_one_of(section, "READ ELEC PRINT")) words_.fail(words_.last() + " is not read, elec, print or quit");
      section == "READ" ? parse_read() : section == "ELEC" ? parse_elec() : parse_print();
    }
    if (input_.calculations.empty()) throw InputError(input_.file, "there is no elec block");
    if (!numerics_.empty())
      notes_.insert(fmt::format("these only steer APBS's numerics, and are not used: {}", fmt::join(numerics_, ", ")));
    input_.notes.assign(notes_.begin(), notes_.end());
    return std::move(input_);
  }

 private:
  using Calculation = ApbsInput::Calculation;

  // What an elec block has said of its grid.
  struct GridWords {
    std::optional<Vec3d> length, spacing, processors;
    std::set<std::string> given;
  };

  [[noreturn]] void refuse(const char* what) const {
    words_.fail(fmt::format("{} asks for {}, which molvolt does not have", words_.last(), what));
  }
  int molecule_number() {
    if (input_.molecules.empty()) words_.fail("no molecule has been read");
    return words_.whole(1, static_cast<double>(input_.molecules.size())) - 1;
  }

  void parse_read() {
    while (!words_.take("END")) {
      const std::string what = words_.keyword();
      if (is_one_of(what, "DIEL KAPPA CHARGE POT MESH")) refuse("coefficients from a file");
      if (what == "PARM") refuse("a table of parameters; give a PQR file");
      if (what != "MOL") words_.fail(words_.last() + " is no keyword of a read block");
      if (words_.keyword() != "PQR") refuse("a molecule that is not a PQR file");
      input_.molecules.emplace_back(words_.text());
    }
  }

  void parse_elec() {
    if (input_.calculations.size() == kMostCalculations) words_.fail("there are too many elec blocks");
    Calculation block{std::to_string(input_.calculations.size() + 1), words_.line()};
    if (words_.take("NAME")) block.name = words_.text();
    const std::string kind = words_.keyword();
    if (is_one_of(kind, "FE-MANUAL TABI BEM-MANUAL GEOFLOW-AUTO PBAM-AUTO PBSAM-AUTO"))
      refuse("another kind of solver");
    if (!is_one_of(kind, "MG-AUTO MG-MANUAL MG-PARA MG-DUMMY"))
      words_.fail(words_.last() + " is not mg-auto, mg-manual, mg-para or mg-dummy");
    block.only_writes = kind == "MG-DUMMY";

    GridWords grid;
    for (std::string word = words_.keyword(); word != "END"; word = words_.keyword()) {
      if (!parse_grid(word, block, grid) && !parse_physics(word, block) && !parse_output(word, block) &&
          !parse_numerics(word))
        words_.fail(words_.last() + " is no keyword of an elec block");
      grid.given.insert(word == "FGCENT" ? "GCENT" : word == "NPBE" ? "LPBE" : word);
    }
    for (const auto& [word, names] : {std::pair("DIME", "dime"),
                                      {"GCENT", "gcent or fgcent"},
                                      {"MOL", "mol"},
                                      {"LPBE", "lpbe or npbe"},
                                      {"PDIE", "pdie"},
                                      {"SDIE", "sdie"},
                                      {"SRAD", "srad"},
                                      {"TEMP", "temp"}})
      if (!grid.given.contains(word)) words_.fail(fmt::format("the elec block has no {}", names));
    settle_grid(block, grid);
    settle_salt(block);
    input_.calculations.push_back(std::move(block));
  }

  bool parse_grid(const std::string& word, Calculation& block, GridWords& grid) {
    constexpr Bounds kLengths{kSpacingBounds.least, kMaxCoordinate};
    if (word == "DIME") {
      block.shape = {words_.whole(2, 1e5), words_.whole(2, 1e5), words_.whole(2, 1e5)};
    } else if (word == "GLEN" || word == "FGLEN") {
      grid.length = words_.vector(kLengths);
    } else if (word == "GRID") {
      grid.spacing = words_.vector(kSpacingBounds);
    } else if (word == "GCENT" || word == "FGCENT") {
      block.centred_on = words_.take("MOL") ? std::optional(molecule_number()) : std::nullopt;
      if (!block.centred_on) block.centre = words_.vector({-kMaxCoordinate, kMaxCoordinate});
    } else if (word == "PDIME") {
      grid.processors = words_.vector({1, 1000});
    } else if (word == "ASYNC") {
      refuse("one processor's part of a grid; leave it out, and the whole is solved at once");
    } else {
      return false;
    }
    return true;
  }

  void settle_grid(Calculation& block, const GridWords& grid) {
    if (grid.length.has_value() == grid.spacing.has_value())
      words_.fail("the elec block needs one of grid, glen and fglen");
    for (int axis = 0; axis < 3; ++axis) {
      if (grid.processors) block.shape[axis] = (block.shape[axis] - 1) * std::llround((*grid.processors)[axis]) + 1;
      block.spacing[axis] =
          grid.length ? (*grid.length)[axis] / static_cast<double>(block.shape[axis] - 1) : grid.spacing.value()[axis];
      if (block.spacing[axis] < kSpacingBounds.least) words_.fail("the grid's points are too close together");
    }
    if (grid.processors) notes_.insert("mg-para is solved as one grid, with the points of all its processors");
  }

  bool parse_physics(const std::string& word, Calculation& block) {
    if (is_one_of(word, "SMPBE LRPBE NRPBE")) refuse("another equation");
    if (is_one_of(word, "USEMAP")) refuse("coefficients from a file");
    if (is_one_of(word, "ZMEM LMEM MDIE MEMV")) refuse("a membrane's potential");
    if (word == "MOL") {
      block.molecule = molecule_number();
    } else if (word == "LPBE" || word == "NPBE") {
      block.is_nonlinear = word == "NPBE";
    } else if (word == "PDIE" || word == "SDIE") {
      (word == "PDIE" ? block.inner_dielectric : block.dielectric) = words_.number(kDielectricBounds);
    } else if (word == "TEMP") {
      block.temperature = words_.number(kMapTemperatureBounds);
    } else if (word == "SRAD") {
      block.probe_radius = words_.number(kProbeRadiusBounds);
    } else if (word == "ION") {
      parse_ion(block);
    } else if (word == "SRFM") {
      if (!is_one_of(words_.keyword(), "MOL SMOL 0 1")) refuse("a dielectric that changes smoothly");
      numerics_.insert("srfm");
    } else {
      return false;
    }
    return true;
  }

  // APBS keeps all ions away by the largest radius, even that of a kind with no concentration.
  void parse_ion(Calculation& block) {
    constexpr double kHighestValence = 6;
    std::optional<int> charge;
    std::optional<double> molar, radius;
    for (int n = 0; n < 3; ++n) {
      const int field = words_.take("CHARGE") ? 0 : words_.take("CONC") ? 1 : words_.take("RADIUS") ? 2 : n;
      if (field == 0) charge = words_.whole(-kHighestValence, kHighestValence);
      if (field == 1) molar = words_.number(kSaltBounds);
      if (field == 2) radius = words_.number(kIonRadiusBounds);
    }
    if (!charge || !molar || !radius) return words_.fail("an ion needs a charge, a conc and a radius");
    block.ion_radius = std::max(block.ion_radius, *radius);
    if (*molar > 0 && *charge != 0) block.ions.push_back({*charge, *molar});
  }

  void settle_salt(const Calculation& block) const {
    if (std::ssize(block.ions) > kMostSaltIons) words_.fail(fmt::format("there are over {} ions", kMostSaltIons));
    if (const double net = excess_charge(block.ions); net != 0)
      words_.fail(fmt::format("the ions have a net charge of {:+.4g} mol/L, and a salt must be neutral", net));
  }

  bool parse_output(const std::string& word, Calculation& block) {
    if (word == "WRITEMAT") refuse("APBS's own matrix");
    if (word == "CALCENERGY") {
      using enum ApbsInput::Energy;
      const std::string kind = words_.keyword();
      if (!is_one_of(kind, "NO TOTAL COMPS 0 1 2")) words_.fail(words_.last() + " is not no, total or comps");
      block.energy = is_one_of(kind, "NO 0") ? none : is_one_of(kind, "TOTAL 1") ? total : of_atoms;
    } else if (word == "CALCFORCE") {
      if (!is_one_of(words_.keyword(), "NO 0")) refuse("Poisson–Boltzmann forces");
    } else if (word == "WRITE") {
      const std::string quantity = words_.keyword();
      if (!is_one_of(quantity, "POT CHARGE SMOL VDW IVDW KAPPA QDENS DIELX DIELY DIELZ")) refuse("a kind of map");
      if (words_.keyword() != "DX") refuse("a format other than dx");
      block.writes.push_back({quantity, words_.text() + ".dx"});
    } else {
      return false;
    }
    return true;
  }

  bool parse_numerics(const std::string& word) {
    static const std::map<std::string, std::pair<const char*, int>> values{
        {"CGLEN", {"cglen", 3}}, {"CGCENT", {"cgcent", 3}}, {"NLEV", {"nlev", 1}},      {"ETOL", {"etol", 1}},
        {"OFRAC", {"ofrac", 1}}, {"SWIN", {"swin", 1}},     {"SDENS", {"sdens", 1}},    {"GAMMA", {"gamma", 1}},
        {"CHGM", {"chgm", 0}},   {"BCFL", {"bcfl", 0}},     {"USEAQUA", {"useaqua", 0}}};
    const auto found = values.find(word);
    if (found == values.end()) return false;
    numerics_.insert(found->second.first);
    if (word == "BCFL" && !is_one_of(words_.keyword(), "ZERO SDH MDH FOCUS 0 1 2 4")) refuse("other boundary values");
    if (word == "CHGM" && !is_one_of(words_.keyword(), "SPL0 SPL2 SPL4 0 1 2"))
      words_.fail(words_.last() + " is not spl0, spl2 or spl4");
    const int count = word == "CGCENT" && words_.take("MOL") ? 1 : found->second.second;
    for (int n = 0; n < count; ++n) words_.number({-kMaxCoordinate, kMaxCoordinate});
    return true;
  }

  int calculation_named(const std::string& name) const {
    const std::vector<Calculation>& blocks = input_.calculations;
    auto found =
        std::ranges::find(blocks, in_capitals(name), [](const auto& block) { return in_capitals(block.name); });
    for (auto block = blocks.begin(); found == blocks.end() && block != blocks.end(); ++block)
      if (name == std::to_string(block - blocks.begin() + 1)) found = block;
    if (found == blocks.end()) words_.fail("no elec block so far is called " + words_.last());
    if (found->energy == ApbsInput::Energy::none || found->only_writes)
      words_.fail(fmt::format("the elec block {} gives no energy; it needs \"calcenergy total\"", words_.last()));
    return static_cast<int>(found - blocks.begin());
  }

  void parse_print() {
    if (!is_one_of(words_.keyword(), "ELECENERGY ENERGY")) refuse("forces or apolar energies");
    ApbsInput::Print& print = input_.prints.emplace_back();
    for (std::string sign = "+"; sign != "END"; sign = words_.keyword()) {
      if (sign != "+" && sign != "-") words_.fail(words_.last() + " is not +, - or end");
      print.terms.push_back({calculation_named(words_.text()), sign == "+" ? 1.0 : -1.0});
    }
  }

  ApbsWords words_;
  ApbsInput input_;
  std::set<std::string> numerics_, notes_;
};

}  // namespace

ApbsInput read_apbs_input(const std::filesystem::path& path) { return ApbsParser(path).parse(); }

}  // namespace molvolt
