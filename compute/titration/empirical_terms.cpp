#include "compute/titration/empirical_terms.hpp"

#include "assets/embedded.hpp"
#include "compute/core/errors.hpp"
#include "compute/io/json.hpp"
#include "compute/io/line_reader.hpp"

namespace molvolt {

double PkaWeights::of(const std::string& term) const {
  const auto found = weights.find(term);
  return found == weights.end() ? 0 : found->second;
}

PkaWeights read_pka_weights(const std::filesystem::path& path) {
  constexpr Index kMostBytes = 1 << 16;
  constexpr double kLargestWeight = 100;
  try {
    const Json json =
        path.empty() ? Json::parse(embedded("pka_weights.json")) : Json::parse(unpacked_bytes(path, kMostBytes));
    PkaWeights read{json.at("inner dielectric"), json.at("spacing"), json.at("weights").get<PkaTerms>()};
    bool is_sound =
        read.inner_dielectric >= 1 && read.inner_dielectric <= 100 && read.spacing >= 0.2 && read.spacing <= 1.2;
    for (const auto& [term, weight] : read.weights) is_sound = is_sound && std::abs(weight) <= kLargestWeight;
    if (!is_sound) throw InputError(path.string(), "a weight, the spacing or the dielectric is out of range");
    return read;
  } catch (const Json::exception&) {
    throw InputError(path.string(), "it is not a file of weights, as tools/fit_pka.py writes");
  }
}

std::vector<PkaTerms> empirical_terms(const Structure&, std::span<const Vec3d>, const Mask&,
                                      std::span<const IonisableGroup> groups) {
  return std::vector<PkaTerms>(groups.size());
}

}  // namespace molvolt
