#include "app/gui/places_file.hpp"

#include <cstdlib>
#include <utility>

#include "compute/io/json.hpp"
#include "compute/io/output_file.hpp"

namespace molvolt {

PlacesFile::PlacesFile() {
  if (const char* path = std::getenv("MOLVOLT_PLACES")) path_ = path;
  if (!path_.empty()) places_.emplace();
}

void PlacesFile::update(const Area& picture) {
  if (!places_) return;
  places_->add("picture", picture.top_left, picture.bottom_right);
  ui::ControlPlaces::Rectangles rectangles = places_->take();
  if (rectangles == written_) return;
  write_file(path_, [&](std::ostream& out) { out << to_text(Json(rectangles)) << '\n'; });
  written_ = std::move(rectangles);
}

}  // namespace molvolt
