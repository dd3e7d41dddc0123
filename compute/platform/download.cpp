#include "compute/platform/download.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <memory>

#include "compute/platform/optional_libraries.hpp"

#define MOLVOLT_CURL(name) reinterpret_cast<decltype(&(name))>(kCurl.find(#name))

namespace molvolt {
namespace {

// A Body collects what a server sends, up to a limit.
struct Body {
  std::string bytes;
  std::size_t most;

  static std::size_t append(char* data, std::size_t /*one*/, std::size_t count, void* to) {
    Body& body = *static_cast<Body*>(to);
    if (count > body.most - body.bytes.size()) return 0;
    body.bytes.append(data, count);
    return count;
  }
};

}  // namespace

std::string download(const std::string& address, std::size_t most_bytes) {
  constexpr long kConnectSeconds = 15, kSilentSeconds = 30, kMostRedirects = 5;
  if (!kCurl.is_there()) throw DownloadError(kCurl.absence_note());
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(MOLVOLT_CURL(curl_easy_init)(), MOLVOLT_CURL(curl_easy_cleanup));
  if (!curl) throw DownloadError("libcurl could not be started");
  const auto describe = MOLVOLT_CURL(curl_easy_strerror);
  const auto set = [&](CURLoption option, auto value) {
    if (const CURLcode code = MOLVOLT_CURL(curl_easy_setopt)(curl.get(), option, value); code != CURLE_OK)
      throw DownloadError(describe(code));
  };
  Body body{.most = most_bytes};
  set(CURLOPT_URL, address.c_str());
  set(CURLOPT_USERAGENT, "molvolt");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, kMostRedirects);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, kSilentSeconds);
  set(CURLOPT_WRITEFUNCTION, &Body::append);
  set(CURLOPT_WRITEDATA, &body);

  const CURLcode code = MOLVOLT_CURL(curl_easy_perform)(curl.get());
  long status = 0;
  switch (code) {
    case CURLE_OK: return std::move(body.bytes);
    case CURLE_HTTP_RETURNED_ERROR:
      MOLVOLT_CURL(curl_easy_getinfo)(curl.get(), CURLINFO_RESPONSE_CODE, &status);
      throw DownloadError(fmt::format("the server answered with HTTP status {}", status), status);
    case CURLE_WRITE_ERROR: throw DownloadError(fmt::format("it is larger than {} MiB", most_bytes >> 20));
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
      throw DownloadError(
          fmt::format("the server cannot be reached, so this machine may be offline ({})", describe(code)));
    default:
      throw DownloadError(body.bytes.empty() ? describe(code)
                                             : fmt::format("the download was cut off after {} bytes ({})",
                                                           fmt::group_digits(body.bytes.size()), describe(code)));
  }
}

}  // namespace molvolt

#undef MOLVOLT_CURL
