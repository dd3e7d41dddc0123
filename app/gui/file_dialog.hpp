#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace molvolt {

// A FileDialog lets the user choose files to open, or a name to save under. It lists folders and the files that molvolt
// reads.
class FileDialog {
 public:
  // Lists the files with this extension, or else those of every format.
  FileDialog(const char* title, const char* hint, const char* extension = nullptr)
      : title_(title), hint_(hint), extension_(extension) {}

  void open();
  // Asks for one name, and asks again before it would replace a file.
  void save(const char* hint, const std::string& suggested);
  // Returns the files when the user has chosen some.
  std::vector<std::filesystem::path> draw();

 private:
  struct Entry {
    std::string name;
    bool is_folder;
    bool selected = false;
  };

  void enter(const std::filesystem::path& folder);
  bool draw_entries();  // true on a double click of a file
  std::vector<std::filesystem::path> chosen_files();

  const char *title_, *hint_, *extension_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string typed_, problem_;
  std::filesystem::path to_replace_;  // the existing file that the user has been warned of
  bool opening_ = false, saving_ = false;
};

}  // namespace molvolt
