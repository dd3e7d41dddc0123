#pragma once

#include <stdexcept>
#include <string>

namespace molvolt {

// A DownloadError says what kept a download from arriving whole.
class DownloadError : public std::runtime_error {
 public:
  explicit DownloadError(const std::string& what, long http_status = 0)
      : std::runtime_error(what), status(http_status) {}
  long status;  // of a server that answered with a refusal; else 0
};

// The contents of an HTTP or HTTPS address.
std::string download(const std::string& address, std::size_t most_bytes);

}  // namespace molvolt
