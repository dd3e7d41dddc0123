#pragma once

#include <list>
#include <optional>
#include <string>

#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"
#include "engine/settings/request.hpp"
#include "engine/stored/checkpoint.hpp"

namespace molvolt {

// These are the files that a run writes. Any may be left empty.
struct RunFiles {
  std::vector<std::filesystem::path> outputs;  // trajectories, and structures of the last frame
  std::filesystem::path log, checkpoint;
};

// A run's output is its log, its trajectories and its last frame. They are written as it goes, and get their names at
// its end.
class RunOutput {
 public:
  static void check(const RunFiles& files, const RunSettings& run,
                    const std::vector<std::filesystem::path>& inputs);  // before any work is done

  static bool records_frames(const RunFiles& files);  // in a log or a trajectory

  // It goes on from the checkpoint, if that has marks.
  RunOutput(const RunFiles& files, const RunSettings& run, const Structure& structure, const Simulation& simulation,
            const Checkpoint& from);

  bool has_dcd() const;
  std::vector<Vec3d> positions_of(const Snapshot& snapshot) const;  // as they are written
  void record(const Snapshot& snapshot);
  void mark(Checkpoint& checkpoint);
  void finish(const Snapshot& last);
  // What a failed run has to show goes beside the files it was meant for, never over them. Returns their names.
  std::string finish_failed(const Snapshot& last);

 private:
  struct Output {
    Output(const std::filesystem::path& path, const Format* kind) : file(path), format(kind) {}
    Output(const std::filesystem::path& path, const Format* kind, const OutputFile::Mark& from)
        : file(path, from), format(kind) {}
    bool grows() const { return format == nullptr || format->append_frame != nullptr; }
    OutputFile file;
    const Format* format;  // null for the log
  };

  void write_last(const Snapshot& last);

  const Structure& structure_;
  const Simulation& simulation_;
  Vec3d centre_;
  FrameStamp stamp_;
  std::list<Output> outputs_;
};

}  // namespace molvolt
