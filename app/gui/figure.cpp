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

std::vector<RenderView> ViewState::views_of(const Panel& panel) const {
  std::vector<RenderView> views;
  views.reserve(panel.sides.size());
  for (const int side : panel.sides) views.push_back(sides[side]);
  return views;
}

std::vector<DrawnLabel> annotate(const ViewState& view_state, const PictureLayout& layout, Background background,
                                 Annotator& annotator) {
  const TextColours colours(background);
  std::vector<DrawnLabel> labels;
  for (std::size_t n = 0; n < layout.pictures.size(); ++n) {
    const Panel& panel = layout.row.panels[n];
    const Area& area = layout.pictures[n];
    for (const int side : panel.sides) {
      const RenderData& data = view_state.sides[side];
      const Viewpoint viewpoint = viewpoint_of(data, view_state.shot_of(panel, glm::max(area.size(), 1.0F)));
      draw_marks(data, *view_state.sides[data.entry == 0 ? 0 : side].measures, panel.look, viewpoint, area, colours);
      if (side == panel.sides[0]) annotator.draw(data, view_state.settings.picture, viewpoint, area, colours, labels);
    }
  }
  draw_legend(layout, colours);
  return labels;
}

Image FigureMaker::draw(const ViewState& view_state, const FigureSettings& figure, std::optional<float> type_scale) {
  constexpr int kTileSide = 2048;  // in pixels, before supersampling shrinks it
  const int factor = figure.supersampling;
  const int channels = figure.background == Background::transparent ? 4 : 3;
  Image image{figure.size.x, figure.size.y, std::vector<std::uint8_t>(Index{channels} * figure.size.x * figure.size.y),
              channels};
  PanelRow row = view_state.panels(figure);
  const float scale = type_scale.value_or(type_scale_for(figure.size, figure.dpi));
  const Overlay::Use use(overlay_);
  overlay_.set_scale(scale);
  ImGui::GetIO().DisplaySize = {static_cast<float>(figure.size.x), static_cast<float>(figure.size.y)};
  ImGui::GetIO().DisplayFramebufferScale = {static_cast<float>(factor), static_cast<float>(factor)};
  overlay_.begin();
  const PictureLayout layout = lay_out(std::move(row), {{0, 0}, ImGui::GetIO().DisplaySize});
  annotate(view_state, layout, figure.background, annotator_);

  // `draw_tile` leaves the tile's framebuffer bound.
  const auto draw_area = [&](const Area& area, const std::function<void(const Tile&)>& draw_tile) {
    const glm::ivec2 size(area.size()),
        corner(area.top_left.x, static_cast<float>(figure.size.y) - area.bottom_right.y);
    const int step = kTileSide / factor;
    for (int y = 0; y < size.y; y += step) {
      for (int x = 0; x < size.x; x += step) {
        const glm::ivec2 part = glm::min(glm::ivec2(step), size - glm::ivec2(x, y));
        draw_tile({glm::ivec2(x, y) * factor, part * factor});
        overlay_.draw_part({corner.x + x, figure.size.y - corner.y - y - part.y}, part);
        shrink_into(image, corner + glm::ivec2(x, y), read_pixels(part * factor, 4), factor);
      }
    }
  };
  for (const Area& area : {layout.headings, layout.foot}) {
    draw_area(area, [&](const Tile& tile) {
      const glm::vec4 background = colour_of(figure.background);
      blank_.resize(tile.size, 1);
      blank_.bind();
      glClearColor(background.r, background.g, background.b, background.a);
      glClear(GL_COLOR_BUFFER_BIT);
    });
  }
  for (std::size_t n = 0; n < layout.pictures.size(); ++n) {
    const Panel& panel = layout.row.panels[n];
    Shot shot = view_state.shot_of(panel, glm::ivec2(layout.pictures[n].size()) * factor);
    shot.background = figure.background;
    shot.line_pixels = scale * static_cast<float>(factor);
    draw_area(layout.pictures[n], [&](const Tile& tile) {
      shot.tile = tile;
      renderer_.begin(view_state.views_of(panel), shot);
      renderer_.proceed();
      renderer_.picture().bind();
    });
  }
  return image;
}

}  // namespace molvolt
