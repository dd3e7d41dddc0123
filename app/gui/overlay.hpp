#pragma once

#include <glm/glm.hpp>

struct ImGuiContext;
struct ImPlotContext;

namespace molvolt {

// An Overlay owns a Dear ImGui and an ImPlot context with molvolt's font and colours. It draws with the current OpenGL
// context.
class Overlay {
 public:
  Overlay();
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  // A Use makes an overlay ImGui's current context for as long as it lives. The first overlay is current without one.
  class Use {
   public:
    explicit Use(const Overlay& overlay);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    ImGuiContext* imgui_before_;
    ImPlotContext* implot_before_;
  };

  void set_scale(float scale);
  void begin();
  void draw();                                         // into the bound framebuffer
  void draw_part(glm::ivec2 corner, glm::ivec2 size);  // only this rectangle, measured from the upper left

 private:
  ImGuiContext* imgui_;
  ImPlotContext* implot_;
  float scale_ = 0;
};

}  // namespace molvolt
