#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "app/drawing/drawn_commands.hpp"
#include "compute/io/mp4.hpp"
#include "engine/operations/results_json.hpp"

namespace molvolt::cli {

void run_render(const Options& options) {
  const RenderCall render(options);
  ConsoleEngine engine(options);
  const PictureResult result = render.perform(engine);
  const std::filesystem::path& path = options.output;
  const Index frames = result.film_frames;
  if (options.json) return print_json(json_of(result, path));
  fmt::print("wrote {}\n", frames == 0 || is_mp4_name(path)
                               ? path.string()
                               : fmt::format("{} to {}", numbered(path, 1).string(), numbered(path, frames).string()));
}

}  // namespace molvolt::cli
