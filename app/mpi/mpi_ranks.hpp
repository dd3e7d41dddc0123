#pragma once

#include "compute/parallel/ranks.hpp"

namespace molvolt {

// The only code that sees MPI. An error in MPI itself ends the job, by MPI's default handler.
class MpiRanks final : public Ranks {
 public:
  MpiRanks(int& argc, char**& argv);
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  ~MpiRanks() override;

  Place place() const override { return place_; }
  void send(const Message& message) override;
  Sharing sharing() override;
  std::optional<Message> receive(const std::stop_token& stop) override;
  static void abort(int status);  // all ranks

 private:
  Place place_{};
};

}  // namespace molvolt
