#include "compute/parallel/in_order.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include "compute/core/errors.hpp"

namespace molvolt {

InOrder::Waiting InOrder::put_aside(TaskOutput output) {
  const Index bytes = std::ssize(output.body);
  if (bytes <= room_) {
    room_ -= bytes;
    return {std::move(output)};
  }
  if (!scratch_file_)
    scratch_.open(scratch_file_.emplace(folder_).path(), std::ios::binary | std::ios::in | std::ios::out);
  if (!scratch_.seekp(scratch_end_).write(output.body.data(), bytes).flush())
    throw InputError(folder_.string(), "a scratch file cannot be written: " + std::generic_category().message(errno));
  return {{.note = std::move(output.note)}, std::exchange(scratch_end_, scratch_end_ + bytes), bytes};
}

TaskOutput InOrder::bring_back(Waiting waiting) {
  room_ += std::ssize(waiting.output.body);
  if (waiting.offset >= 0) {
    waiting.output.body.resize(waiting.bytes);
    if (!scratch_.seekg(waiting.offset).read(waiting.output.body.data(), waiting.bytes))
      throw InputError(folder_.string(), "a scratch file cannot be read back");
  }
  return std::move(waiting.output);
}

void InOrder::take(Index task, TaskOutput output) {
  if (task != next_) {
    waiting_[task] = put_aside(std::move(output));
    return;
  }
  pass_on_(output);
  while (auto node = waiting_.extract(++next_)) pass_on_(bring_back(std::move(node.mapped())));
  if (waiting_.empty()) scratch_end_ = 0;
}

}  // namespace molvolt
