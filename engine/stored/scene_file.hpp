#pragma once

#include <filesystem>
#include <span>

#include "compute/core/errors.hpp"
#include "engine/input/document.hpp"
#include "engine/settings/camera.hpp"
#include "engine/settings/controls.hpp"
#include "engine/settings/request.hpp"

// A scene is all that the window shows, less the input files, which it names. docs/scenes.md describes its file.
namespace molvolt {

constexpr Index kAnyAtomCount = -1;  // for a scene that is opened at another pH, and names no atom by its number

constexpr const char* kSceneExtension = ".molvolt";

// The viewing is how the scene was looked at when it was saved.
struct Viewing {
  Camera camera;
  glm::ivec2 size{1600, 900};  // of the picture
  float type_scale = 1;
};

struct StoredEntry {
  InputSpec input;
  Selections selections;
  Index atoms = 0;  // that its files held
};

// This is a scene as its file has it. Of the request, it stores the first entry's input, the compared files and the
// settings.
struct Scene : Request {
  Pose pose;
  double frames_per_second = Playback{}.frames_per_second;
  std::string kernel;
  LaunchSettings launch;
  Viewing viewing;
  Index atoms = 0;  // that the first entry's files held
  std::vector<StoredEntry> further_entries;
  std::string file;
};

// A scene names a file that is no longer there. The window then asks the user where it is.
class MissingInput : public InputError {
 public:
  MissingInput(std::span<const std::filesystem::path> opened, const std::filesystem::path& input);
  const std::vector<std::filesystem::path>& opened() const { return *opened_; }  // the scene, and any inputs located

 private:
  std::shared_ptr<const std::vector<std::filesystem::path>> opened_;
};

bool is_scene(const std::filesystem::path& path);

void save_scene(const std::filesystem::path& path, const Document& document, const SceneState& state,
                const Viewing& viewing);

// One of the paths is the scene. The others stand for inputs that are no longer where it says.
Scene load_scene(std::span<const std::filesystem::path> paths);

// Nothing unless this back end has it, so that a scene from a laptop does not keep a GPU idle.
std::optional<KernelChoice> kernel_of(const Scene& scene, const Ladder& ladder, Backend backend);

// Opens its entries, and refuses them if they are not what the scene was made of.
Document open_scene(const Scene& scene);

}  // namespace molvolt
