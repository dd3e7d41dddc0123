#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "compute/core/sharing.hpp"

namespace molvolt {

// A TaskOutput is what a task gives: bytes for a file in `body`, and figures about them in `note`.
struct TaskOutput {
  std::string body, note;
};

// Ranks are the processes of a job on a cluster, as MPI has them. One thread at a time uses this.
class Ranks {
 public:
  struct Place {
    int rank, size;
    int on_host, size_on_host;
  };
  // A Message is what one rank sends to another.
  struct Message {
    int rank;  // the rank that it goes to, or came from
    int kind;
    Index number = 0;
    TaskOutput output;
  };

  virtual ~Ranks() = default;
  virtual Place place() const = 0;
  virtual void send(const Message& message) = 0;
  virtual std::optional<Message> receive(const std::stop_token& stop) = 0;  // nothing if told to stop
  virtual Sharing sharing() = 0;
};

}  // namespace molvolt
