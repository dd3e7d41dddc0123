#include "engine/output/web_page.hpp"

#include <fmt/format.h>

#include <utility>

#include "assets/embedded.hpp"
#include "compute/io/json.hpp"
#include "compute/io/packed_text.hpp"
#include "compute/ops/map_view.hpp"
#include "engine/output/annotations.hpp"
#include "engine/output/captions.hpp"
#include "engine/output/painted_meshes.hpp"
#include "engine/output/slice_placement.hpp"

namespace molvolt {
namespace {

constexpr double kStepsPerAngstrom = 100, kStepsPerRange = 2000;
constexpr Index kNoValue = 2'000'000'000;

// A NumberTable collects rows of whole numbers. Each column is stored as its differences, which pack far better.
class NumberTable {
 public:
  NumberTable& operator<<(Index value) {
    if (next_ == columns_.size()) {
      columns_.push_back(Json::array());
      last_.push_back(0);
    }
    columns_[next_].push_back(value - std::exchange(last_[next_], value));
    ++next_;
    return *this;
  }
  NumberTable& operator<<(const glm::vec3& place) {
    return *this << steps(place.x) << steps(place.y) << steps(place.z);
  }
  void end_row() { next_ = 0; }
  Json take() { return std::move(columns_); }

  static Index steps(double length) { return std::llround(length * kStepsPerAngstrom); }

 private:
  Json columns_ = Json::array();
  std::vector<Index> last_;
  std::size_t next_ = 0;
};

// A PageSide collects the shapes of one side of the picture, in the form that assets/viewer.html reads.
class PageSide {
 public:
  explicit PageSide(const ExportSource& source)
      : source_(source), data_(source.data), look_(source.settings.picture.look), depiction_(depict(data_, look_)) {}

  Json json(const Camera& camera) {
    for (const PaintedMesh& mesh : painted_meshes(source_, data_.placement)) add_mesh(mesh);
    if (look_.slice && data_.sliced == Sliced::potential) add_slice(camera);
    add_membrane();
    for (const Depiction::Atoms& set : depiction_.atoms) add_atoms(set);
    for (const Stick& dash : hydrogen_bond_dashes(depiction_, data_)) add_stick(dash);
    for (const Stick& dash : gap_dashes(depiction_, data_)) add_stick(dash);
    add_lines();

    const Structure& structure = *data_.structure;
    Json names = Json::array();
    for (int i = 0; i < std::ssize(structure.atoms); ++i)
      names.push_back(holds(data_.drawn, i) ? name_atom(structure, i) : "");
    const PotentialSettings& units = source_.settings.field.potential;
    return {{"meshes", std::move(meshes_)},
            {"sticks", sticks_.take()},
            {"names", std::move(names)},
            {"labels", labels()},
            {"surface_words", describe_surface_reading(data_, source_.settings)},
            {"value_step", range() / kStepsPerRange},
            {"unit", data_.surface_scale ? data_.surface_scale->title : info(units.unit).name}};
  }

 private:
  double range() const {
    return data_.surface_scale ? data_.surface_scale->range
                               : look_.colour_range * source_.settings.field.potential.units_per_kcal();
  }

  glm::vec3 placed(const glm::vec3& point) const {
    const Vec3d moved = data_.placement({point.x, point.y, point.z});
    return {moved.x, moved.y, moved.z};
  }
  glm::vec3 placed(int atom) const { return placed(place_of((*data_.atoms)[atom])); }

  void add_mesh(const PaintedMesh& mesh) {
    NumberTable vertices, corners;
    for (std::size_t v = 0; v < mesh.vertices.size(); ++v) {
      const auto& [position, normal, colour, potential] = mesh.vertices[v];
      const double value = std::clamp(potential / range() * kStepsPerRange, -1e9, 1e9);
      vertices << glm::vec3(position.x, position.y, position.z) << colour[0] << colour[1] << colour[2]
               << (mesh.is_known[v] ? std::llround(value) : kNoValue) << (mesh.atoms.empty() ? -1 : mesh.atoms[v]);
      vertices.end_row();
    }
    for (const Triangle& triangle : mesh.triangles) {
      corners << triangle.vertex[0] << triangle.vertex[1] << triangle.vertex[2];
      corners.end_row();
    }
    meshes_.push_back({{"name", mesh.name},
                       {"opacity", mesh.vertices[0].colour[3] / 255.0},
                       {"vertices", vertices.take()},
                       {"triangles", corners.take()}});
  }

  void add_vertex(PaintedMesh& mesh, const glm::vec3& point, const glm::vec4& colour, double potential) const {
    const glm::vec3 at = placed(point);
    const glm::u8vec4 bytes(colour * 255.0F + 0.5F);
    mesh.is_known.push_back(!std::isnan(potential));
    mesh.vertices.push_back({{at.x, at.y, at.z},
                             {},
                             {bytes.r, bytes.g, bytes.b, bytes.a},
                             mesh.is_known.back() ? static_cast<float>(potential) : 0});
  }

  // A square lattice in the slice's plane, with those of its cells that lie in the grid.
  void add_slice(const Camera& camera) {
    constexpr std::uint32_t kSide = 160;
    const SlicePlacement slice = place_slice(data_.grid, look_, camera.viewpoint(1, 1).of(data_.placement));
    const std::vector<float> values = read_part<float>(data_, source_.read, kValuesPart);
    const MapView map{values.data(), data_.grid};
    PaintedMesh mesh{.name = "slice"};
    for (std::uint32_t n = 0; n < kSide * kSide; ++n) {
      const glm::vec2 share = glm::vec2(n % kSide, n / kSide) * (2.0F / (kSide - 1)) - 1.0F;
      const glm::vec3 point = slice.centre + slice.right() * share.x + slice.up() * share.y;
      const double potential = map.at(Vec3d{point.x, point.y, point.z}).value;
      const glm::vec3 colour =
          potential_colour(static_cast<float>(potential) / look_.colour_range, potential_colours(look_));
      add_vertex(mesh, point, {colour, look_.slice_opacity},
                 potential * source_.settings.field.potential.units_per_kcal());
      if (n % kSide == 0 || n < kSide) continue;
      const std::array cell{n, n - 1, n - kSide - 1, n - kSide};
      if (std::ranges::all_of(cell, [&](std::uint32_t v) { return mesh.is_known[v]; }))
        mesh.triangles.insert(mesh.triangles.end(), {{{cell[0], cell[1], cell[2]}}, {{cell[0], cell[2], cell[3]}}});
    }
    if (!mesh.triangles.empty()) add_mesh(mesh);
  }

  void add_membrane() {
    const MembraneDisc disc = membrane_disc(data_, look_);
    PaintedMesh mesh{.name = "membrane", .triangles = disc.mesh.triangles};
    for (const SurfaceVertex& vertex : disc.mesh.vertices)
      add_vertex(mesh, {vertex.position.x, vertex.position.y, vertex.position.z}, {kMembraneColour, kMembraneOpacity},
                 NAN);
    if (!mesh.triangles.empty()) add_mesh(mesh);
    for (const Stick& rim : disc.rims) add_stick(rim);
  }

  // A sphere is a stick of no length.
  void add_stick(const Stick& stick, float opacity = 1, AtomPair atoms = {-1, -1}) {
    sticks_ << placed(stick.from) << placed(stick.to) << code_of(stick.from_colour) << code_of(stick.to_colour)
            << NumberTable::steps(stick.radius) << (stick.is_uncut ? 1 : 0) << std::llround(100 * opacity) << atoms[0]
            << atoms[1];
    sticks_.end_row();
  }

  void add_atoms(const Depiction::Atoms& set) {
    const auto add_between = [&](int i, int j, float radius) {
      add_stick({place_of((*data_.atoms)[i]), place_of((*data_.atoms)[j]), set.styles[i], set.styles[j], radius,
                 depiction_.is_uncut[i] && depiction_.is_uncut[j]},
                set.opacity, {i, j});
    };
    for (const int atom : set.drawn) add_between(atom, atom, set.styles[atom].w);
    for (const auto& [i, j] : set.single_bonds) add_between(i, j, set.stick_radius);
    for (const Stick& stick : multiple_bond_sticks(depiction_, set, data_)) add_stick(stick, set.opacity);
  }

  void add_lines() {
    constexpr std::size_t kStride = 2;
    const std::vector<LinePoint> points = read_part<LinePoint>(data_, source_.read, kLinesPart);
    const auto at = [&](std::size_t n) {
      return glm::vec3(points[n].position.x, points[n].position.y, points[n].position.z);
    };
    const auto colour = [&](std::size_t n) {
      return potential_colour(points[n].potential / look_.colour_range, potential_colours(look_));
    };
    for (std::size_t first = 0; first < points.size(); first += kLinePoints)
      for (std::size_t n = first; n + kStride < first + kLinePoints; n += kStride)
        if (at(n) != at(n + kStride)) add_stick({at(n), at(n + kStride), colour(n), colour(n + kStride), 0.1F});
  }

  // Each has two points. It stands midway between them, and a dashed line joins them.
  Json labels() const {
    Json list = Json::array();
    const auto add = [&](const std::string& text, AtomPair atoms, const std::optional<glm::vec2>& offset) {
      const glm::vec3 from = placed(atoms[0]), to = placed(atoms[1]);
      list.push_back({{"text", text},
                      {"from", {from.x, from.y, from.z}},
                      {"to", {to.x, to.y, to.z}},
                      {"offset", offset ? Json{offset->x, offset->y} : Json()}});
    };
    const Annotations annotations = annotations_of(*data_.structure, source_.settings.picture);
    for (const AtomLabel& label : annotations.labels) add(label.text, {label.atom, label.atom}, label.source.offset);
    for (const AtomPair& pair : annotations.distances) add(describe_length(data_, pair), pair, glm::vec2(0));
    return list;
  }

  const ExportSource& source_;
  const RenderData& data_;
  const Look& look_;
  Depiction depiction_;
  Json meshes_ = Json::array();
  NumberTable sticks_;
};

Json json_of_key(const ColourKey& key) {
  Json colours = Json::array();
  for (const glm::vec3& colour : key.colours) colours.push_back(fmt::format("#{:06x}", code_of(colour)));
  return {{"title", key.title}, {"colours", colours}, {"labels", key.labels}, {"is_stepped", key.is_stepped}};
}

}  // namespace

std::string web_page(const SharedPicture& picture) {
  const PanelRow row = picture.panels();
  const Look& look = picture.sides[0].settings.picture.look;
  const Camera& camera = picture.camera;
  Json scene{{"caption", row.caption},
             {"steps_per_angstrom", kStepsPerAngstrom},
             {"no_value", kNoValue},
             {"is_dark", picture.figure.background == Background::dark},
             {"is_orthographic", look.orthographic},
             {"has_depth_cue", look.depth_cue},
             {"slab", look.slab ? Json(*look.slab) : Json()},
             {"target", {camera.target.x, camera.target.y, camera.target.z}},
             {"turn", {camera.turn.x, camera.turn.y, camera.turn.z, camera.turn.w}},
             {"distance", camera.distance},
             {"half_side", camera.half_side()},
             {"keys", Json::array()},
             {"panels", Json::array()}};
  for (const ColourKey& key : row.keys) scene["keys"].push_back(json_of_key(key));
  for (const Panel& panel : row.panels) {
    Json sides = Json::array();
    for (const int side : panel.sides) sides.push_back(PageSide(picture.sides[side]).json(camera));
    scene["panels"].push_back({{"title", panel.title}, {"caption", panel.caption}, {"sides", std::move(sides)}});
  }
  const std::string text = to_text(scene);
  std::string page(embedded("viewer.html"));
  const auto fill = [&](std::string_view mark, std::string_view contents) {
    page.replace(page.find(mark), mark.size(), contents);
  };
  fill("VIEWER_SCRIPT", embedded("viewer.js"));
  fill("PACKED_SCENE", packed_as_text(std::as_bytes(std::span(text))));
  return page;
}

}  // namespace molvolt
