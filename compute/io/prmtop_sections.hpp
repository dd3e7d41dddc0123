#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compute/core/vec3.hpp"

namespace molvolt {

// A PrmtopSection is one %FLAG section of an Amber topology. It holds numbers or names, as its %FORMAT says.
struct PrmtopSection {
  std::string file, flag;
  Index flag_line = 0;
  std::vector<double> numbers;
  std::vector<std::string> names;
  std::vector<std::pair<Index, Index>>
      line_starts;  // for each line: the index of its first number, and its line number

  // Number n, which must lie between `least` and `most`; for integer(), it must be whole too.
  double real(Index n, double least, double most) const;
  int integer(Index n, Index least, Index most) const;

  [[noreturn]] void fail(Index n, const std::string& what) const;  // blames number n's line
};

// PrmtopSections hold a whole Amber topology by its flags, without interpreting it. Asking for a section that is
// missing, or has another count, throws an InputError.
class PrmtopSections {
 public:
  explicit PrmtopSections(const std::filesystem::path& path);

  const std::string& file() const { return file_; }
  bool has(const std::string& flag) const { return sections_.contains(flag); }
  const PrmtopSection& any_size(const std::string& flag) const;
  const PrmtopSection& numbers(const std::string& flag, Index count) const;
  const std::vector<std::string>& names(const std::string& flag, Index count) const;

 private:
  std::string file_;
  std::map<std::string, PrmtopSection> sections_;
};

}  // namespace molvolt
