// Reads a large PQR file in parts, on several cores or ranks. Each part reads on to the first atom of the next, so
// every line is met by a reader that knows the atom before it, and the two copies of that atom show how to join them.
// Anything unusual, an error too, sends the file to the plain reader, which knows its line numbers.
#include <cstring>
#include <future>
#include <numeric>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/pqr.hpp"
#include "compute/platform/host.hpp"

namespace molvolt {
namespace {

constexpr Index kLeastPartBytes = 1 << 21;

using Part = std::optional<Structure>;

// The first line that is read from the middle of a file may be cut, or be the second half of a CR LF.
Index go_to_line_after(LineReader& reader, Index offset) {
  reader.go_to({offset, 0, false});
  for (int line = 0; line < 2 && offset > 0; ++line) reader.next();
  return reader.mark().offset;
}

Part read_part(const std::filesystem::path& path, Index begin, Index end) {
  try {
    LineReader reader(path), ahead(path);
    go_to_line_after(reader, begin);
    return read_pqr_part(reader, go_to_line_after(ahead, end));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Part joined(std::vector<Part> parts) {
  std::size_t atoms = 0;
  for (const Part& part : parts) {
    if (!part || part->atoms.empty()) return std::nullopt;
    atoms += part->atoms.size();
  }
  Structure whole = std::move(parts[0].value());
  whole.atoms.reserve(atoms);
  whole.positions.reserve(atoms);
  for (Part& next : std::span(parts).subspan(1)) {
    Structure part = std::move(next.value());
    if (part.positions[0] != whole.positions.back() || part.atoms[0].name != whole.atoms.back().name)
      return std::nullopt;
    const auto shared_residue = static_cast<int>(whole.residues.size()) - 1;
    for (Atom& atom : std::span(part.atoms).subspan(1))
      whole.atoms.emplace_back(std::move(atom)).residue += shared_residue;
    whole.positions.insert(whole.positions.end(), part.positions.begin() + 1, part.positions.end());
    std::move(part.residues.begin() + 1, part.residues.end(), std::back_inserter(whole.residues));
    if (part.membrane_thickness != 0) whole.membrane_thickness = part.membrane_thickness;
  }
  return whole;
}

Part read_on_threads(const std::filesystem::path& path, Index begin, Index end, int threads) {
  const Index count = std::clamp<Index>((end - begin) / kLeastPartBytes, 1, threads > 0 ? threads : usable_cores());
  const auto edge = [&](Index n) { return begin + (end - begin) * n / count; };
  std::vector<std::future<Part>> reading;
  reading.reserve(count);
  for (Index n = 0; n < count; ++n)
    reading.push_back(
        std::async(n > 0 ? std::launch::async : std::launch::deferred, read_part, path, edge(n), edge(n + 1)));
  std::vector<Part> parts(count);
  std::ranges::transform(reading, parts.begin(), &std::future<Part>::get);
  return joined(std::move(parts));
}

// Calls bytes(address, size) for all that a PQR file gives a structure, in one order, whether they are to be copied out
// or in.
template <class Bytes>
void pass_over(Structure& part, Bytes bytes) {
  const auto plain = [&](auto&... values) { (bytes(&values, sizeof values), ...); };
  const auto count = [&](auto& list) {
    auto size = static_cast<std::uint32_t>(list.size());
    plain(size);
    list.resize(size);
  };
  const auto whole = [&](auto&... lists) {
    ((count(lists), bytes(lists.data(), lists.size() * sizeof lists[0])), ...);
  };
  plain(part.membrane_thickness);
  whole(part.positions);
  count(part.atoms);
  for (Atom& atom : part.atoms) {
    whole(atom.name);
    plain(atom.residue, atom.element, atom.charge, atom.radius);
  }
  count(part.residues);
  for (Residue& residue : part.residues) {
    whole(residue.name, residue.chain, residue.number);
    plain(residue.starts_chain);
  }
}

Part read_together(Part own, const Sharing& sharing) {
  Index own_bytes = 0;
  if (own) pass_over(*own, [&](void* /*address*/, std::size_t size) { own_bytes += static_cast<Index>(size); });
  const std::vector<Index> sizes = sharing.gather(own_bytes);
  if (!own || std::ranges::count(sizes, 0) > 0) return std::nullopt;
  std::vector<Index> starts(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  std::vector<char> all(starts.back());
  char* at = &all[starts[sharing.part]];
  pass_over(*own, [&](void* address, std::size_t size) { at = std::copy_n(static_cast<char*>(address), size, at); });
  sharing.complete(all, starts);

  std::vector<Part> parts(sharing.parts, Structure{.source = own->source, .has_charges = true});
  for (int n = 0; n < sharing.parts; ++n) {
    at = &all[starts[n]];
    if (n != sharing.part)
      pass_over(parts[n].value(),
                [&](void* address, std::size_t size) { std::memcpy(address, std::exchange(at, at + size), size); });
  }
  parts[sharing.part] = std::move(own);
  return joined(std::move(parts));
}

}  // namespace

Structure read_pqr_in_parts(const std::filesystem::path& path, const Sharing& sharing, int threads) {
  std::error_code error;
  const auto size = static_cast<Index>(std::filesystem::file_size(path, error));
  Part part;
  if (!error && size >= std::max(2, sharing.parts) * kLeastPartBytes && size <= kMaxTextBytes &&
      !LineReader(path).is_gzipped()) {
    refuse_too_many_atom_lines(path);
    part =
        read_on_threads(path, size * sharing.part / sharing.parts, size * (sharing.part + 1) / sharing.parts, threads);
  }
  if (sharing.parts > 1) part = read_together(std::move(part), sharing);
  if (!part || std::ssize(part->atoms) > kMaxAtoms) return read_pqr(path);
  part->frame_count = 1;
  warn_of_occupancies(*part);
  return std::move(*part);
}

}  // namespace molvolt
