#include "engine/stored/checkpoint.hpp"

#include <fmt/format.h>

#include <cstring>

#include "compute/bench/step_tuner.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "engine/settings/parameter.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

constexpr const char* kCheckpointFormat = "molvolt checkpoint";
constexpr int kCheckpointVersion = 1;
constexpr std::size_t kChecksumBytes = 10;

std::string seal_of(std::string_view bytes) { return fmt::format("{:0{}}", checksum_of(bytes), kChecksumBytes); }

Checkpoint from_header(const Json& header) {
  Checkpoint checkpoint{header.at("subject"), header.at("device"), header.at("launch"), {}, header.at("frames")};
  checkpoint.run.state.step = header.at("step");
  if (const Json& v = header.at("box"); !v.is_null())
    checkpoint.run.state.cell = Cell{{v.at(0), 0, 0}, {v.at(1), v.at(2), 0}, {v.at(3), v.at(4), v.at(5)}};
  const Json& barostat = header.at("barostat");
  checkpoint.run.barostat = {barostat.at(0), barostat.at(1), barostat.at(2)};
  for (const Json& mark : header.at("outputs")) checkpoint.marks.push_back({mark.at(0), mark.at(1)});
  checkpoint.keeps_first_rules = header.value("rules", 1) == 1;
  if (header.contains("force_field")) checkpoint.force_field = header.at("force_field");
  return checkpoint;
}

InputError damaged(const fs::path& path) {
  return {path.string(), "this is no checkpoint of molvolt's, or it is damaged"};
}

// Without the checksum, which it checks.
std::string sealed_bytes(const fs::path& path) {
  constexpr std::uintmax_t kMostBytes = 3 * kMaxDynamicsAtoms * sizeof(Vec3d) + (1 << 20);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw InputError(path.string(), "cannot be opened: " + error.message());
  if (size > kMostBytes) throw damaged(path);
  std::string whole(size, '\0');
  std::ifstream(path, std::ios::binary).read(whole.data(), std::ssize(whole));
  std::string bytes = whole.substr(0, whole.size() - std::min(whole.size(), kChecksumBytes));
  if (!whole.ends_with(seal_of(bytes))) throw damaged(path);
  return bytes;
}

Checkpoint header_in(std::string_view bytes, const fs::path& path) {
  try {
    const Json header = Json::parse(bytes.substr(0, bytes.find('\n')));
    if (header.at("format") != kCheckpointFormat) throw damaged(path);
    if (header.at("version") > kCheckpointVersion)
      throw InputError(path.string(), "a later molvolt wrote this file, in a format that this one does not know");
    if (!header.at("subject").is_object()) throw damaged(path);
    return from_header(header);
  } catch (const Json::exception&) {
    throw damaged(path);
  }
}

// A key that one of them lacks is of a newer setting, at its default there.
void require_same_run(const std::string& file, const Json& then, const Json& now) {
  const auto text_of = [](const Json& subject, const std::string& key) {
    return subject.contains(key) ? to_text(subject[key]) : "the default";
  };
  for (const Json* subject : {&now, &then}) {
    for (const auto& [key, value] : subject->items()) {
      if (then.value(key, Json()) != now.value(key, Json()))
        throw InputError(file, fmt::format("this is of another run: its {} was {}, and is now {}", key,
                                           text_of(then, key), text_of(now, key)));
    }
  }
}

}  // namespace

Json subject_of(const DynamicsSettings& settings) {
  const Request request{.settings = {.motion = {.dynamics = settings}}};
  Json subject = Json::object();
  for (const Parameter& row : parameters()) {
    if ((row.invalidates == Invalidates::motion || row.invalidates == Invalidates::run) && row.is_stored(request))
      subject[row.flag()] = row.value.get(request);
  }
  return subject;
}

void save_checkpoint(const fs::path& path, const Checkpoint& checkpoint) {
  const auto& [state, barostat] = checkpoint.run;
  Json header{{"format", kCheckpointFormat},
              {"version", kCheckpointVersion},
              {"subject", checkpoint.subject},
              {"device", checkpoint.device},
              {"launch", checkpoint.launch},
              {"step", state.step},
              {"box", nullptr},
              {"barostat", {barostat.reach, barostat.attempts, barostat.moves}},
              {"frames", checkpoint.frames},
              {"outputs", Json::array()},
              {"rules", checkpoint.keeps_first_rules ? 1 : 2}};
  if (checkpoint.force_field) header["force_field"] = *checkpoint.force_field;
  if (const std::optional<Cell>& cell = state.cell)
    header["box"] = {cell->a.x, cell->b.x, cell->b.y, cell->c.x, cell->c.y, cell->c.z};
  for (const OutputFile::Mark& mark : checkpoint.marks) header["outputs"].push_back({mark.bytes, mark.tail_checksum});
  std::string bytes = to_text(header) + '\n';
  for (const std::vector<Vec3d>* vectors : {&state.positions, &state.velocities, &state.listed})
    bytes.append(reinterpret_cast<const char*>(vectors->data()), vectors->size() * sizeof(Vec3d));
  write_file(path, [&](std::ostream& out) { out << bytes << seal_of(bytes); });
}

Checkpoint read_checkpoint_header(const fs::path& path) { return header_in(sealed_bytes(path), path); }

Checkpoint load_checkpoint(const fs::path& path, const Json& subject, const System& system) {
  const std::string whole = sealed_bytes(path);
  std::string_view bytes = whole;
  Checkpoint checkpoint = header_in(bytes, path);
  require_same_run(path.string(), checkpoint.subject, subject);

  DynamicsState& state = checkpoint.run.state;
  const std::size_t atoms = system.topology.atom_count();
  bytes.remove_prefix(bytes.find('\n') + 1);
  if (state.cell.has_value() != system.cell.has_value() ||
      bytes.size() != (state.cell ? 3 : 2) * atoms * sizeof(Vec3d) || !is_step_launch(checkpoint.launch))
    throw damaged(path);
  for (std::vector<Vec3d>* vectors : {&state.positions, &state.velocities, &state.listed}) {
    if (bytes.empty()) break;
    vectors->resize(atoms);
    std::memcpy(vectors->data(), bytes.data(), atoms * sizeof(Vec3d));
    bytes.remove_prefix(atoms * sizeof(Vec3d));
  }
  return checkpoint;
}

}  // namespace molvolt
