#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <optional>

#include "compute/parallel/ranks.hpp"
#include "compute/platform/unfinished_file.hpp"

namespace molvolt {

// InOrder passes tasks' outputs on in the order of their numbers, whatever order they come in. Early ones wait in
// memory, and past so many bytes in a scratch file.
class InOrder {
 public:
  InOrder(std::function<void(const TaskOutput&)> pass_on, std::filesystem::path scratch_folder,
          Index most_bytes = 1 << 28)
      : pass_on_(std::move(pass_on)), folder_(std::move(scratch_folder)), room_(most_bytes) {}

  void take(Index task, TaskOutput output);
  Index taken() const { return next_ + std::ssize(waiting_); }

 private:
  struct Waiting {
    TaskOutput output;
    Index offset = -1, bytes = 0;  // of its body, if that is in the file
  };

  Waiting put_aside(TaskOutput output);
  TaskOutput bring_back(Waiting waiting);

  std::function<void(const TaskOutput&)> pass_on_;
  std::filesystem::path folder_;
  Index room_, next_ = 0, scratch_end_ = 0;
  std::map<Index, Waiting> waiting_;
  std::optional<UnfinishedFile> scratch_file_;
  std::fstream scratch_;
};

}  // namespace molvolt
