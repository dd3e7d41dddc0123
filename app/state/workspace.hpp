#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "app/state/molecule.hpp"
#include "app/state/settings.hpp"
#include "compute/lab/tuning_store.hpp"

namespace molvolt {

// The document on show with its settings, which are always ones that can be computed. A file or a
// change that cannot be used leaves all as it was, and sets a message.
class Workspace {
 public:
  Workspace(Document document, const Settings& settings, GridBudget budget, const TuningStore* tuning = nullptr);

  const Document& document() const { return document_; }
  const Structure& structure() const { return *document_.molecule; }
  const Settings& settings() const { return settings_; }
  const Grid& grid() const { return task_.grid; }
  LiveRequest request() const;

  void change(Settings wanted);

  // Reading happens on another thread. finish_opening says whether the document has just changed.
  void open(std::vector<std::filesystem::path> paths);  // a map, or coordinates, may join the structure on show
  void open(const Sample& sample);
  void prepare(const PreparationSettings& preparation);
  bool is_opening() const { return opening_.valid(); }
  bool finish_opening();

  void complain(const std::string& problem);
  const std::string& message() const { return message_; }
  void dismiss_message() { message_.clear(); }

 private:
  using Opener = std::function<Document(const Document& shown)>;
  void start_opening(Opener open);
  void retune(Settings& settings, SumTask& task, const Structure& structure) const;
  bool adopt(std::future<Document> finished);

  Document document_;
  Settings settings_;
  GridBudget budget_;
  const TuningStore* tuning_;
  SumTask task_;
  std::future<Document> opening_;
  Opener next_to_open_;
  std::string message_;
};

}  // namespace molvolt
