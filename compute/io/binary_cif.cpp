// BinaryCIF (Sehnal and others, 2020) is MessagePack. Each column's bytes come with the list of encodings that made
// them, which are undone from the last to the first.
#include "compute/io/binary_cif.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>
#include <stdexcept>

#include "compute/core/errors.hpp"
#include "compute/io/line_reader.hpp"

namespace molvolt {
namespace {

using Packed = nlohmann::json;
using Numbers = std::vector<double>;  // these hold every integer of the format exactly

void require_sound(bool holds, const char* what) {
  if (!holds) throw std::invalid_argument(what);
}

// The parser calls itself for each level, so the depth is checked first.
class DepthCheck final : public nlohmann::json_sax<Packed> {
 public:
  bool start_object(std::size_t /*size*/) override { return ++depth_ < kDeepest; }
  bool start_array(std::size_t /*size*/) override { return ++depth_ < kDeepest; }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Packed::exception& /*error*/) override {
    return false;
  }
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool key(string_t& /*value*/) override { return true; }

 private:
  static constexpr int kDeepest = 32;
  int depth_ = 0;
};

template <class T>
Numbers numbers_of(const std::vector<std::uint8_t>& bytes) {
  Numbers numbers(bytes.size() / sizeof(T));
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    T value;
    std::memcpy(&value, bytes.data() + n * sizeof(T), sizeof(T));
    numbers[n] = value;
  }
  return numbers;
}

Numbers from_byte_array(const std::vector<std::uint8_t>& bytes, double type) {
  if (type == 1) return numbers_of<std::int8_t>(bytes);
  if (type == 2) return numbers_of<std::int16_t>(bytes);
  if (type == 3) return numbers_of<std::int32_t>(bytes);
  if (type == 4) return numbers_of<std::uint8_t>(bytes);
  if (type == 5) return numbers_of<std::uint16_t>(bytes);
  if (type == 6) return numbers_of<std::uint32_t>(bytes);
  if (type == 32) return numbers_of<float>(bytes);
  require_sound(type == 33, "a column has an unknown type");
  return numbers_of<double>(bytes);
}

// A value at the type's limit is added to the next.
Numbers from_integer_packing(const Numbers& packed, const Packed& encoding) {
  const bool is_unsigned = encoding.at("isUnsigned");
  const double most = std::ldexp(1, (encoding.at("byteCount") == 1 ? 8 : 16) - (is_unsigned ? 0 : 1)) - 1;
  Numbers numbers;
  double sum = 0;
  for (const double part : packed) {
    sum += part;
    if (part != most && part != -most - 1) numbers.push_back(std::exchange(sum, 0));
  }
  return numbers;
}

Numbers from_runs(const Numbers& runs, std::size_t most) {
  Numbers numbers;
  for (std::size_t n = 0; n + 1 < runs.size(); n += 2) {
    require_sound(runs[n + 1] >= 0 && runs[n + 1] + static_cast<double>(numbers.size()) <= static_cast<double>(most),
                  "a column is longer than its table");
    numbers.insert(numbers.end(), static_cast<std::size_t>(runs[n + 1]), runs[n]);
  }
  return numbers;
}

Numbers decode_numbers(const Packed& data, const Packed& encodings, std::size_t most) {
  require_sound(
      encodings.is_array() && !encodings.empty() && encodings.size() < 16 && encodings.back().at("kind") == "ByteArray",
      "a column has no encoding");
  Numbers numbers = from_byte_array(data.get_binary(), encodings.back().at("type"));
  for (auto step = encodings.rbegin() + 1; step != encodings.rend(); ++step) {
    const auto number = [&](const char* key) { return step->at(key).get<double>(); };
    if (const Packed& kind = step->at("kind"); kind == "IntegerPacking") {
      numbers = from_integer_packing(numbers, *step);
    } else if (kind == "RunLength") {
      numbers = from_runs(numbers, most);
    } else if (kind == "Delta") {
      std::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), std::plus{}, number("origin"));
    } else if (kind == "FixedPoint") {
      for (const double factor = number("factor"); double& value : numbers) value /= factor;
    } else {
      require_sound(kind == "IntervalQuantization", "a column has an unknown encoding");
      const double least = number("min"), size = (number("max") - least) / (number("numSteps") - 1);
      for (double& value : numbers) value = least + value * size;
    }
  }
  return numbers;
}

// A TableDecoder turns a file's categories into loops. Runs let a few bytes stand for any number of values, so it
// allows only so much text for each byte of the file.
class TableDecoder {
 public:
  explicit TableDecoder(std::size_t file_bytes) : room_(2048 * static_cast<double>(file_bytes) + 1e7) {}

  void add(const Packed& category, gemmi::cif::Block& block) {
    const Packed& columns = category.at("columns");
    const double count = category.at("rowCount");
    require_sound(count >= 0 && columns.is_array(), "a table has no rows");
    take_room(count * static_cast<double>(columns.size() * sizeof(std::string)));
    if (count == 0 || columns.empty()) return;
    const auto rows = static_cast<std::size_t>(count);
    const std::string name = category.at("name");
    gemmi::cif::Loop& loop = block.items.emplace_back(gemmi::cif::LoopArg{}).loop;
    loop.values.resize(rows * columns.size());
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const Packed& packed = columns[column];
      loop.tags.push_back((name.starts_with('_') ? name : '_' + name) + '.' + packed.at("name").get<std::string>());
      std::vector<std::string> values = decode(packed.at("data"), rows);
      require_sound(values.size() == rows, "a column is not as long as its table");
      const Packed mask = packed.value("mask", Packed());
      const Numbers absent = mask.is_null() ? Numbers{} : decode_numbers(mask.at("data"), mask.at("encoding"), rows);
      for (std::size_t row = 0; row < rows; ++row) {
        const double state = row < absent.size() ? absent[row] : 0;
        loop.values[row * columns.size() + column] = state == 0 ? std::move(values[row]) : state == 1 ? "." : "?";
      }
    }
  }

 private:
  void take_room(double bytes) { require_sound((room_ -= bytes) >= 0, "its tables are far larger than the file"); }

  std::vector<std::string> decode(const Packed& column, std::size_t rows) {
    std::vector<std::string> values;
    const Packed& first = column.at("encoding").at(0);
    if (first.at("kind") != "StringArray") {
      for (const double number : decode_numbers(column.at("data"), column.at("encoding"), rows))
        values.push_back(fmt::format("{}", number));
      return values;
    }
    const auto& text = first.at("stringData").get_ref<const std::string&>();
    const Numbers offsets = decode_numbers(first.at("offsets"), first.at("offsetEncoding"), rows + text.size() + 2);
    for (const double index : decode_numbers(column.at("data"), first.at("dataEncoding"), rows)) {
      if (index < 0) {
        values.emplace_back("?");
        continue;
      }
      require_sound(index + 1 < static_cast<double>(offsets.size()), "a column names a text that it lacks");
      const double from = offsets[static_cast<std::size_t>(index)], to = offsets[static_cast<std::size_t>(index) + 1];
      require_sound(from >= 0 && from <= to && to <= static_cast<double>(text.size()),
                    "a text lies outside its column");
      take_room(to - from);
      const std::string value = text.substr(static_cast<std::size_t>(from), static_cast<std::size_t>(to - from));
      values.push_back(value.empty() ? "?" : gemmi::cif::is_null(value) ? value : gemmi::cif::quote(value));
    }
    return values;
  }

  double room_;
};

}  // namespace

gemmi::cif::Document read_binary_cif(const std::filesystem::path& path) {
  constexpr Index kMostBytes = Index{1} << 29;
  const std::string bytes = unpacked_bytes(path, kMostBytes);
  try {
    DepthCheck check;
    require_sound(Packed::sax_parse(bytes, &check, Packed::input_format_t::msgpack), "it is no whole MessagePack");
    const Packed file = Packed::from_msgpack(bytes);
    gemmi::cif::Document document;
    TableDecoder decoder(bytes.size());
    for (const Packed& packed : file.at("dataBlocks")) {
      gemmi::cif::Block& block = document.blocks.emplace_back(packed.at("header").get<std::string>());
      for (const Packed& category : packed.at("categories")) decoder.add(category, block);
    }
    return document;
  } catch (const std::invalid_argument& error) {
    throw InputError(path.string(), fmt::format("the BinaryCIF is damaged or cut off ({})", error.what()));
  } catch (const Packed::exception&) {
    throw InputError(path.string(), "this is not BinaryCIF, or a part that it must have is missing");
  }
}

}  // namespace molvolt
