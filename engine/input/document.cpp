#include "engine/input/document.hpp"

#include <algorithm>

#include "compute/core/errors.hpp"
#include "compute/io/formats.hpp"

namespace molvolt {
namespace {

bool is_compared_map(const Entry& entry) { return entry.is_compared_file && entry.map; }
bool is_compared_structure(const Entry& entry) { return entry.is_compared_file && !entry.map; }

void replace_compared(Document& document, Entry entry) {
  entry.is_compared_file = true;
  std::erase_if(document.entries, entry.map ? is_compared_map : is_compared_structure);
  document.entries.push_back(std::move(entry));
}

}  // namespace

std::shared_ptr<const Map> Document::map() const {
  const auto found = std::ranges::find_if(entries, is_compared_map);
  return found == entries.end() ? first().map : found->map;
}

const Entry* Document::compared_structure() const {
  const auto found = std::ranges::find_if(entries, is_compared_structure);
  return found == entries.end() ? nullptr : &*found;
}

std::vector<std::filesystem::path> Document::compared_files() const {
  std::vector<std::filesystem::path> paths;
  for (const Entry& entry : entries)
    if (entry.is_compared_file) paths.insert(paths.end(), entry.input.files.begin(), entry.input.files.end());
  return paths;
}

Index Document::add(Entry entry) {
  const auto place = entries.insert(std::ranges::find_if(entries, &Entry::is_compared_file), std::move(entry));
  return place - entries.begin();
}

Entry open_like_first(const Document& document, std::vector<std::filesystem::path> files,
                      const std::function<void(InputSpec&)>& adjust) {
  const InputSpec& first = document.input();
  InputSpec plain{.files = std::move(files),
                  .map_unit = first.map_unit,
                  .keeps_first_rules = first.keeps_first_rules,
                  .titrator = first.titrator,
                  .servers = first.servers};
  InputSpec alike = plain;
  alike.preparation = first.preparation;
  alike.preparation.protonations.clear();  // these name the first structure's residues
  alike.preparation.mutations.clear();
  alike.preparation.at_ph.reset();
  if (alike.preparation != PreparationSettings{}) {
    const FileSet sorted = files_of(plain);
    if (!sorted.atoms.empty() && (alike.preparation.replace_charges || !read_atoms(sorted).has_charges)) plain = alike;
  }
  adjust(plain);
  return open_entry(plain);
}

Document with_compared_files(Document document, const std::vector<std::filesystem::path>& paths) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& path : paths) {
    if (is_map(path)) {
      replace_compared(document, open_entry({.files = {path}, .map_unit = document.input().map_unit}));
    } else {
      files.push_back(path);
    }
  }
  if (files.empty()) return document;
  Entry other = open_like_first(document, std::move(files));
  require_field(*other.molecule);
  replace_compared(document, std::move(other));
  return document;
}

Document reopened(Document document, const InputSpec& input) {
  document.entries.front() = open_entry(input);
  return with_compared_files(document, document.compared_files());
}

// The values were taken from kT/e at the map's former temperature.
Document at_temperature(Document document, double temperature) {
  for (Entry& entry : document.entries) {
    if (!entry.map || entry.map->states_temperature || entry.map->temperature == temperature) continue;
    Map map = *entry.map;
    map.temperature = temperature;
    const auto scale = static_cast<float>(entry.map->units_per_kcal() / map.units_per_kcal());
    for (float& value : map.values) value *= scale;
    entry.map = std::make_shared<const Map>(std::move(map));
  }
  return document;
}

std::vector<std::filesystem::path> input_files(const Document& document) {
  std::vector<std::filesystem::path> paths;
  for (const Entry& entry : document.entries) {
    std::ranges::copy(entry.input.files, std::back_inserter(paths));
    std::ranges::copy(entry.input.preparation.ligands, std::back_inserter(paths));
  }
  return paths;
}

void require_atoms(const Document& document) {
  if (document.molecule()->atoms.empty())
    throw InputError(document.molecule()->source, "a map alone has no atoms; give its structure too");
}

}  // namespace molvolt
