#pragma once

#include <fmt/format.h>

#include <optional>
#include <type_traits>

#include "engine/settings/parameter.hpp"

// These functions make the ParameterValue of each usual kind of member.
namespace molvolt::values {

template <class T>
using Member = T& (*)(Request&);

// The member of a request, as MOLVOLT_MEMBER(settings.field.grid.spacing).
#define MOLVOLT_MEMBER(path) (+[](Request& request) -> auto& { return request.path; })

template <class T>
struct Unwrapped {
  using Type = T;
};
template <class T>
struct Unwrapped<std::optional<T>> {
  using Type = T;
};

inline void require(bool holds, const std::string& what) {
  if (!holds) throw WrongValue(what);
}

template <class Number>
Number number_in(const Json& json, const Bounds& bounds) {
  require((std::is_integral_v<Number> ? json.is_number_integer() : json.is_number()) && json >= bounds.least &&
              json <= bounds.most,
          fmt::format("a number from {:g} to {:g}", bounds.least, bounds.most));
  return json.get<Number>();
}

inline std::string text_in(const Json& json) {
  require(json.is_string(), "text");
  return json.get<std::string>();
}

// One text may stand for a list of one.
inline std::vector<std::string> texts_in(const Json& json) {
  if (!json.is_array()) return {text_in(json)};
  std::vector<std::string> texts;
  for (const Json& item : json) texts.push_back(text_in(item));
  return texts;
}

inline bool flag_in(const Json& json) {
  require(json.is_boolean(), "true or false");
  return json.get<bool>();
}

template <class Table>
auto choice_in(const Json& json, const Table& table) {
  for (const auto& row : table)
    if (json == row.name) return row.value;
  throw WrongValue(fmt::format("a name such as \"{}\"", table[0].name));
}

template <class Table, class Value>
Json name_in(const Table& table, const Value& value) {
  for (const auto& row : table)
    if (row.value == value) return row.name;
  return nullptr;
}

template <class Number>
constexpr ParameterValue::Kind kNumberKind = std::is_floating_point_v<Number> ? ParameterValue::Kind::real
                                             : std::is_signed_v<Number>       ? ParameterValue::Kind::whole
                                                                              : ParameterValue::Kind::unsigned_whole;

// Completes a value with functions that convert a member. If that is optional, null stands for nothing.
template <class T, class ToJson, class FromJson>
ParameterValue converted(ParameterValue value, Member<T> member, ToJson to_json, FromJson from_json) {
  constexpr bool kIsOptional = !std::is_same_v<T, typename Unwrapped<T>::Type>;
  value.get = [=](const Request& request) -> Json {
    const T& held = member(const_cast<Request&>(request));  // which only finds the member
    if constexpr (kIsOptional) {
      return held ? Json(to_json(*held)) : Json();
    } else {
      return to_json(held);
    }
  };
  value.set = [=](Request& request, const Json& json) {
    member(request) = kIsOptional && json.is_null() ? T{} : T(from_json(json));
  };
  return value;
}

template <class T>
ParameterValue number(Member<T> member, const Bounds& bounds) {
  using Number = typename Unwrapped<T>::Type;
  return converted(
      {.kind = kNumberKind<Number>, .bounds = bounds}, member, [](Number held) { return held; },
      [=](const Json& json) { return number_in<Number>(json, bounds); });
}

// For a vector of so many numbers.
template <int count, class T>
ParameterValue numbers(Member<T> member, const Bounds& bounds) {
  using Vector = typename Unwrapped<T>::Type;
  using Number = std::remove_cvref_t<decltype(Vector{}[0])>;
  const auto to_json = [](const Vector& held) {
    Json list = Json::array();
    for (int n = 0; n < count; ++n) list.push_back(held[n]);
    return list;
  };
  const auto from_json = [=](const Json& json) {
    require(json.is_array() && json.size() == count, fmt::format("a list of {} numbers", count));
    Vector vector{};
    for (int n = 0; n < count; ++n) vector[n] = number_in<Number>(json[n], bounds);
    return vector;
  };
  return converted({.kind = kNumberKind<Number>, .bounds = bounds, .count = count}, member, to_json, from_json);
}

inline ParameterValue flag(Member<bool> member) {
  return converted({.kind = ParameterValue::Kind::flag}, member, [](bool held) { return held; }, flag_in);
}

// For a flag such as --no-legend.
inline ParameterValue negated_flag(Member<bool> member) {
  return converted(
      {.kind = ParameterValue::Kind::flag}, member, [](bool held) { return !held; },
      [](const Json& json) { return !flag_in(json); });
}

template <class T>
ParameterValue text(Member<T> member) {
  return converted(
      {.kind = ParameterValue::Kind::text}, member, [](const auto& held) { return std::string(held); }, text_in);
}

// The table's rows have a value and a name. It is read on each use, so it may still grow.
template <class T, class Table>
ParameterValue choice(Member<T> member, const Table& table) {
  const auto names = [&table] {
    std::vector<std::string> all;
    all.reserve(table.size());
    for (const auto& row : table) all.emplace_back(row.name);
    return all;
  };
  return converted(
      {.kind = ParameterValue::Kind::choice, .choices = names}, member,
      [&table](const auto& held) { return name_in(table, held); },
      [&table](const Json& json) { return choice_in(json, table); });
}

}  // namespace molvolt::values
