#include <fmt/format.h>

#include <algorithm>

#include "app/cli/console.hpp"
#include "app/cli/display.hpp"
#include "compute/core/text.hpp"
#include "compute/io/mp4.hpp"
#include "compute/io/output_file.hpp"
#include "engine/output/shared_picture.hpp"
#include "engine/stored/scene_file.hpp"

namespace molvolt::cli {

void run_render(const Options& options) {
  const std::filesystem::path& path = options.output;
  const bool is_picture = in_capitals(path.extension().string()) == ".PNG" || is_mp4_name(path);
  const bool is_shared = is_page_name(path) || is_script_name(path);
  if (!is_picture && !is_shared && !is_mesh_name(path) && !is_scene(path))
    throw UsageError(fmt::format("-o {}: the name must end in .png, .mp4, .html, .pml, .cxc, .glb, .ply or {}",
                                 path.string(), kSceneExtension));
  require_writable(path);
  const PictureResult result = is_picture       ? draw_pictures(options)
                               : is_shared      ? ConsoleEngine(options).write_shared(path, options.arguments)
                               : is_scene(path) ? ConsoleEngine(options).write_scene(path, options.arguments)
                                                : ConsoleEngine(options).write_meshes(path, options.arguments);
  const Index frames = result.film_frames;
  if (options.json)
    return print_json(
        {{"picture", path.string()}, {"size", {result.size.x, result.size.y}}, {"frames", std::max<Index>(frames, 1)}});
  fmt::print("wrote {}\n", frames == 0 || is_mp4_name(path)
                               ? path.string()
                               : fmt::format("{} to {}", numbered(path, 1).string(), numbered(path, frames).string()));
}

}  // namespace molvolt::cli
