// The values that go into molvolt's engine and come out of it. engine.hpp includes this.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace molvolt::api {

// Every failure is a std::exception whose text names its cause. These are the kinds that a program may act on.
struct InputError : std::runtime_error {  // a file or an array that cannot be used
  using std::runtime_error::runtime_error;
};
struct UsageError : InputError {  // an argument that makes no sense, whatever the input
  using InputError::InputError;
};
struct DeviceError : std::runtime_error {  // the GPU has failed, and takes no more work from this process
  using std::runtime_error::runtime_error;
};
struct OutOfMemory : std::runtime_error {  // a larger spacing takes less
  using std::runtime_error::runtime_error;
};
struct NoOpenGl : std::runtime_error {  // so no picture can be drawn
  using std::runtime_error::runtime_error;
};
struct Cancelled : std::runtime_error {  // the progress function said to stop
  using std::runtime_error::runtime_error;
};

// A Value is an argument, or a part of a result: whatever JSON can hold. It never changes, and copies are cheap. Asking
// it for a kind or a part that it does not have throws UsageError.
class Value {
 public:
  Value();  // null; as an argument it means "not given"
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  Value(Number number) : Value(from(static_cast<Widest<Number>>(number))) {}
  Value(const char* text);
  Value(const std::string& text);
  Value(const std::filesystem::path& path);
  Value(std::initializer_list<Value> list);
  Value(const std::vector<Value>& list);

  bool is_null() const;  // as a number is that could not be given
  bool is_number() const;
  bool is_text() const;
  bool flag() const;
  double number() const;
  std::string text() const;

  std::size_t size() const;  // of a list, or of a record
  Value at(std::size_t index) const;
  std::vector<std::string> keys() const;
  bool has(const std::string& key) const;
  Value operator[](const std::string& key) const;

  std::string json() const;

 private:
  friend struct Access;
  template <class Number>
  using Widest =
      std::conditional_t<std::is_same_v<Number, bool>, bool,
                         std::conditional_t<std::is_floating_point_v<Number>, double,
                                            std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>>>;
  static Value from(bool flag);
  static Value from(double number);
  static Value from(std::int64_t number);
  static Value from(std::uint64_t number);

  std::shared_ptr<const void> state_;
};

// A command's flags by their names, as {{"model", "pb"}, {"salt", 0.05}, {"shape", {65, 65, 65}}}. An underscore
// stands for a dash.
using Arguments = std::vector<std::pair<std::string, Value>>;

// An Array is numbers with no gaps between them, in which the last index runs fastest. One that molvolt returns owns
// its numbers, and they never change. One that is given to molvolt is copied.
struct Array {
  enum class Type : std::uint8_t { float64, float32, int32 };

  std::shared_ptr<const void> data;
  Type type = Type::float64;
  std::vector<std::int64_t> shape;
  int gpu = -1;  // the number of the CUDA device whose memory it is in; -1 for the host's

  // These look at the caller's numbers, which must outlive the array.
  static Array view(const double* numbers, std::vector<std::int64_t> shape, int gpu = -1);
  static Array view(const float* numbers, std::vector<std::int64_t> shape, int gpu = -1);

  std::int64_t size() const;
  std::vector<double> to_vector() const;  // a copy on the host
};

}  // namespace molvolt::api
#pragma GCC visibility pop
