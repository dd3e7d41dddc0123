#pragma once

#include <fmt/format.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "compute/core/errors.hpp"
#include "engine/settings/parameter_values.hpp"

namespace molvolt {

// An archive copies values to JSON or from it, so that one list of the fields does for both. A key that is absent keeps
// its default.
class Archive {
 public:
  Archive(Json& json, bool reading, std::string place) : json_(json), reading_(reading), place_(std::move(place)) {}

  bool reading() const { return reading_; }

  template <class Key, class Fields>
  void at(const Key& key, Fields fields) {
    if constexpr (!std::is_integral_v<Key>) {
      if (reading_) require(json_.is_object(), "an object");
      if (reading_ && !json_.contains(key)) return;
    }
    const Archive inner(json_[key], reading_, fmt::format("{}/{}", place_, key));
    fields(inner);
    inner.require_all_read();
    if constexpr (!std::is_integral_v<Key>) {
      if (reading_) json_.erase(key);
    }
  }

  template <class Number>
  void number(Number& value, double least, double most) {
    copy(value, [&] { value = values::number_in<Number>(json_, {least, most}); });
  }

  void text(std::string& value) {
    copy(value, [&] { value = values::text_in(json_); });
  }

  template <class Table, class Value>
  void choice(const Table& table, Value& value) {
    copy(values::name_in(table, value), [&] { value = values::choice_in(json_, table); });
  }

  void parameter(const Parameter& row, Request& request) {
    copy(row.value.get(request), [&] { row.value.set(request, std::exchange(json_, {})); });
  }

  template <class Value, class Fields>
  void maybe(std::optional<Value>& value, Fields fields) {
    if (reading_) value = json_.is_null() ? std::nullopt : std::optional(Value{});
    if (value) fields(*this, *value);
  }

  template <class Item, class Fields>
  void list(std::vector<Item>& items, Index most, Fields fields) {
    if (!reading_) json_ = Json::array();
    require(json_.is_array() && std::ssize(json_) <= most, fmt::format("a list of {} at most", most));
    if (reading_) items.resize(json_.size());
    for (std::size_t n = 0; n < items.size(); ++n) at(n, [&](Archive item) { fields(item, items[n]); });
  }

  template <int size = 3, class Vector>
  void numbers(Vector& vector, double least, double most) {
    require(!reading_ || (json_.is_array() && json_.size() == size), fmt::format("a list of {} numbers", size));
    for (int n = 0; n < size; ++n)
      at(static_cast<std::size_t>(n), [&](Archive item) { item.number(vector[n], least, most); });
  }

  // The same, under a key.
  template <class Number>
  void number(const char* key, Number& value, double least, double most) {
    at(key, [&](Archive in) { in.number(value, least, most); });
  }
  void text(const char* key, std::string& value) {
    at(key, [&](Archive in) { in.text(value); });
  }
  template <class Table, class Value>
  void choice(const char* key, const Table& table, Value& value) {
    at(key, [&](Archive in) { in.choice(table, value); });
  }
  template <class Value, class Fields>
  void maybe(const char* key, std::optional<Value>& value, Fields fields) {
    at(key, [&](Archive in) { in.maybe(value, fields); });
  }
  template <class Item, class Fields>
  void list(const char* key, std::vector<Item>& items, Index most, Fields fields) {
    at(key, [&](Archive in) { in.list(items, most, fields); });
  }
  template <int size = 3, class Vector>
  void numbers(const char* key, Vector& vector, double least, double most) {
    at(key, [&](Archive in) { in.numbers<size>(vector, least, most); });
  }

  void require_all_read() const {
    if (reading_ && json_.is_object() && !json_.empty())
      throw std::invalid_argument(fmt::format("{}/{} is no key of a scene", place_, json_.begin().key()));
  }

  void require(bool holds, const std::string& what) const {
    if (!holds) throw std::invalid_argument(fmt::format("{} must be {}", place_, what));
  }

 private:
  template <class Read>
  void copy(const Json& written, Read read) {
    try {
      reading_ ? read() : void(json_ = written);
    } catch (const WrongValue& wrong) {
      require(false, wrong.what());
    } catch (const UsageError& error) {
      throw std::invalid_argument(fmt::format("{}: {}", place_, error.what()));
    }
  }

  Json& json_;
  bool reading_;
  std::string place_;
};

}  // namespace molvolt
