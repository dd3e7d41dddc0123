#pragma once

#include <filesystem>
#include <span>

#include "compute/core/errors.hpp"
#include "engine/settings/camera.hpp"
#include "engine/settings/settings.hpp"

// A scene is all that the window shows, less the input files, which it names. docs/scenes.md describes its file.
namespace molvolt {

constexpr const char* kSceneExtension = ".molvolt";

struct Viewing {
  Camera camera;
  glm::ivec2 size{1600, 900};  // of the picture
  float type_scale = 1;
};

struct Scene {
  InputSpec input;
  Settings settings;  // with no kernel
  std::string kernel;
  LaunchSettings launch;
  Viewing viewing;
  Index atoms = 0;  // that the files held
  std::string file;
};

class MissingInput : public InputError {
 public:
  MissingInput(std::span<const std::filesystem::path> opened, const std::filesystem::path& input);
  const std::vector<std::filesystem::path>& opened() const { return *opened_; }  // the scene, and any inputs located

 private:
  std::shared_ptr<const std::vector<std::filesystem::path>> opened_;
};

bool is_scene(const std::filesystem::path& path);

void save_scene(const std::filesystem::path& path, const Document& document, const Settings& settings,
                const Viewing& viewing);

// One of the paths is the scene. The others stand for inputs that are no longer where it says.
Scene load_scene(std::span<const std::filesystem::path> paths);

// Nothing unless this back end has it, so that a scene from a laptop does not keep a GPU idle.
std::optional<KernelChoice> kernel_of(const Scene& scene, const Ladder& ladder, Backend backend);

// Refuses a document that is not what the scene was made of.
void require_fit(const Scene& scene, const Document& document);

}  // namespace molvolt
