#pragma once

#include <string>

#include "engine/output/shared_picture.hpp"

namespace molvolt {

// One HTML file that needs no other. It is assets/viewer.html with the picture's shapes packed into it, so no text of
// the user's is ever read as markup.
std::string web_page(const SharedPicture& picture);

}  // namespace molvolt
