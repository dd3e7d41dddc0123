// Forces between pairs of atoms. A `slope` is (1/r) dE/dr: the force on atom i is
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

// The same where A and B are 0.
template <class Real>
MOLVOLT_HOST_DEVICE PairEnergy<Real> coulomb_pair(Real coulomb, Real inv_r) {
  return {coulomb * inv_r, -(coulomb * inv_r) * (inv_r * inv_r)};
}

// One of those two, less what Ewald's lattice carries.
template <class Real, class T, int terms>
MOLVOLT_HOST_DEVICE PairEnergy<Real> ewald_pair(const PairEnergy<Real>& plain, Real coulomb, Real r2,
                                                const SmoothSeries<T, terms>& series) {
  const Real t = r2 * Real(series.scale) - Real(1);
  Real energy(series.energy[terms - 1]);
  Real slope(series.slope[terms - 1]);
  MOLVOLT_UNROLL
  for (int n = terms - 2; n >= 0; --n) {
    energy = energy * t + Real(series.energy[n]);
    slope = slope * t + Real(series.slope[n]);
  }
  return {plain.energy - coulomb * energy, plain.slope - coulomb * slope};
}

template <class Real, class T>
MOLVOLT_HOST_DEVICE PairEnergy<Real> ewald_pair(Real coulomb, Real a, Real b, Real r2, const SmoothSeries<T>& series) {
  return ewald_pair(nonbonded_pair(coulomb, a, b, inv_sqrt(r2)), coulomb, r2, series);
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

// born_integral for a far sphere, as the series (1/r) Σ k/(2k+1) (s/r)^(2k+1). It needs no logarithm, and in single
// precision it is the more exact of the two.
template <class Real>
MOLVOLT_HOST_DEVICE BornIntegral<Real> far_born_integral(Real inv_r, Real scaled) {
  constexpr int kTerms = 6;
  const Real x = scaled * inv_r;
  const Real x2 = x * x;
  Real value(kTerms / (2.0 * kTerms + 1));
  Real slope(-(2.0 * kTerms + 2) * kTerms / (2.0 * kTerms + 1));
  MOLVOLT_UNROLL
  for (int k = kTerms - 1; k >= 1; --k) {
    value = value * x2 + Real(k / (2.0 * k + 1));
    slope = slope * x2 + Real(-(2.0 * k + 2) * k / (2.0 * k + 1));
  }
  return {value * (x * x2) * inv_r, slope * (x * x2) * (inv_r * inv_r * inv_r)};
}

template <class Real>
struct BornPair {
  Real energy, slope;
  Real by_radii;  // dE/d(Ri Rj)
};

// Still et al., J. Am. Chem. Soc. 112:6127 (1990): -(1 - exp(-κf)/ε) k qi qj / f, where f² is
// r² + D exp(-r²/4D), and D is `radii`, the product of the two Born radii. The salt is that of Srinivasan et al.,
// Theor. Chem. Acc. 101:426 (1999).
template <class Real, class T>
MOLVOLT_HOST_DEVICE BornPair<Real> born_pair(Real coulomb, Real r2, Real radii, T kappa) {
  const Real exponent = Real(0.25) * r2 * reciprocal(radii);
  const Real decay = exp_of(-exponent);
  const Real f2 = r2 + radii * decay;
  const Real inv_f = inv_sqrt(f2);
  Real energy = Real(1 / kWaterDielectric - 1) * coulomb * inv_f;
  Real by_salt(0);
  if (kappa > 0) {
    const Real in_water = exp_of(Real(-kappa) * f2 * inv_f) * Real(1 / kWaterDielectric) * coulomb;
    energy = (in_water - coulomb) * inv_f;
    by_salt = Real(kappa) * in_water;
  }
  const Real by_f2 = Real(-0.5) * (energy + by_salt) * inv_f * inv_f;
  return {energy, by_f2 * (Real(2) - Real(0.5) * decay), by_f2 * decay * (Real(1) + exponent)};
}
