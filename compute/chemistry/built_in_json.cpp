#include "compute/chemistry/built_in_json.hpp"

namespace molvolt {

nlohmann::json parse_built_in(std::string_view text) { return nlohmann::json::parse(text); }

}  // namespace molvolt
