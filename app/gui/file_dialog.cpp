#include "app/gui/file_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <tuple>
#include <utility>

#include "app/panels/widgets.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/formats.hpp"
#include "engine/stored/scene_file.hpp"

namespace molvolt {
namespace fs = std::filesystem;

void FileDialog::open() {
  std::error_code ignored;
  enter(folder_.empty() ? fs::current_path(ignored) : folder_);
  opening_ = true;
}

void FileDialog::save(const char* hint, const std::string& suggested) {
  saving_ = true;
  open();
  hint_ = hint;
  typed_ = suggested;
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error;
  const fs::path target = fs::canonical(folder, error);
  std::vector<Entry> entries;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    const std::string name = entry->path().filename().string();
    const bool listed =
        saving_ || (extension_ == nullptr ? format_of(name) != nullptr || is_scene(name) : name.ends_with(extension_));
    const bool is_folder = entry->is_directory(ignored);
    if (!name.starts_with('.') && (is_folder || listed)) entries.push_back({name, is_folder});
  }
  problem_ = error ? folder.string() + ": " + error.message() : "";
  if (error) return;
  std::ranges::sort(entries, {},
                    [](const Entry& entry) { return std::tuple(!entry.is_folder, in_capitals(entry.name)); });
  if (target.has_relative_path()) entries.insert(entries.begin(), {"..", true});
  folder_ = target;
  entries_ = std::move(entries);
  to_replace_.clear();
  if (!saving_) typed_.clear();
}

bool FileDialog::draw_entries() {
  bool confirmed = false;
  std::optional<fs::path> next_folder;
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(entries_.size())); clipper.Step();) {
    for (int n = clipper.DisplayStart; n < clipper.DisplayEnd; ++n) {
      Entry& entry = entries_[n];
      ImGui::PushID(n);
      // The name is drawn apart: as a label, a "##" in it would hide the rest.
      const bool clicked = ImGui::Selectable(
          "##entry", entry.selected, ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups);
      ui::name_control(entry.name);
      ImGui::SameLine(0, 0);
      ImGui::PushStyleColor(ImGuiCol_Text, entry.is_folder ? ui::kQuiet : ImGui::GetStyleColorVec4(ImGuiCol_Text));
      ui::text(entry.is_folder ? entry.name + "/" : entry.name);
      ImGui::PopStyleColor();
      ImGui::PopID();
      if (!clicked) continue;
      const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
      const bool adding = ImGui::GetIO().KeyCtrl && !twice;
      for (Entry& other : entries_)
        other.selected = &other == &entry ? !(adding && other.selected) : adding && other.selected;
      if (!saving_) typed_.clear();
      if (saving_ && !entry.is_folder) typed_ = entry.name;
      if (twice && entry.is_folder) next_folder = folder_ / entry.name;
      confirmed = twice && !entry.is_folder;
    }
  }
  if (next_folder) enter(*next_folder);
  return confirmed;
}

// What was typed, or else what is selected. A folder is entered instead.
std::vector<fs::path> FileDialog::chosen_files() {
  std::vector<fs::path> paths;
  const char* home = std::getenv("HOME");
  if (const std::string_view typed = trimmed(typed_); !saving_ && is_entry_code(typed)) {
    paths.emplace_back(typed);
  } else if (!typed.empty()) {
    paths.push_back(typed.starts_with("~/") && home != nullptr ? fs::path(home) / typed.substr(2) : folder_ / typed);
  } else {
    for (const Entry& entry : entries_)
      if (entry.selected) paths.push_back(folder_ / entry.name);
  }
  if (std::error_code ignored; paths.size() == 1 && fs::is_directory(paths[0], ignored)) {
    enter(paths[0]);
    typed_.clear();
    return {};
  }
  if (std::error_code ignored;
      saving_ && !paths.empty() && fs::exists(paths[0], ignored) && std::exchange(to_replace_, paths[0]) != paths[0]) {
    problem_ = paths[0].filename().string() + " exists. Save again to replace it.";
    return {};
  }
  return paths;
}

std::vector<fs::path> FileDialog::draw() {
  using ui::em;
  if (std::exchange(opening_, false)) ImGui::OpenPopup(title_);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Appearing, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({em(36), em(27)}, ImGuiCond_Appearing);
  if (!ImGui::BeginPopupModal(title_)) return {};

  ui::begin_group("dialog");
  ui::text(folder_.string(), ui::kAccent);
  ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive));
  ImGui::BeginChild("entries", {0, -2 * ImGui::GetFrameHeightWithSpacing()}, ImGuiChildFlags_FrameStyle);
  ui::begin_group("files");
  bool confirmed = draw_entries();
  ui::end_group();
  ImGui::EndChild();
  ImGui::PopStyleColor();
  ui::text(problem_.empty() ? hint_ : problem_, problem_.empty() ? ui::kQuiet : ui::kWarning);

  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-2 * (em(5) + ImGui::GetStyle().ItemSpacing.x));
  confirmed |= ImGui::InputTextWithHint(
      "##path",
      saving_ || extension_ != nullptr ? "or type a file or folder" : "or type a file, a folder, pdb:1aki or af:P04629",
      &typed_, ImGuiInputTextFlags_EnterReturnsTrue);
  ui::name_control("path");
  ImGui::SameLine();
  confirmed |= saving_ ? ui::button("Save", em(5), "Write the file.")
                       : ui::button("Open", em(5), "Open the chosen files, or go into the chosen folder.");
  ImGui::SameLine();
  const bool cancelled =
      ui::button("Cancel", em(5), "Leave all as it is (Escape).") || ImGui::IsKeyPressed(ImGuiKey_Escape);

  std::vector<fs::path> files = confirmed ? chosen_files() : std::vector<fs::path>{};
  if (cancelled || !files.empty()) ImGui::CloseCurrentPopup();
  ui::end_group();
  ImGui::EndPopup();
  return files;
}

}  // namespace molvolt
