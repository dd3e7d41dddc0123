#pragma once

#include <filesystem>
#include <optional>

#include "app/gui/legend.hpp"
#include "app/panels/control_places.hpp"

namespace molvolt {

// A PlacesFile tells scripts where the controls and the picture are, in the JSON file that MOLVOLT_PLACES names. If
// that variable is unset or empty it does nothing. Make it while the window's ImGui context is current.
class PlacesFile {
 public:
  PlacesFile();

  // Call it once after each drawing of the window. It replaces the file if anything has moved, and throws if it cannot.
  void update(const Area& picture);

 private:
  std::filesystem::path path_;
  std::optional<ui::ControlPlaces> places_;
  ui::ControlPlaces::Rectangles written_;
};

}  // namespace molvolt
