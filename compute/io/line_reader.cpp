#include "compute/io/line_reader.hpp"

#include <fmt/format.h>
#include <zlib-ng.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"

namespace molvolt {

void LineReader::Close::operator()(gzFile_s* file) const { zng_gzclose(file); }

LineReader::LineReader(const std::filesystem::path& path)
    : file_(path.string()), source_(zng_gzopen(path.c_str(), "rb")), buffer_(std::size_t{1} << 16, '\0') {
  if (!source_) throw InputError(file_, "cannot be opened: " + std::generic_category().message(errno));
  // With a buffer half the size of ours, zlib unpacks straight into ours and not ahead. expected_bytes() relies on
  // that.
  zng_gzbuffer(source_.get(), static_cast<unsigned>(buffer_.size() / 2));
}

bool LineReader::is_gzipped() const { return zng_gzdirect(source_.get()) == 0; }

double LineReader::expected_bytes() const {
  std::error_code error;
  const auto stored = static_cast<double>(std::filesystem::file_size(file_, error));
  const auto taken = static_cast<double>(std::max<Index>(zng_gzoffset(source_.get()), 1));
  return error ? 0 : zng_gzdirect(source_.get()) != 0 ? stored : static_cast<double>(bytes_) * stored / taken;
}

// A file that seems too large is unpacked ahead, with nothing parsed or kept. A gzip file ends with its size modulo 4
// GiB (RFC 1952), so if there is text past that size, the true size is over 4 GiB. Several gzip files joined, as bgzip
// writes them, end with a size of 0, and are unpacked up to the limit instead.
bool LineReader::will_exceed_limit() {
  if (has_looked_ahead_ || expected_bytes() <= kMaxTextBytes) return false;
  if (zng_gzdirect(source_.get()) != 0) return true;
  has_looked_ahead_ = true;
  std::uint32_t remainder = 0;
  std::ifstream(file_, std::ios::binary).seekg(-4, std::ios::end).read(reinterpret_cast<char*>(&remainder), 4);
  const std::unique_ptr<gzFile_s, Close> ahead(zng_gzopen(file_.c_str(), "rb"));
  char byte = 0;
  return zng_gzseek(ahead.get(), remainder > 0 ? remainder : kMaxTextBytes, SEEK_SET) > 0 &&
         zng_gzread(ahead.get(), &byte, 1) == 1;
}

bool LineReader::refill() {
  const int count = zng_gzread(source_.get(), buffer_.data(), static_cast<unsigned>(buffer_.size()));
  int status = Z_OK;
  zng_gzerror(source_.get(), &status);
  if (status == Z_ERRNO) throw InputError(file_, "cannot be read: " + std::generic_category().message(errno));
  if (status != Z_OK) throw InputError(file_, "the gzip data are damaged or cut off");

  unread_ = std::string_view(buffer_).substr(0, count);
  if (unread_.find('\0') != std::string_view::npos)
    throw InputError(file_, "this is not plain text; it is binary, or saved as UTF-16");
  if (bytes_ == 0 && unread_.starts_with("\xEF\xBB\xBF")) unread_.remove_prefix(3);
  bytes_ += count;
  constexpr Index kBytesBetweenChecks = 1 << 24;
  if (bytes_ > kMaxTextBytes || (bytes_ % kBytesBetweenChecks < count && will_exceed_limit()))
    throw InputError(file_, fmt::format("the text is over the limit of {} GiB", kMaxTextBytes >> 30));
  return count > 0;
}

bool LineReader::next() {
  if (std::exchange(repeat_, false)) return true;
  line_.clear();
  ++number_;
  while (!unread_.empty() || refill()) {
    if (std::exchange(after_return_, false) && unread_.starts_with('\n')) unread_.remove_prefix(1);
    const std::string_view up_to_line_feed = unread_.substr(0, unread_.find('\n'));
    const auto* const end = up_to_line_feed.substr(0, up_to_line_feed.find('\r')).end();
    line_.append(unread_.begin(), end);
    if (std::ssize(line_) > kMaxLineBytes) fail(fmt::format("the line is over the limit of {} bytes", kMaxLineBytes));
    unread_ = {end, unread_.end()};
    if (unread_.empty()) continue;
    after_return_ = unread_.front() == '\r';
    unread_.remove_prefix(1);
    return true;
  }
  cut_off_ = !line_.empty();
  if (!cut_off_) --number_;
  return cut_off_;
}

bool LineReader::next_with_text() {
  while (next())
    if (line_.find_first_not_of(kBlanks) != std::string::npos) return true;
  return false;
}

void LineReader::go_to(const Mark& mark) {
  if (mark.offset != this->mark().offset) {
    zng_gzclearerr(source_.get());
    if (zng_gzseek(source_.get(), mark.offset, SEEK_SET) < 0) throw InputError(file_, "cannot be read a second time");
    bytes_ = mark.offset;
    unread_ = {};
  }
  number_ = mark.number;
  after_return_ = mark.after_return;
  cut_off_ = repeat_ = false;
}

void LineReader::fail(const std::string& what) const {
  if (number_ == 0) throw InputError(file_, what);
  const bool has_non_breaking_space =
      line_.find("\u00A0") != std::string::npos;  // as text that is copied from a web page may
  throw InputError(
      file_, number_,
      has_non_breaking_space ? what + "; the line has non-breaking spaces, which do not part fields" : what);
}

std::string unpacked_bytes(const std::filesystem::path& path, Index most) {
  constexpr unsigned kPiece = 1 << 20;
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> source(zng_gzopen(path.c_str(), "rb"), zng_gzclose);
  if (!source) throw InputError(path.string(), "cannot be opened: " + std::generic_category().message(errno));
  std::string bytes;
  for (int count = kPiece; count == kPiece;) {
    if (std::ssize(bytes) > most)
      throw InputError(path.string(), fmt::format("the file is over the limit of {} MiB", most >> 20));
    bytes.resize(bytes.size() + kPiece);
    count = zng_gzread(source.get(), &bytes[bytes.size() - kPiece], kPiece);
    if (count < 0) throw InputError(path.string(), "it cannot be read, or its gzip data are damaged");
    bytes.resize(bytes.size() - kPiece + count);
  }
  return bytes;
}

}  // namespace molvolt
