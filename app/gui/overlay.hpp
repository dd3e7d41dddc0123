#pragma once

#include <memory>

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

  void set_scale(float scale);
  void begin();
  void draw();  // into the bound framebuffer

 private:
  ImGuiContext* imgui_;
  ImPlotContext* implot_;
  float scale_ = 0;
};

}  // namespace molvolt
