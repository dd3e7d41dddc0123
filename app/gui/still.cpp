#include "app/gui/still.hpp"

#include <algorithm>

#include "app/gui/legend.hpp"
#include "app/gui/overlay.hpp"
#include "render/headless_context.hpp"
#include "render/interop/frame_buffers.hpp"
#include "render/scene_renderer.hpp"

namespace molvolt {

Image draw_still(Devices& devices, const Document& document, const Settings& settings, glm::ivec2 size,
                 bool allow_interop, const Progress& progress) {
  const HeadlessContext context;
  const SumTask task = plan_sum(settings, document, drawing_budget(devices));
  FrameMaker maker(devices.chosen(), document.molecule);
  const Map* map = settings.shows_file_map ? document.map.get() : nullptr;
  if (map != nullptr) {
    maker.sum().upload_values(task.grid, map->values);
  } else {
    maker.sum().sum_in_pieces(task, kProgressSeconds, progress);
  }
  const Frame frame = maker.plan(wanted_levels(settings));
  FrameBuffers buffers(devices.chosen(), allow_interop);
  maker.write(frame, buffers.open(frame.bytes()));

  SceneRenderer renderer;
  renderer.begin(buffers.show(frame), {settings.look, Camera::framing(task.grid), size});
  renderer.proceed();

  const ImVec2 extent(static_cast<float>(size.x), static_cast<float>(size.y));
  Overlay overlay;
  overlay.set_scale(std::clamp(std::min(extent.x, extent.y) / 750, 0.6F, 8.0F));
  ImGui::GetIO().DisplaySize = extent;
  overlay.begin();
  draw_legend(*document.molecule, map, settings, {0, 0}, extent);
  renderer.picture().bind();
  overlay.draw();
  return read_pixels(size);
}

}  // namespace molvolt
