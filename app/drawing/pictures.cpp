#include <deque>

#include "app/drawing/drawing.hpp"
#include "app/gui/figure.hpp"
#include "compute/io/mp4.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/png.hpp"
#include "render/gl_sum/gl_sum.hpp"
#include "render/headless_context.hpp"
#include "render/interop/display_buffers.hpp"
#include "render/interop/update_time.hpp"

namespace molvolt {

Graphics graphics() { return {add_gl_kernels, lab::time_update}; }

std::shared_ptr<void> open_drawing_context() { return std::make_shared<HeadlessContext>(); }

PictureResult draw_pictures(Engine& engine, const Call& call) {
  std::deque<DisplayBuffers> buffers;
  std::optional<Mp4Writer> film;
  std::vector<RenderView> sides;
  FigureMaker figures;
  const auto draw_one = [&](const PictureToDraw& picture) {
    if (picture.write) sides.clear();
    for (int side = 0; picture.write && side < std::ssize(picture.sides); ++side) {
      DisplayBuffers& own =
          side < std::ssize(buffers) ? buffers[side] : buffers.emplace_back(picture.device, picture.allow_interop);
      picture.write(side, own.open(picture.sides[side].bytes()));
      sides.push_back(own.show(picture.sides[side]));
    }
    const Image image =
        figures.draw({picture.document, picture.settings, sides, picture.camera}, picture.figure, picture.type_scale);
    if (is_mp4_name(call.output))
      return (film ? *film : film.emplace(call.output, picture.frames_per_second)).add(image);
    write_file(picture.number > 0 ? numbered(call.output, picture.number) : call.output,
               [&](std::ostream& out) { write_png(out, image, picture.figure.dpi); });
  };
  const PictureResult result = engine.draw(call.arguments, drawing_budget, draw_one, is_mp4_name(call.output));
  if (film) film->finish();
  return result;
}

}  // namespace molvolt
