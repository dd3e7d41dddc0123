#include <array>

#include "app/cli/console.hpp"
#include "app/cli/display.hpp"
#include "app/gui/figure.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/png.hpp"
#include "render/gl_sum/gl_sum.hpp"
#include "render/headless_context.hpp"
#include "render/interop/display_buffers.hpp"
#include "render/interop/update_time.hpp"

namespace molvolt::cli {

Graphics graphics() { return {add_gl_kernels, lab::time_update}; }

PictureResult draw_pictures(const Options& options) {
  const HeadlessContext headless;
  ConsoleEngine engine(options);
  std::array<std::optional<DisplayBuffers>, 2> buffers;
  std::vector<RenderView> sides;
  FigureMaker figures;
  return engine.draw(options.arguments, drawing_budget, [&](const PictureToDraw& picture) {
    if (picture.write) sides.clear();
    for (int side = 0; picture.write && side < std::ssize(picture.sides); ++side) {
      DisplayBuffers& own =
          buffers[side] ? buffers[side].value() : buffers[side].emplace(picture.device, picture.allow_interop);
      picture.write(side, own.open(picture.sides[side].bytes()));
      sides.push_back(own.show(picture.sides[side]));
    }
    const Image image =
        figures.draw({picture.document, picture.settings, sides, picture.camera}, picture.figure, picture.type_scale);
    write_file(picture.number > 0 ? numbered(options.output, picture.number) : options.output,
               [&](std::ostream& out) { write_png(out, image); });
  });
}

}  // namespace molvolt::cli
