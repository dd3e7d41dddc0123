#pragma once

#include <glm/glm.hpp>

struct ImGuiContext;
struct ImPlotContext;

namespace molvolt {

// Dear ImGui and ImPlot with molvolt's font and colours, drawing with the current OpenGL context.
class Overlay {
 public:
  Overlay();
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  // The first overlay is ImGui's current context. Another is, for as long as this lives.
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
  void draw_part(glm::ivec2 corner, glm::ivec2 size);  // only this, from the upper left

 private:
  ImGuiContext* imgui_;
  ImPlotContext* implot_;
  float scale_ = 0;
};

}  // namespace molvolt
