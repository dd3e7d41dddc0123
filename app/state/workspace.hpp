#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "app/state/molecule.hpp"
#include "app/state/settings.hpp"

namespace molvolt {

// The molecule on show with its settings, which are always ones that can be computed. A file or a
// change that cannot be used leaves all as it was, and sets a message.
class Workspace {
 public:
  Workspace(Molecule molecule, const Settings& settings, GridBudget budget);

  const Structure& structure() const { return *molecule_; }
  const Settings& settings() const { return settings_; }
  const Grid& grid() const { return task_.grid; }
  LiveRequest request() const;

  void change(Settings wanted);

  // Reading happens on another thread. finish_opening says whether the molecule has just changed.
  void open(std::vector<std::filesystem::path> paths);
  void open(const Sample& sample);
  bool is_opening() const { return opening_.valid(); }
  bool finish_opening();

  void complain(const std::string& problem);
  const std::string& message() const { return message_; }
  void dismiss_message() { message_.clear(); }

 private:
  void start_opening(std::function<Molecule()> read);

  Molecule molecule_;
  Settings settings_;
  GridBudget budget_;
  SumTask task_;
  std::future<Molecule> opening_;
  std::function<Molecule()> next_to_open_;
  std::string message_;
};

}  // namespace molvolt
