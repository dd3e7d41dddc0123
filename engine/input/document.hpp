#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "engine/input/entry.hpp"

namespace molvolt {

// A document is the list of entries that are open. Jobs work on the first, and a picture shows the others with it. The
// compared files come last, so the other entries keep their places when those change.
struct Document {
  std::vector<Entry> entries;

  const Entry& first() const { return entries.front(); }
  const InputSpec& input() const { return first().input; }
  const Molecule& molecule() const { return first().molecule; }

  std::shared_ptr<const Map> map() const;   // a compared file's, or else the first entry's, or null
  const Entry* compared_structure() const;  // or null
  std::vector<std::filesystem::path> compared_files() const;

  Index add(Entry entry);  // returns its place
};

inline Document open_document(const InputSpec& input) { return {{open_entry(input)}}; }

// Opens other files, and prepares them as the first entry was if they need it. `adjust` has the last word on how.
Entry open_like_first(
    const Document& document, std::vector<std::filesystem::path> files,
    const std::function<void(InputSpec&)>& adjust = [](InputSpec&) {});

// With this map or structure to compare with, in place of any that it had.
Document with_compared_files(Document document, const std::vector<std::filesystem::path>& paths);

// With the first entry opened again in another way. The compared files are prepared as that now is.
Document reopened(Document document, const InputSpec& input);

// A map in kT/e whose file states no temperature is at this one.
Document at_temperature(Document document, double temperature);

std::vector<std::filesystem::path> input_files(const Document& document);

void require_atoms(const Document& document);

}  // namespace molvolt
