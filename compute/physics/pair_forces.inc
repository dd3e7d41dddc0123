// Forces between all pairs of atoms. A `slope` is (1/r) dE/dr: the force on atom i is
// -slope (xi - xj). `coulomb` is k qi qj.

template <class Real>
struct PairEnergy {
  Real energy, slope;
};

// A/r¹² - B/r⁶ + k qi qj / r
template <class Real>
MOLVOLT_HOST_DEVICE PairEnergy<Real> nonbonded_pair(Real coulomb, Real a, Real b, Real inv_r) {
  const Real inv_r2 = inv_r * inv_r;
  const Real inv_r6 = inv_r2 * inv_r2 * inv_r2;
  const Real repulsion = a * inv_r6 * inv_r6;
  const Real dispersion = b * inv_r6;
  const Real electrostatic = coulomb * inv_r;
  return {repulsion - dispersion + electrostatic,
          (Real(6) * dispersion - Real(12) * repulsion - electrostatic) * inv_r2};
}

template <class Real>
struct BornIntegral {
  Real value, slope;
};

// How much a sphere of radius `scaled`, at distance r, shields an atom of radius `offset` from the
// solvent: Hawkins, Cramer and Truhlar, Chem. Phys. Lett. 246:122 (1995).
template <class Real>
MOLVOLT_HOST_DEVICE BornIntegral<Real> born_integral(Real r, Real inv_r, Real offset, Real scaled) {
  const Real lower = larger(offset, abs_of(r - scaled));
  const Real upper = r + scaled;
  const Real inv_both = reciprocal(lower * upper);
  const Real l = upper * inv_both;
  const Real u = lower * inv_both;
  const Real squares = u * u - l * l;
  const Real logarithm = log_of(lower * u) * inv_r;
  const Real scaled2_over_r = scaled * scaled * inv_r;
  const Real engulfed = choose(offset < scaled - r, reciprocal(offset) - l, Real(0));
  const Real value = Real(0.5) * (l - u) + Real(0.125) * (r - scaled2_over_r) * squares + Real(0.25) * logarithm;
  // The derivatives through the two limits vanish, so only the explicit r counts.
  const Real slope = (Real(0.125) * (r + scaled2_over_r) * squares - Real(0.25) * logarithm) * (inv_r * inv_r);
  const auto reaches = offset < upper;
  return {choose(reaches, value + engulfed, Real(0)), choose(reaches, slope, Real(0))};
}

constexpr double kBornScreening = 1 - 1 / kWaterDielectric;

template <class Real>
struct BornPair {
  Real energy, slope;
  Real by_radii;  // dE/d(Ri Rj)
};

// Still et al., J. Am. Chem. Soc. 112:6127 (1990): -(1 - 1/ε) k qi qj / sqrt(r² + D exp(-r²/4D)),
// where D is `radii`, the product of the two Born radii.
template <class Real>
MOLVOLT_HOST_DEVICE BornPair<Real> born_pair(Real coulomb, Real r2, Real radii) {
  const Real exponent = Real(0.25) * r2 * reciprocal(radii);
  const Real decay = exp_of(-exponent);
  const Real inv_f = inv_sqrt(r2 + radii * decay);
  const Real energy = Real(-kBornScreening) * coulomb * inv_f;
  const Real by_f2 = Real(-0.5) * energy * inv_f * inv_f;
  return {energy, by_f2 * (Real(2) - Real(0.5) * decay), by_f2 * decay * (Real(1) + exponent)};
}
