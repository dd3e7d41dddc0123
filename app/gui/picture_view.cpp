#include "app/gui/picture_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/gui/marks.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "compute/topology/selection.hpp"
#include "engine/output/captions.hpp"
#include "engine/settings/focus.hpp"
#include "engine/settings/layer_plans.hpp"

namespace molvolt {

void PictureView::follow_molecule() {
  if (std::exchange(molecule_, editor_.document().molecule()) == editor_.document().molecule()) return;
  const std::vector<ResidueKind> kinds = residue_kinds(*molecule_);
  std::vector<int> sizes(kinds.size());
  for (const Atom& atom : molecule_->atoms) sizes[atom.residue] += atom.is_solvent ? 0 : 1;
  state_ = {.marking = state_.marking};
  const bool has_polymer = std::ranges::any_of(kinds, is_polymer);
  for (int r = 0; has_polymer && r < std::ssize(kinds); ++r)
    if (kinds[r] == ResidueKind::ligand && sizes[r] > 0) state_.ligands.push_back(r);
  std::ranges::stable_sort(state_.ligands, {}, [&](int r) { return -sizes[r]; });
  strip_.set_molecule(*molecule_);
  strip_marks_ = {};
  strip_action_ = {};
}

void PictureView::draw_panels(Settings& settings) {
  follow_molecule();
  const std::shared_ptr<const Measures>& measures = viewport_.data().measures;
  const ui::PictureContext context{settings,
                                   editor_.document(),
                                   state_,
                                   requests_,
                                   measures && measures->histogram ? &measures->histogram.value() : nullptr,
                                   editor_.selected().enclosure.absent};
  if (settings.picture.arrangement == Arrangement::explore) {
    ui::pocket_rows(context);
    ui::layered_display_panel(context);
  } else {
    ui::display_panel(context);
  }
  ui::view_panel(context);
  ui::labels_panel(context);
  ui::light_panel(settings.picture.look);
  ui::molecules_panel(context);
}

bool PictureView::has_sequence() {
  follow_molecule();
  return !strip_.is_empty();
}

void PictureView::draw_sequence(const ui::MeasureState& measures) {
  follow_molecule();
  const SurfaceTables* tables = measures.tabled == molecule_ && measures.tables ? &*measures.tables : nullptr;
  const Settings& settings = editor_.settings();
  strip_marks_.chosen = viewport_.highlight.of == molecule_ ? viewport_.highlight.atoms : nullptr;
  strip_action_ = strip_.draw(*molecule_, tables, settings.picture.look, strip_marks_);
  strip_marks_.revealed = -1;
  if (strip_action_.hovered < 0) return;

  strip_reading_ = describe(molecule_->residues[strip_action_.hovered]);
  if (tables == nullptr) return;
  const auto region =
      std::ranges::find(tables->residues, strip_action_.hovered, [](const Region& one) { return one.residues.at(0); });
  const PotentialSettings& units = settings.field.potential;
  strip_reading_ += region == tables->residues.end()
                        ? ", not on the surface"
                        : fmt::format(": {} {}, the mean over its surface",
                                      signed_figure(region->mean * units.units_per_kcal()), info(units.unit).name);
}

void PictureView::focus(const std::string& selection, bool shows_pocket) {
  Settings settings = editor_.settings();
  try {
    leave_focus(settings, editor_.structure());
    if (shows_pocket) take_ligands_out_of_surface(settings, editor_.structure());
    shows_pocket ? show_pocket(settings, editor_.structure(), selection)
                 : focus_on(settings.picture.look, editor_.structure(), selection);
  } catch (const UsageError& error) {
    return editor_.show_problem(error.what());
  }
  editor_.change(settings);
  viewport_.highlight = {};
  viewport_.reset_camera(editor_.settings().picture);
}

void PictureView::focus_on_residue(int residue) {
  focus(selection_of(molecule_->residues[residue]), !is_polymer(residue_kinds(*molecule_)[residue]));
}

void PictureView::serve() {
  const ui::PictureRequests requests = std::exchange(requests_, {});
  if (requests.pocket) focus(*requests.pocket, true);
  if (requests.focus) focus(*requests.focus, false);
  if (requests.orientation) viewport_.orient_camera(editor_.settings().picture, *requests.orientation);
  if (requests.saves_figure) exporter_.ask(ui::Export::figure);
  if (requests.entry_to_remove) editor_.remove(*requests.entry_to_remove);
  if (requests.adds_entry) add_dialog_.open();
  if (auto paths = add_dialog_.draw(); !paths.empty()) editor_.add(std::move(paths));

  Settings settings = editor_.settings();
  Look& look = settings.picture.look;
  std::vector<StoredView>& views = settings.picture.stored_views;
  if (requests.stored_view && *requests.stored_view < views.size()) {
    const StoredView& view = views[*requests.stored_view];
    viewport_.camera = view.camera;
    look.focus = view.focus;
    look.slab = view.slab;
  }
  if (requests.view_to_store) {
    std::erase_if(views, [&](const StoredView& view) { return view.name == requests.view_to_store; });
    views.push_back({*requests.view_to_store, viewport_.camera, look.focus, look.slab});
  }
  editor_.change(settings);

  follow_molecule();
  if (const auto chosen = std::exchange(strip_action_.chosen, std::nullopt)) {
    const Highlight wanted = chosen->empty() ? Highlight{} : ui::highlight_of(molecule_, *chosen);
    const Mask& marked = viewport_.highlight.atoms;
    if (!marked || !wanted.atoms || *marked != *wanted.atoms) viewport_.highlight = wanted;
  }
  if (const int residue = std::exchange(strip_action_.double_clicked, -1); residue >= 0) focus_on_residue(residue);
}

void PictureView::mark(int atom) {
  Settings settings = editor_.settings();
  PictureSettings& picture = settings.picture;
  if (state_.marking == ui::Marking::label) {
    const std::string selection = selection_of(molecule_->residues[molecule_->atoms[atom].residue]);
    if (std::erase_if(picture.labels, [&](const Label& label) { return label.selection == selection; }) == 0 &&
        picture.labels.size() < kMostLabels)
      picture.labels.push_back({selection});
  } else if (const int first = std::exchange(state_.distance_from, state_.distance_from < 0 ? atom : -1);
             first >= 0 && first != atom && picture.distances.size() < kMostLabels) {
    picture.distances.push_back({selection_of(*molecule_, first), selection_of(*molecule_, atom)});
  }
  editor_.change(settings);
}

bool PictureView::follow(const Pointer::Result& mouse) {
  follow_molecule();
  const int atom = mouse.pick && viewport_.shows(editor_) ? mouse.pick->atom : -1;
  const int residue = atom < 0 ? -1 : molecule_->atoms[atom].residue;
  strip_marks_.hovered = residue;
  if (state_.marking != ui::Marking::distance) state_.distance_from = -1;
  if (mouse.double_clicked) residue < 0 ? focus("", false) : focus_on_residue(residue);
  if (!mouse.clicked || atom < 0) return false;
  strip_marks_.revealed = residue;
  if (state_.marking != ui::Marking::name) mark(atom);
  return state_.marking != ui::Marking::name;
}

void PictureView::draw_rings() const {
  const auto ring = [&](int atom, const std::string& words) {
    if (const auto at = viewport_.pixel_of(editor_, atom)) draw_ring(*at, words, viewport_.layout().pictures[0]);
  };
  if (state_.distance_from >= 0) ring(state_.distance_from, "Now click the other atom");
  if (strip_action_.hovered < 0 || editor_.settings().picture.arrangement != Arrangement::explore) return;
  const auto first = std::ranges::find(molecule_->atoms, strip_action_.hovered, &Atom::residue);
  const auto end = std::find_if(first, molecule_->atoms.end(),
                                [&](const Atom& atom) { return atom.residue != strip_action_.hovered; });
  ring(static_cast<int>(first - molecule_->atoms.begin() + (end - first) / 2), strip_reading_);
}

}  // namespace molvolt
