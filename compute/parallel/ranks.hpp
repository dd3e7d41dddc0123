#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "compute/core/vec3.hpp"

namespace molvolt {

// What a task gives: bytes for a file, and something about them.
struct TaskOutput {
  std::string body, note;
};

// The processes of a job on a cluster, as MPI has them. One thread at a time uses this.
class Ranks {
 public:
  struct Place {
    int rank, size;
    int on_host, size_on_host;
  };
  struct Message {
    int rank;  // that it goes to, or came from
    int kind;
    Index number = 0;
    TaskOutput output;
  };

  virtual ~Ranks() = default;
  virtual Place place() const = 0;
  virtual void send(const Message& message) = 0;
  virtual std::optional<Message> receive(const std::stop_token& stop) = 0;  // nothing if told to stop
};

}  // namespace molvolt
