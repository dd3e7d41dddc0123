#include "app/gui/overlay.hpp"

#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <implot.h>

#include "app/panels/widgets.hpp"
#include "assets/embedded.hpp"
#include "render/gl.hpp"

namespace molvolt {
namespace {

ImGuiStyle house_style() {
  ImGuiStyle style;
  ImGui::StyleColorsDark(&style);
  style.FontSizeBase = 17;
  style.WindowPadding = {10, 7};
  style.FramePadding = {7, 2};
  style.ItemSpacing = {6, 4};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.ScrollbarSize = 11;
  style.DisabledAlpha = 0.35F;
  const auto paint = [&](ImVec4 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = colour;
  };
  paint({0.92F, 0.93F, 0.95F, 1}, {ImGuiCol_Text});
  paint({0.105F, 0.12F, 0.155F, 1}, {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
  paint({0.14F, 0.16F, 0.205F, 1}, {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg, ImGuiCol_Header});
  paint({0.19F, 0.215F, 0.275F, 1}, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_TitleBg,
                                     ImGuiCol_TitleBgActive, ImGuiCol_Tab, ImGuiCol_ResizeGrip});
  paint({0.26F, 0.295F, 0.37F, 1}, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                                    ImGuiCol_TabHovered, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive});
  paint({0.15F, 0.47F, 0.33F, 1},
        {ImGuiCol_ButtonActive, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_TabSelected});
  paint(ui::kAccent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
  paint({0, 0, 0, 0.55F}, {ImGuiCol_ModalWindowDimBg});
  return style;
}

}  // namespace

Overlay::Use::Use(const Overlay& overlay)
    : imgui_before_(ImGui::GetCurrentContext()), implot_before_(ImPlot::GetCurrentContext()) {
  ImGui::SetCurrentContext(overlay.imgui_);
  ImPlot::SetCurrentContext(overlay.implot_);
}

Overlay::Use::~Use() {
  ImGui::SetCurrentContext(imgui_before_);
  ImPlot::SetCurrentContext(implot_before_);
}

Overlay::Overlay() : imgui_(ImGui::CreateContext()), implot_(ImPlot::CreateContext()) {
  const Use use(*this);
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  for (const std::string_view name : {"font.ttf", "symbol_font.ttf", "code_font.ttf"}) {
    const std::string_view font = embedded(name);
    ImFontConfig config;
    config.MergeMode = name == "symbol_font.ttf";  // it fills in what the font before it lacks
    config.FontDataOwnedByAtlas = false;           // so ImGui only reads it, and the cast is safe
    io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()), 0, &config);
  }
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) throw std::runtime_error("Dear ImGui could not load OpenGL");
  set_scale(1);
}

Overlay::~Overlay() {
  {
    const Use use(*this);
    ImGui_ImplOpenGL3_Shutdown();
  }
  ImPlot::DestroyContext(implot_);
  ImGui::DestroyContext(imgui_);
}

void Overlay::set_scale(float scale) {
  if (scale == scale_) return;
  scale_ = scale;
  ImGuiStyle& style = ImGui::GetStyle() = house_style();
  style.ScaleAllSizes(scale);
  style.FontScaleDpi = scale;
  ImPlotStyle& plot = ImPlot::GetStyle();
  plot.PlotPadding = {0, 5 * scale};
  plot.LabelPadding = {4 * scale, 2 * scale};
  plot.LegendPadding = plot.LegendInnerPadding = {4 * scale, 0};
  plot.FitPadding = {0, 0.2F};
  plot.PlotBorderSize = 0;
  plot.Colors[ImPlotCol_PlotBg] = {0.07F, 0.08F, 0.11F, 1};
  plot.Colors[ImPlotCol_AxisText] = ui::kQuiet;
  plot.Colors[ImPlotCol_AxisGrid] = {1, 1, 1, 0.1F};
  plot.Colors[ImPlotCol_LegendBg] = plot.Colors[ImPlotCol_LegendBorder] = {0, 0, 0, 0};
}

void Overlay::begin() {
  ImGui::SetCurrentContext(imgui_);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void Overlay::draw() {
  ImGui::SetCurrentContext(imgui_);
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  gl::check("drawing the panels");
}

void Overlay::draw_part(glm::ivec2 corner, glm::ivec2 size) {
  ImGui::SetCurrentContext(imgui_);
  ImGui::Render();
  ImDrawData part = *ImGui::GetDrawData();
  part.DisplayPos = {static_cast<float>(corner.x), static_cast<float>(corner.y)};
  part.DisplaySize = {static_cast<float>(size.x), static_cast<float>(size.y)};
  ImGui_ImplOpenGL3_RenderDrawData(&part);
  gl::check("drawing the legend");
}

}  // namespace molvolt
