#include "app/state/molecule.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "assets/embedded.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"
#include "compute/topology/bonds.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

class TemporaryFolder {
 public:
  TemporaryFolder() {
    if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path path() const { return path_; }

 private:
  std::string path_ = fs::temp_directory_path() / "molvolt-XXXXXX";
};

Molecule ready_to_draw(Structure structure) {
  structure.bonds = find_bonds(structure);
  return std::make_shared<const Structure>(std::move(structure));
}

}  // namespace

Molecule open_files(std::span<const fs::path> paths) { return ready_to_draw(read_charged(paths)); }

Molecule open_sample(const Sample& sample) {
  const TemporaryFolder folder;  // the readers take files
  std::vector<fs::path> paths;
  for (const char* name : sample.files)
    if (name != nullptr)
      write_file(paths.emplace_back(folder.path() / name), [&](std::ostream& out) { out << embedded(name); });
  Structure structure = read_charged(paths);
  structure.source = sample.title;
  return ready_to_draw(std::move(structure));
}

std::string title_of(const Structure& structure) { return fs::path(structure.source).filename().string(); }

}  // namespace molvolt
