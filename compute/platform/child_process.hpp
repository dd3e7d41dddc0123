#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace molvolt {

// A Channel is one end of the connection between a ChildProcess and its parent. It does not own the connection.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  static Channel to_parent();  // for the child to call

  // These wait until all the bytes have passed, and return false if the other process has gone.
  bool send(std::span<const std::byte> bytes) const;
  bool receive(std::span<std::byte> bytes) const;

  // Waits for something to receive, and returns false only if the time runs out first.
  bool wait(double seconds) const;

 private:
  int socket_;
};

// A ChildProcess is a second run of this program, or another program. It is killed when the object is destroyed. Its
// standard input is its end of a Channel, and its standard output goes to this process's standard error.
class ChildProcess {
 public:
  // `flag` is its only argument. Throws a std::system_error that says "starting a process for `purpose`".
  ChildProcess(std::string flag, const std::string& purpose);
  // The first word is a program on the PATH. No shell is involved.
  ChildProcess(std::vector<std::string> words, const std::string& purpose);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  Channel channel() const { return Channel(socket_); }

  // Ends its input, waits for it, and returns whether it succeeded.
  bool finish();

 private:
  void start(const char* program, std::vector<std::string> words, const std::string& purpose);

  int socket_ = -1;
  int process_ = -1;
};

}  // namespace molvolt
