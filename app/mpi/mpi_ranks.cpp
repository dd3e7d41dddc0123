#include "app/mpi/mpi_ranks.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

namespace molvolt {
namespace {

enum Tag : std::uint8_t { kHead, kBytes };
using Head = std::array<std::int64_t, 4>;  // the kind, the number, and the parcel's two sizes

// MPI counts in int.
template <class Text, class Pass>
void in_runs(Text& text, Pass pass) {
  constexpr Index kMost = 1 << 30;
  for (Index at = 0; at < std::ssize(text); at += kMost)
    pass(text.data() + at, static_cast<int>(std::min(kMost, std::ssize(text) - at)));
}

}  // namespace

MpiRanks::MpiRanks(int& argc, char**& argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED) {
    std::fputs("molvolt: this MPI does not allow calls from a second thread\n", stderr);
    abort(1);
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &place_.size);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, place_.rank, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &place_.on_host);
  MPI_Comm_size(host, &place_.size_on_host);
  MPI_Comm_free(&host);
}

MpiRanks::~MpiRanks() { MPI_Finalize(); }

void MpiRanks::abort(int status) { MPI_Abort(MPI_COMM_WORLD, status); }

void MpiRanks::send(const Message& message) {
  const Head head{message.kind, message.number, std::ssize(message.output.body), std::ssize(message.output.note)};
  MPI_Send(head.data(), std::tuple_size_v<Head>, MPI_INT64_T, message.rank, kHead, MPI_COMM_WORLD);
  for (const std::string* text : {&message.output.body, &message.output.note})
    in_runs(*text,
            [&](const char* at, int size) { MPI_Send(at, size, MPI_BYTE, message.rank, kBytes, MPI_COMM_WORLD); });
}

Sharing MpiRanks::sharing() {
  return {place_.rank, place_.size, [](std::span<char> bytes, std::span<const Index> starts) {
            for (int rank = 0; rank + 1 < std::ssize(starts); ++rank) {
              std::span part = bytes.subspan(starts[rank], starts[rank + 1] - starts[rank]);
              in_runs(part, [&](char* at, int size) { MPI_Bcast(at, size, MPI_BYTE, rank, MPI_COMM_WORLD); });
            }
          }};
}

// MPI's own wait spins, which would take a core from the sum. This one sleeps for a twentieth of its wait so far.
std::optional<Ranks::Message> MpiRanks::receive(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  MPI_Status status;
  const auto has_come = [&] {
    int found = 0;
    // Open MPI's probe looks first and takes in what has arrived afterwards.
    for (int look = 0; look < 2 && found == 0; ++look)
      MPI_Iprobe(MPI_ANY_SOURCE, kHead, MPI_COMM_WORLD, &found, &status);
    return found != 0;
  };
  for (const Clock::time_point start = Clock::now(); !has_come();) {
    if (stop.stop_requested()) return std::nullopt;
    std::this_thread::sleep_for(std::clamp<Clock::duration>((Clock::now() - start) / 20, 20us, 500us));
  }
  Head head{};
  MPI_Recv(head.data(), std::tuple_size_v<Head>, MPI_INT64_T, status.MPI_SOURCE, kHead, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  Message message{
      status.MPI_SOURCE, static_cast<int>(head[0]), head[1], {std::string(head[2], '\0'), std::string(head[3], '\0')}};
  for (std::string* text : {&message.output.body, &message.output.note})
    in_runs(*text, [&](char* at, int size) {
      MPI_Recv(at, size, MPI_BYTE, message.rank, kBytes, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    });
  return message;
}

}  // namespace molvolt
