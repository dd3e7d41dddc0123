#include <imgui.h>
#include <imgui_stdlib.h>

#include <map>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "compute/core/text.hpp"
#include "compute/topology/selection.hpp"

namespace molvolt::ui {
namespace {

// A Draft is the text that is being typed in a field, or was refused there.
struct Draft {
  std::string text, of_value, problem;
  std::optional<std::size_t> place;
};

Draft& draft_of(ImGuiID field, const std::string& value) {
  static std::map<ImGuiID, Draft> drafts;
  Draft& draft = drafts[field];
  if (draft.of_value != value) draft = {value, value};
  return draft;
}

void show_problem(const Draft& draft) {
  if (draft.place) {
    text(draft.text.substr(0, *draft.place), kQuiet);
    ImGui::SameLine(0, 0);
    const std::size_t end = std::min(draft.text.find(' ', *draft.place), draft.text.size());
    text(end > *draft.place ? draft.text.substr(*draft.place, end - *draft.place) : " …", kWarning);
    ImGui::GetWindowDrawList()->AddLine({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y}, ImGui::GetItemRectMax(),
                                        ImGui::GetColorU32(kWarning), em(0.1F));
  }
  text(draft.problem, kWarning);
}

}  // namespace

void checked_field(const char* label, std::string& value, const char* hint, const std::string& help,
                   const std::function<void(const std::string&)>& check, float indent) {
  const std::string id = row(label, indent);
  Draft& draft = draft_of(ImGui::GetID(id.c_str()), value);
  if (ImGui::InputTextWithHint(id.c_str(), hint, &draft.text)) draft.problem.clear();
  name_control(label);
  const bool entered = ImGui::IsItemDeactivated() && draft.text != value;
  tooltip(help);
  try {
    if (entered) {
      check(draft.text);
      value = draft.of_value = draft.text;
    }
  } catch (const SelectionError& error) {
    draft.problem = error.problem();
    draft.place = error.place();
  } catch (const UsageError& error) {
    draft.problem = error.what();
    draft.place.reset();
  }
  if (!draft.problem.empty()) show_problem(draft);
}

void selection_field(const char* label, std::string& value, const Structure& structure, const char* hint,
                     const std::string& help, bool may_be_none) {
  checked_field(label, value, hint,
                help +
                    " As in: chain A and resid 10-40, resname LYS ARG, name CA, not water, within 5 of ligand (in the "
                    "first frame). Enter applies it.",
                [&](const std::string& words) {
                  if (!may_be_none || in_capitals(words) != "NONE") select_some(structure, words);
                });
}

void selection_panel(Settings& settings, const Structure& structure) {
  Selections& selections = settings.selections;
  const bool in_use = !(selections.drawn + selections.charged + selections.boxed).empty();
  if (structure.atoms.empty() ||
      !section(in_use ? "Selections (in use)###selections" : "Selections###selections", false))
    return;
  selection_field("Draw", selections.drawn, structure, "all",
                  "The atoms that are drawn, and that the surface encloses.");
  if (settings.field.shows_file_map) return;
  selection_field("Charges of", selections.charged, structure, "all", "The atoms whose charges make the field.");
  selection_field("Grid around", selections.boxed, structure, "all", "The atoms that the grid is laid around.");
}

}  // namespace molvolt::ui
