#include "app/gui/figure.hpp"

#include <algorithm>

#include "app/gui/marks.hpp"

namespace molvolt {
namespace {

// Each pixel of the image becomes the mean of a square of the tile's pixels, whose colours are premultiplied by
// opacity.
void shrink_into(Image& image, glm::ivec2 corner, const Image& tile, int factor) {
  for (Index y = 0; y < tile.height / factor; ++y) {
    for (Index x = 0; x < tile.width / factor; ++x) {
      std::array<int, 4> sum{};
      for (int n = 0; n < factor * factor; ++n) {
        const std::uint8_t* pixel = &tile.bytes[4 * ((y * factor + n / factor) * tile.width + x * factor + n % factor)];
        for (int channel = 0; channel < 4; ++channel) sum[channel] += pixel[channel];
      }
      std::uint8_t* pixel = &image.bytes[image.channels * ((corner.y + y) * image.width + corner.x + x)];
      for (int channel = 0; channel < image.channels; ++channel) {
        const int full = image.channels == 4 && channel < 3 ? std::max(sum[3], 1) : 255 * factor * factor;
        pixel[channel] = static_cast<std::uint8_t>(std::min((255 * sum[channel] + full / 2) / full, 255));
      }
    }
  }
}

}  // namespace

Shot ViewState::shot_of(int side, glm::ivec2 size) const {
  Shot result = shot(size);
  if (highlight.atoms && highlight.of != sides[side].structure) result.highlight = {};
  return result;
}

void annotate(const ViewState& view_state, int side, const Area& area, const FigureSettings& figure) {
  const RenderData& data = view_state.sides[side];
  const Measures& measures = *view_state.sides[0].measures;
  const TextColours colours(figure.background);
  draw_marks(data, measures, view_state.settings.picture.look, viewpoint_of(data, view_state.shot(area.size())), area,
             colours);
  if (figure.legend)
    draw_legend(data, caption_of(data, view_state.document, view_state.settings, measures.other.get()),
                view_state.settings, area, colours);
}

Image FigureMaker::draw(const ViewState& view_state, const FigureSettings& figure, std::optional<float> type_scale) {
  constexpr int kTileSide = 2048;  // in pixels, before supersampling shrinks it
  const int factor = figure.supersampling;
  const int channels = figure.background == Background::transparent ? 4 : 3;
  Image image{figure.size.x, figure.size.y, std::vector<std::uint8_t>(Index{channels} * figure.size.x * figure.size.y),
              channels};
  const Overlay::Use use(overlay_);
  const auto sides = static_cast<int>(view_state.sides.size());
  for (int side = 0; side < sides; ++side) {
    const int left = figure.size.x * side / sides;
    const glm::ivec2 size(figure.size.x * (side + 1) / sides - left, figure.size.y);
    const float scale = type_scale.value_or(type_scale_for(size));
    overlay_.set_scale(scale);
    ImGui::GetIO().DisplaySize = {static_cast<float>(size.x), static_cast<float>(size.y)};
    ImGui::GetIO().DisplayFramebufferScale = {static_cast<float>(factor), static_cast<float>(factor)};
    overlay_.begin();
    annotate(view_state, side, {{0, 0}, ImGui::GetIO().DisplaySize}, figure);

    Shot shot = view_state.shot_of(side, size * factor);
    shot.background = figure.background;
    shot.line_pixels = scale * static_cast<float>(factor);
    const int step = kTileSide / factor;
    for (int y = 0; y < size.y; y += step) {
      for (int x = 0; x < size.x; x += step) {
        const glm::ivec2 part = glm::min(glm::ivec2(step), size - glm::ivec2(x, y));
        shot.tile = {glm::ivec2(x, y) * factor, part * factor};
        renderer_.begin(view_state.sides[side], shot);
        renderer_.proceed();
        renderer_.picture().bind();
        overlay_.draw_part({x, size.y - y - part.y}, part);
        shrink_into(image, {left + x, y}, read_pixels(part * factor, 4), factor);
      }
    }
  }
  return image;
}

}  // namespace molvolt
