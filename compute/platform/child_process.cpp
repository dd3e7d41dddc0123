#include "compute/platform/child_process.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "compute/platform/shared_library.hpp"

namespace molvolt {
namespace {

template <class Byte, class Move>
bool move_all(std::span<Byte> bytes, Move move) {
  while (!bytes.empty()) {
    const ssize_t moved = move(bytes.data(), bytes.size());
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes = bytes.subspan(moved);
  }
  return true;
}

}  // namespace

Channel Channel::to_parent() { return Channel(STDIN_FILENO); }

bool Channel::send(std::span<const std::byte> bytes) const {
  return move_all(bytes,
                  [&](const std::byte* at, std::size_t size) { return ::send(socket_, at, size, MSG_NOSIGNAL); });
}

bool Channel::receive(std::span<std::byte> bytes) const {
  return move_all(bytes, [&](std::byte* at, std::size_t size) { return recv(socket_, at, size, 0); });
}

bool Channel::wait(double seconds) const {
  pollfd wanted{socket_, POLLIN, 0};
  return poll(&wanted, 1, static_cast<int>(1000 * seconds)) != 0;
}

ChildProcess::ChildProcess(std::string flag, const std::string& purpose) {
  start(own_program().c_str(), {"molvolt", std::move(flag)}, purpose);
}

ChildProcess::ChildProcess(std::vector<std::string> words, const std::string& purpose) {
  const std::string program = words.at(0);
  start(program.c_str(), std::move(words), purpose);
}

void ChildProcess::start(const char* program, std::vector<std::string> words, const std::string& purpose) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);  // a kernel's printf must not spoil --json
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t n = 0; n < words.size(); ++n) arguments[n] = words[n].data();
  const int error = posix_spawnp(&process_, program, &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket_ = ends[0];
  if (error == 0) return;
  close(socket_);
  throw std::system_error(error, std::generic_category(), "starting a process for " + purpose);
}

bool ChildProcess::finish() {
  shutdown(socket_, SHUT_WR);
  int status = -1;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
  process_ = -1;
  return status == 0;
}

ChildProcess::~ChildProcess() {
  if (process_ > 0) {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  close(socket_);
}

}  // namespace molvolt
