// Six GraphSAGE layers of 512 features, and a read-out that gives each atom a first charge, an electronegativity and a
// hardness. Equalising the electronegativities then fixes the total. tools/make_openff.py describes the weights' file.
#include "compute/chemistry/ashgc.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "compute/chemistry/rdkit.hpp"
#include "compute/chemistry/resonance.hpp"
#include "compute/chemistry/rings.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

using Features = std::vector<float>;

// A WeightReader goes through the matrices in their order, and uses each where it lies.
class WeightReader {
 public:
  // Adds the next matrix times each input to the output of the same index. Most inputs are zero, and are skipped.
  void add_products(const std::vector<Features>& inputs, std::vector<Features>& outputs) {
    const int rows = take<int>(), columns = take<int>(), planes = take<int>();
    for (Features& output : outputs) output.resize(columns);
    Features weights(columns);
    for (int n = 0; n < planes * rows; ++n) {
      const auto scale = take<float>();
      const auto* steps = reinterpret_cast<const std::int8_t*>(rest_.data());
      rest_.remove_prefix(columns);
      bool is_unpacked = false;
      for (std::size_t item = 0; item < inputs.size(); ++item) {
        const float factor = scale * inputs[item][n % rows];
        if (factor == 0) continue;
        if (!std::exchange(is_unpacked, true)) std::copy_n(steps, columns, weights.data());
        float* const sums = outputs[item].data();
        for (int column = 0; column < columns; ++column) sums[column] += factor * weights[column];
      }
    }
  }

  // The bias, and then the weights.
  std::vector<Features> layer(const std::vector<Features>& inputs) {
    std::vector<Features> outputs(inputs.size());
    add_products(std::vector(inputs.size(), Features{1}), outputs);
    add_products(inputs, outputs);
    return outputs;
  }

 private:
  template <class Number>
  Number take() {
    Number number{};
    rest_.copy(reinterpret_cast<char*>(&number), sizeof number);
    rest_.remove_prefix(sizeof number);
    return number;
  }

  std::string_view rest_ = patterns().table("ashgc.bin");
};

// The network was trained with sulfoxides drawn as S+ O-.
void part_charges_of_sulfoxides(Compound& compound) {
  const auto around = compound.neighbours();
  for (int atom = 0; atom < compound.size(); ++atom) {
    const auto is_oxygen = [&](const Compound::Neighbour& next) {
      return compound.atoms[next.atom].element == kOxygen;
    };
    if (compound.atoms[atom].element != kSulfur || compound.atoms[atom].charge != 0 || around[atom].size() != 3 ||
        std::ranges::count_if(around[atom], is_oxygen) != 1)
      continue;
    const auto [oxygen, bond] = *std::ranges::find_if(around[atom], is_oxygen);
    if (compound.bonds[bond].order != 2) continue;
    compound.bonds[bond].order = compound.atoms[atom].charge = 1;
    compound.atoms[oxygen].charge = -1;
  }
}

std::vector<Features> input_features(const Compound& compound) {
  constexpr std::array<std::uint8_t, 10> kKnown{6, 8, 1, 7, 16, 9, 35, 17, 53, 15};
  constexpr std::size_t kFirstDegree = 10, kMeanCharge = 17, kRingOfThree = 18, kCount = 22;
  const auto around = compound.neighbours();
  const std::vector<double> charges = mean_formal_charges(compound);
  std::vector<Features> all(compound.atoms.size(), Features(kCount));
  for (std::size_t atom = 0; atom < all.size(); ++atom) {
    all[atom][std::ranges::find(kKnown, compound.atoms[atom].element) - kKnown.begin()] = 1;
    all[atom][kFirstDegree + std::min<std::size_t>(around[atom].size(), 6)] = 1;
    all[atom][kMeanCharge] = static_cast<float>(charges[atom]);
  }
  for (const std::vector<int>& ring : small_rings(compound, 6))
    for (const int atom : ring) all[atom][kRingOfThree + ring.size() - 3] = 1;
  return all;
}

// Atoms whose surroundings are alike so far have the same features, so each class of them is computed once.
struct AtomClasses {
  std::vector<int> of_atoms;
  std::vector<Features> features;
};

AtomClasses convolved(const AtomClasses& before, const Compound& compound, WeightReader& weights) {
  const auto around = compound.neighbours();
  AtomClasses after;
  std::map<std::vector<int>, int> known;
  std::vector<Features> own, means;
  for (int atom = 0; atom < compound.size(); ++atom) {
    std::vector<int> key;
    for (const auto& [other, bond] : around[atom]) key.push_back(before.of_atoms[other]);
    std::ranges::sort(key);
    key.push_back(before.of_atoms[atom]);
    const auto [place, is_new] = known.try_emplace(key, static_cast<int>(own.size()));
    after.of_atoms.push_back(place->second);
    if (!is_new) continue;
    own.push_back(before.features[key.back()]);
    key.pop_back();
    Features& mean = means.emplace_back(own.back().size());
    for (const int other : key)
      for (std::size_t n = 0; n < mean.size(); ++n)
        mean[n] += before.features[other][n] / static_cast<float>(key.size());
  }
  after.features = weights.layer(own);
  weights.add_products(means, after.features);
  for (Features& features : after.features)
    for (float& value : features) value = std::max(value, 0.0F);
  return after;
}

}  // namespace

std::vector<double> ashgc_charges(Compound compound) {
  part_charges_of_sulfoxides(compound);
  AtomClasses classes;
  for (const Features& features : input_features(compound)) {
    classes.of_atoms.push_back(
        static_cast<int>(std::ranges::find(classes.features, features) - classes.features.begin()));
    if (classes.of_atoms.back() == std::ssize(classes.features)) classes.features.push_back(features);
  }
  WeightReader weights;
  for (int layer = 0; layer < 6; ++layer) classes = convolved(classes, compound, weights);
  std::vector<Features> hidden = weights.layer(classes.features);
  for (Features& features : hidden)
    for (float& value : features) value = static_cast<float>(1 / (1 + std::exp(-double{value})));
  const std::vector<Features> outputs = weights.layer(hidden);

  std::vector<double> charges;
  double excess = -compound.charge(), softness = 0;
  for (const int of_atom : classes.of_atoms) {
    const double first = outputs[of_atom][0], electronegativity = outputs[of_atom][1], hardness = outputs[of_atom][2];
    excess += charges.emplace_back(first - electronegativity / hardness);
    softness += 1 / hardness;
  }
  for (std::size_t atom = 0; atom < charges.size(); ++atom)
    charges[atom] -= excess / outputs[classes.of_atoms[atom]][2] / softness;
  return charges;
}

}  // namespace molvolt
