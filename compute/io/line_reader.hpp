#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "compute/core/vec3.hpp"

struct gzFile_s;

namespace molvolt {

constexpr std::string_view kBlanks = " \t\f\v\x1a";

// A LineReader gives the lines of a text file, gzipped or not, whatever their line ends.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path);

  bool next();                                   // false at the end of the file
  bool next_with_text();                         // skips blank lines
  void put_back() { repeat_ = !line_.empty(); }  // the next line is this one again
  std::string_view line() const { return line_; }
  bool is_cut_off() const { return cut_off_; }  // the line is the last, and has no line end
  Index number() const { return number_; }
  const std::string& file() const { return file_; }

  bool is_gzipped() const;        // then going back means unpacking all again
  double expected_bytes() const;  // the whole text's size, estimated from the part unpacked so far; 0 for a pipe

  [[noreturn]] void fail(const std::string& what) const;  // blames the current line

  // A Mark is the place after a line, which go_to() can return to.
  struct Mark {
    Index offset, number;
    bool after_return;
  };
  Mark mark() const { return {bytes_ - std::ssize(unread_), number_, after_return_}; }
  void go_to(const Mark& mark);

 private:
  struct Close {
    void operator()(gzFile_s* file) const;
  };

  bool refill();
  bool will_exceed_limit();

  std::string file_;
  std::unique_ptr<gzFile_s, Close> source_;
  std::string buffer_, line_;
  std::string_view unread_;
  Index number_ = 0, bytes_ = 0;
  bool after_return_ = false, cut_off_ = false, repeat_ = false, has_looked_ahead_ = false;
};

// A whole binary file, gzipped or not. One of over `most` bytes is refused.
std::string unpacked_bytes(const std::filesystem::path& path, Index most);

}  // namespace molvolt
