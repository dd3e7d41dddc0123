#include "engine/stored/journal.hpp"

#include <array>

#include "compute/core/errors.hpp"
#include "compute/io/output_file.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

constexpr const char* kJournalFormat = "molvolt batch";
using RecordHead = std::array<std::uint32_t, 2>;  // the length and the checksum

std::optional<Json> next_record(std::istream& in, std::uintmax_t file_bytes) {
  RecordHead head{};
  if (!in.read(reinterpret_cast<char*>(head.data()), sizeof head) || head[0] > file_bytes) return std::nullopt;
  std::string bytes(head[0], '\0');
  if (!in.read(bytes.data(), head[0]) || checksum_of(bytes) != head[1]) return std::nullopt;
  Json record = Json::from_cbor(bytes, true, false);
  return record.is_object() ? std::optional(std::move(record)) : std::nullopt;
}

}  // namespace

std::string cbor_of(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

Journal::Journal(fs::path path, const Json& settings, const std::function<void(const Json&)>& take)
    : path_(std::move(path)) {
  out_.open(path_, std::ios::binary | std::ios::app);
  if (!out_) throw InputError(path_.string(), "it cannot be written");
  if (lock_.emplace(path_).is_taken()) throw InputError(path_.string(), "another run is writing it");

  const Json heading{{"format", kJournalFormat}, {"version", kJournalVersion}, {"settings", settings}};
  const std::uintmax_t size = fs::file_size(path_);
  std::ifstream in(path_, std::ios::binary);
  const std::optional<Json> first = next_record(in, size);
  if (size > 0 && (!first || first->value("format", Json()) != kJournalFormat))
    throw InputError(path_.string(), "it is in the way, and is no journal of a batch; move it or delete it");
  std::uintmax_t whole = 0;
  while (const std::optional<Json> record = first ? next_record(in, size) : std::nullopt) {
    if (first != heading)
      throw InputError(path_.string(),
                       "it has the rows of an unfinished batch with other settings, or from another version; "
                       "repeat that command to finish it, or delete this file");
    whole = in.tellg();
    take(*record);
  }
  fs::resize_file(path_, whole);
  if (whole == 0) append(cbor_of(heading));
}

void Journal::append(std::string_view cbor) {
  const RecordHead head{static_cast<std::uint32_t>(cbor.size()), static_cast<std::uint32_t>(checksum_of(cbor))};
  out_.write(reinterpret_cast<const char*>(head.data()), sizeof head) << cbor << std::flush;
  if (!out_) throw InputError(path_.string(), "it cannot be written; the disk may be full");
}

void Journal::remove() { fs::remove(path_); }

}  // namespace molvolt
