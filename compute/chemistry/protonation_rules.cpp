#include "compute/chemistry/protonation_rules.hpp"

#include <algorithm>
#include <string>

#include "compute/chemistry/hydrogen_atoms.hpp"
#include "compute/chemistry/lewis_structure.hpp"
#include "compute/chemistry/rdkit.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

constexpr double kRulesPh = 7;
constexpr double kShiftOnMetal = -8;  // of an acid's pKa; enough for a thiol, a phenol or a porphyrin, not an alcohol

// A TitratableGroup is a pattern whose first atom takes or gives a proton, with the pKa that is typical of it.
struct TitratableGroup {
  std::string smarts;
  double pka;
  bool is_acid;
};

std::vector<TitratableGroup> titratable_groups() {
  const std::string hydroxyl = "[#8,#16,#34;X2;H1;+0:1]", anion = "[#8-,#16-]", phosphorus = "[#15,#33;X4";
  // A cation within three bonds lowers a base's pKa by several units, as in piperazine.
  const std::string alone = ";+0;!$(*~[#7+]);!$(*~*~[#7+]);!$(*~*~*~[#7+])";
  const std::string plain = ";!$(*C=[O,S]);!$(*[S,P,O]);!$(*C#N);!$(*[N+])";
  const std::string amine =
      "[NX3" + alone + ";!$(N[!C]);!$(N[C;!X4]);!$(NC[O,S,N]);!$(NC[CX4](F)F);!$(NCC#N);!$(NC1COC1)";
  return {
      {hydroxyl + "[#16,#34,#17,#35,#53;X4,X3]=O", 0, true},  // sulfonic, sulfinic and perchloric acids
      {hydroxyl + "[$([N+](=O)[O-]),$([NX2]=O),$(C#N)]", 2, true},
      {"[F,Cl,Br,I;X1;H1:1]", 0, true},
      {"[NX2H1:1]=[$([N+]=[N-]),$(C=[O,S])]", 4, true},  // hydrazoic and thiocyanic acids
      {hydroxyl + phosphorus + ";!$(*" + anion + ")]=[O,S]", 1.5, true},
      {hydroxyl + "[CX3;!$(C[O-])]=[O,S]", 4, true},
      {hydroxyl + phosphorus + ";!$(*(" + anion + ")" + anion + ")](" + anion + ")(=[O,S])[O,N,F]", 6.5, true},
      {hydroxyl + phosphorus + ";!$(*(" + anion + ")" + anion + ")](" + anion + ")=[O,S]", 7.6, true},  // phosphonates
      {"[nH;$(n1nnnc1),$(n1nncn1):1]", 4.9, true},                                                      // tetrazole
      {"[NH1:1](S(=O)=O)[$(C=O),$(S(=O)=O),$(C#N)]", 4.5, true},
      {"[NH1:1](c)S(=O)(=O)C(F)(F)F", 4.5, true},
      {"[NH1:1](S(=O)=O)[$(c1ncccn1),$(c1nocc1),$(c1oncc1),$(c1nccs1),$(c1nncs1)]", 6.3, true},  // sulfa drugs
      {"[OH1:1][#6;R;!$(c1ccccc1);!$(*[O-]);!$(*~*[O-])]=,:;@[#6;R;!$(*[O-])]-,:;@[#6;R]=O", 4.5,
       true},  // as ascorbic acid
      {"[OH1:1]c1nocc1", 5, true},
      {"[#7H1:1]1[#6](=[O,S])[#8,#16][#6,#7]~[#6;$(*=O),$(*~[#7](~[#8]))]1", 6.5, true},  // as thiazolidinedione
      {"[OH1:1]c1c([Cl,Br,I,F,$([N+](=O)[O-])])cccc1[Cl,Br,I,$([N+](=O)[O-])]", 6.5, true},
      {"[OH1:1]c1c([N+](=O)[O-])cc([N+](=O)[O-])cc1", 4, true},
      {"[SH1:1]c1ccccc1", 6.5, true},
      {"[#34;H1:1][#6]", 5.5, true},
      {"[SX2;!H0:1]", 9, true},
      {"[OH1:1]c", 10, true},
      {"[OH1:1][#7][#6]=O", 9, true},  // hydroxamic acids
      {"[NX3;!H0;+0:1]S(=O)=O", 10, true},
      {"[CH1:1]#N", 9, true},
      {"[#7H1;r5;+0;!$(*[CX4]);!$(*~*~[nX2]):1]", 14, true},  // a porphyrin's pyrrole

      {"[NX2" + alone + plain + ";!$(*=C[#7]C=[#7+]):1]=[CX3]([NX3" + plain + "])[NX3" + plain + "]", 13,
       false},                                                                                             // guanidines
      {"[NX2" + alone + plain + ";!$(NN):1]=[CX3;!$(C(-N)-N);!$(C[#6]=O)][NX3" + plain + "]", 11, false},  // amidines
      {amine + ";!H0:1]", 10.2, false},
      {amine + ":1]", 9, false},
      {"[nX2" + alone + ":1]1[c;!$(c[F,Cl,O])]cc([NX3" + plain + ";!$(Nc1ccccc1)])c[c;!$(c[F,Cl,O])]1", 9,
       false},                                // 4-aminopyridines
      {"[NX2H1;+0:1]=c[nX3H0]", 8.3, false},  // 1-methyladenine
      {"[nX2" + alone + ":1]1c([NX3" + plain + ";!$(Nc1ccccc1)])[nX3]c[c;!$(c:a:[n;r6]);!$(c:[n;r6])]1", 7.6,
       false},                                                         // 2-aminoimidazoles
      {"[NX2;+0:1]([CX4])=[CH1][$(C=C),$(c:c[OH1,O-])]", 7.5, false},  // the Schiff bases of retinal and pyridoxal
      {"[nX2" + alone + ":1]1c([NH2])nc([NH2])c([#6])[c;!$(c:n:c:c:n)]1", 7.2, false},  // as trimethoprim
  };
}

// These change nothing at pH 7, and are tried after those above.
std::vector<TitratableGroup> weak_groups() {
  return {
      {"[OH1:1]P([O-])([O-])=O", 12.3, true},
      {"[NX3;+0;!$(N[!C]);!$(N[C;!X4]):1](CC[#7+])CC[#7+]", 4.3, false},  // between two cations
      {"[NX3;+0;!$(N[!C]);!$(N[C;!X4]):1]1CC[O,N,S]CC1", 6.0, false},  // morpholine, and piperazine's second nitrogen
      {"[NX3;+0;!$(N[!C]);!$(N[C;!X4]):1]CC[#7+]", 6.9, false},        // as in ethylenediamine
      {"[nX2;+0:1]1c[nX3]c2ccccc12", 5.5, false},                      // benzimidazole
      {"[nX2;+0:1]1[c;!$(c[!#6;!a])][nX3;!$(n[C,S]=O)][c;R1][c;R1]1", 6.8, false},  // imidazole
      {"[nX2;+0:1]1c([NH2])cccc1", 6.8, false},                                     // 2-aminopyridine
      {"[nX2;+0:1]1c([NH2])ccnc1=O", 4.2, false},                                   // cytosine
      {"[nX2;+0:1]1c([NH2])c2ncnc2nc1", 3.7, false},                                // adenine
      {"[nX2;+0:1]1[c;!$(c[!#6;!a])]ccc[c;!$(c[!#6;!a])]1", 5.2, false},            // pyridine
      {"[NX3;+0;!$(N[!#6]);!$(N[C;!X4]);!$(N(c)c):1]c1ccccc1", 4.6, false},         // aniline
  };
}

bool is_beside_opposite_charge(const Compound& compound, int atom) {
  return std::ranges::any_of(compound.bonds, [&](const Compound::Bond& bond) {
    return (bond.first == atom || bond.second == atom) &&
           compound.atoms[bond.first].charge * compound.atoms[bond.second].charge < 0;
  });
}

// Calls change() for the matches of a pattern, until it says that it has changed the compound; and then again.
class RuleRunner {
 public:
  explicit RuleRunner(const Compound& compound) : compound_(compound) {}

  template <class Change>
  void apply(const std::string& smarts, Change change) {
    for (int left = compound_.size(); left > 0; --left) {
      if (!matcher_) matcher_ = patterns().matcher(compound_, Aromaticity::usual);
      if (std::ranges::none_of(matcher_->find(smarts), change)) return;
      matcher_.reset();
    }
  }

 private:
  const Compound& compound_;
  std::unique_ptr<Matcher> matcher_;
};

}  // namespace

bool move_hydrogen(Compound& compound, int from, int to) {
  Compound moved = compound;
  --moved.atoms[from].hydrogens;
  ++moved.atoms[to].hydrogens;
  if (moved.atoms[from].hydrogens < 0 || !rearrange_double_bonds(moved)) return false;
  compound = std::move(moved);
  return true;
}

bool set_charge_by_protons(Compound& compound, int atom, int charge) {
  Compound::Atom& site = compound.atoms[atom];
  const int protons = charge - site.charge;
  const std::uint8_t kind = lighter_analogue(site.element);
  const bool can_take = kind == kNitrogen ? charge <= 1 : charge <= 0;
  if (kind == kCarbon && site.charge >= 0 && compound.size() > 2) return protons == 0;
  if (site.hydrogens + protons < 0 || (protons > 0 && !can_take) ||
      charge_at_valence(site.element, compound.valence(atom) + protons) != charge)
    return false;
  site.hydrogens += protons;
  site.charge = charge;
  return true;
}

std::optional<int> other_charge(const Compound& compound, int atom) {
  const auto& [name, element, charge, hydrogens, handedness, position] = compound.atoms[atom];
  if (is_metal(element)) return charge % 3 + 1;
  const std::uint8_t kind = lighter_analogue(element);
  if (kind != kNitrogen && kind != kOxygen && kind != kSulfur) return std::nullopt;
  // A nitrogen whose lone pair is in a π system is an acid, as a sulfonamide's is, and no base.
  const auto around = compound.neighbours();
  const bool is_saturated = compound.valence(atom) == std::ssize(around[atom]) + hydrogens;
  const bool is_on_sulfur =
      std::ranges::any_of(around[atom], [&](const auto& next) { return compound.atoms[next.atom].element == kSulfur; });
  const bool is_base = kind == kNitrogen && !(is_saturated && (is_on_sulfur || planar_atoms(compound)[atom]));
  const int other = charge != 0 ? 0 : is_base ? 1 : -1;
  Compound changed = compound;
  return set_charge_by_protons(changed, atom, other) ? std::optional(other) : std::nullopt;
}

std::vector<IonisableAtom> ionisable_atoms(const Compound& compound, int count) {
  static const std::vector<TitratableGroup> groups = [] {
    std::vector<TitratableGroup> all{
        {"[OH1:1]C(=O)C[N+]", 2.3, true}};  // an amino acid's is lower than other carboxyls'
    for (const auto more : {titratable_groups, weak_groups}) std::ranges::move(more(), std::back_inserter(all));
    return all;
  }();
  constexpr double kWeakestAcid = 13;
  const auto around = compound.neighbours();
  const auto sharing = [&](int atom) {
    std::vector<int> atoms{atom};
    if (compound.atoms[atom].element != kOxygen || around[atom].size() != 1) return atoms;
    for (const auto& [other, bond] : around[around[atom][0].atom])
      if (other != atom && other < count && compound.atoms[other].element == kOxygen && around[other].size() == 1)
        atoms.push_back(other);
    return atoms;
  };
  std::vector<IonisableAtom> found;
  const auto match = [&](const Compound& neutral, const auto& is_wanted) {
    const std::unique_ptr<Matcher> matcher = patterns().matcher(neutral, Aromaticity::usual);
    for (const TitratableGroup& group : groups) {
      if (group.is_acid && group.pka > kWeakestAcid) continue;
      for (const std::vector<int>& atoms : matcher->find(group.smarts))
        if (atoms[0] < count && is_wanted(atoms[0], group.is_acid) &&
            std::ranges::none_of(found, [&](const IonisableAtom& known) { return known.atoms[0] == atoms[0]; }))
          found.push_back({sharing(atoms[0]), group.is_acid, group.pka});
    }
  };
  match(compound, [&](int atom, bool) { return compound.atoms[atom].charge == 0; });
  for (int atom = 0; atom < count; ++atom) {
    const int charge = compound.atoms[atom].charge;
    Compound neutral = compound;
    if (std::abs(charge) != 1 || is_metal(compound.atoms[atom].element) || !set_charge_by_protons(neutral, atom, 0))
      continue;
    for (const int other : sharing(atom))
      if (other < atom) set_charge_by_protons(neutral, other, 0);
    match(neutral, [&](int matched, bool is_acid) { return matched == atom && is_acid == (charge < 0); });
  }
  return found;
}

void neutralise(Compound& compound, const std::vector<AtomSetting>& settings) {
  for (int atom = 0; atom < compound.size(); ++atom)
    if (compound.atoms[atom].charge != 0 && !settings[atom].is_fixed && compound.atoms[atom].element != kBoron &&
        !is_metal(compound.atoms[atom].element) && !is_beside_opposite_charge(compound, atom))
      set_charge_by_protons(compound, atom, 0);
}

void protonate_at_ph7(Compound& compound, const std::vector<AtomSetting>& settings) {
  using Match = std::vector<int>;
  RuleRunner rules(compound);
  const auto move = [&](const Match& atoms) {
    return !settings[atoms[0]].is_fixed && !settings[atoms[1]].is_fixed && move_hydrogen(compound, atoms[0], atoms[1]);
  };
  // Imidic acids and hydroxypyridines become amides and pyridones.
  rules.apply("[O,S;X2;H1:1][#6;!r5,!a]=,:[#7X2;!$(*[#8]);!$(*S=O):2]", move);
  rules.apply("[OH1:1]c1cc[nX2:2]cc1", move);
  // An azole's hydrogen goes to the nitrogen that gains more from it.
  rules.apply("[nH1;r5:1]:[nX2;r5:2]", [&](const Match& atoms) {
    return settings[atoms[1]].gain > settings[atoms[0]].gain + 0.3 && move(atoms);
  });
  rules.apply("[nH1;r5:1]:a:[nX2;r5:2]", [&](const Match& atoms) {
    return settings[atoms[1]].gain > settings[atoms[0]].gain + 0.3 && move(atoms);
  });

  static const std::vector<TitratableGroup> groups = titratable_groups();
  const bool has_metal = std::ranges::any_of(settings, &AtomSetting::is_on_metal);
  for (const auto& [smarts, pka, is_acid] : groups) {
    if (is_acid && pka > kRulesPh && !has_metal) continue;
    rules.apply(smarts, [&, pka = pka, is_acid = is_acid](const Match& atoms) {
      const AtomSetting& setting = settings[atoms[0]];
      const bool changes = is_acid ? pka + (setting.is_on_metal ? kShiftOnMetal : 0) < kRulesPh : !setting.is_on_metal;
      return changes && !setting.is_fixed && set_charge_by_protons(compound, atoms[0], is_acid ? -1 : 1);
    });
  }
}

}  // namespace molvolt
