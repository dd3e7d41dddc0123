#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "compute/device/cuda_device.hpp"
#include "compute/platform/download.hpp"
#include "library/handles.hpp"

namespace molvolt::api {
namespace {

Json list_of(std::span<const Value> values) {
  Json list = Json::array();
  for (const Value& value : values) list.push_back(Access::json(value));
  return list;
}

const Json& of_kind(const Value& value, bool (Json::*is_kind)() const noexcept, const char* kind) {
  const Json& json = Access::json(value);
  if (!(json.*is_kind)()) throw UsageError(fmt::format("{} is not {}", excerpt(to_text(json)), kind));
  return json;
}

template <class Number>
std::vector<double> widened_copy(const Array& array) {
  const auto* numbers = static_cast<const Number*>(array.data.get());
  if (array.gpu < 0) return {numbers, numbers + array.size()};
  std::vector<Number> copy(array.size());
  with_public_errors([&] { copy_from_gpu(copy.data(), numbers, array.size() * Index{sizeof(Number)}, array.gpu); });
  return {copy.begin(), copy.end()};
}

}  // namespace

void rethrow_as_public() {
  try {
    throw;
  } catch (const molvolt::InputError& error) {
    throw InputError(error.what());
  } catch (const DownloadError& error) {
    throw InputError(error.what());
  } catch (const AtomError& error) {
    throw InputError(error.what());
  } catch (const molvolt::UsageError& error) {
    throw UsageError(error.what());
  } catch (const DeviceFault& error) {
    throw DeviceError(error.what());
  } catch (const molvolt::OutOfMemory& error) {
    throw OutOfMemory(error.what());
  } catch (const molvolt::NoOpenGl& error) {
    throw NoOpenGl(std::string(error.what()) + "; molvolt doctor says what to install");
  } catch (const molvolt::Cancelled& error) {
    throw Cancelled(error.what());
  }
}

Value::Value() : state_(std::make_shared<const Json>()) {}
Value::Value(const char* text) : state_(std::make_shared<const Json>(text)) {}
Value::Value(const std::string& text) : state_(std::make_shared<const Json>(text)) {}
Value::Value(const std::filesystem::path& path) : Value(path.string()) {}
Value::Value(std::initializer_list<Value> list) : state_(std::make_shared<const Json>(list_of(list))) {}
Value::Value(const std::vector<Value>& list) : state_(std::make_shared<const Json>(list_of(list))) {}
Value Value::from(bool flag) { return value_of(flag); }
Value Value::from(double number) { return value_of(number); }
Value Value::from(std::int64_t number) { return value_of(number); }
Value Value::from(std::uint64_t number) { return value_of(number); }

bool Value::is_null() const {
  const Json& json = Access::json(*this);
  return json.is_null() || (json.is_number_float() && !std::isfinite(json.get<double>()));
}
bool Value::is_number() const { return Access::json(*this).is_number() && !is_null(); }
bool Value::is_text() const { return Access::json(*this).is_string(); }
bool Value::flag() const { return of_kind(*this, &Json::is_boolean, "true or false").get<bool>(); }
double Value::number() const { return of_kind(*this, &Json::is_number, "a number").get<double>(); }
std::string Value::text() const { return of_kind(*this, &Json::is_string, "text").get<std::string>(); }
std::size_t Value::size() const { return of_kind(*this, &Json::is_structured, "a list or a record").size(); }
bool Value::has(const std::string& key) const { return Access::json(*this).contains(key); }
std::string Value::json() const { return to_text(Access::json(*this)); }

Value Value::at(std::size_t index) const {
  const Json& list = of_kind(*this, &Json::is_array, "a list");
  if (index >= list.size()) throw UsageError(fmt::format("a list of {} has no item {}", list.size(), index));
  return Access::handle<Value>(std::shared_ptr<const Json>(state_, &list[index]));
}

std::vector<std::string> Value::keys() const {
  std::vector<std::string> keys;
  for (const auto& item : of_kind(*this, &Json::is_object, "a record").items()) keys.push_back(item.key());
  return keys;
}

Value Value::operator[](const std::string& key) const {
  if (!has(key)) throw UsageError(fmt::format("there is no {}, only {}", excerpt(key), fmt::join(keys(), ", ")));
  return Access::handle<Value>(std::shared_ptr<const Json>(state_, &Access::json(*this)[key]));
}

Array Array::view(const double* numbers, std::vector<std::int64_t> shape, int gpu) {
  return {{std::shared_ptr<void>(), numbers}, Type::float64, std::move(shape), gpu};
}

Array Array::view(const float* numbers, std::vector<std::int64_t> shape, int gpu) {
  return {{std::shared_ptr<void>(), numbers}, Type::float32, std::move(shape), gpu};
}

std::int64_t Array::size() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{});
}

std::vector<double> Array::to_vector() const {
  return type == Type::float64   ? widened_copy<double>(*this)
         : type == Type::float32 ? widened_copy<float>(*this)
                                 : widened_copy<std::int32_t>(*this);
}

Array array_of(std::vector<Vec3d> points) {
  const std::int64_t count = std::ssize(points);
  return array_of(std::move(points), Array::Type::float64, {count, 3});
}

void require_shape(const Array& array, const std::string& name, std::initializer_list<std::int64_t> shape) {
  if (std::ranges::equal(array.shape, shape,
                         [](std::int64_t has, std::int64_t wanted) { return wanted < 0 || has == wanted; }))
    return;
  std::vector<std::string> sizes;
  for (const std::int64_t size : shape) sizes.push_back(size < 0 ? "n" : std::to_string(size));
  throw InputError(fmt::format("{}: the shape is ({}), and must be ({})", name, fmt::join(array.shape, ", "),
                               fmt::join(sizes, ", ")));
}

std::vector<Vec3d> points_in(std::span<const double> numbers) {
  std::vector<Vec3d> points(numbers.size() / 3);
  for (std::size_t n = 0; n < points.size(); ++n) points[n] = {numbers[3 * n], numbers[3 * n + 1], numbers[3 * n + 2]};
  return points;
}

}  // namespace molvolt::api
