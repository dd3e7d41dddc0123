#include "tests/support.hpp"

#include <unistd.h>

#include <fstream>
#include <sstream>

#include "assets/embedded.hpp"
#include "compute/io/line_reader.hpp"

namespace molvolt {
namespace fs = std::filesystem;

void OnEachDevice::SetUp() {
  devices_ = std::make_unique<Devices>(GetParam() == Backend::cpu ? std::optional(Backend::cpu) : std::nullopt, 2);
  if (device().backend() != GetParam()) GTEST_SKIP() << devices_->why_no_gpu();
}

fs::path scratch_folder() {
  static const struct Folder {
    fs::path path = fs::path(testing::TempDir()) / ("molvolt-tests-" + std::to_string(getpid()));
    ~Folder() {
      std::error_code ignored;
      fs::remove_all(path, ignored);
    }
  } folder;
  fs::create_directories(folder.path);
  return folder.path;
}

fs::path scratch_file(const std::string& name, const std::string& contents) {
  fs::path path = scratch_folder() / name;
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

std::string contents_of(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string unpacked_sample(const std::string& name) {
  std::string text;
  for (LineReader reader(scratch_file("packed.gz", std::string(embedded(name + ".gz")))); reader.next();)
    text.append(reader.line()).push_back('\n');
  return text;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

double plain_potential(std::span<const PointCharge> charges, const Vec3d& point, Model model) {
  double sum = 0;
  for (const PointCharge& atom : charges) {
    const double r = std::hypot(length(point - atom.position().as<double>()), 1e-4);
    const double shape = model == Model::vacuum     ? 1 / r
                         : model == Model::distance ? 1 / (4 * r * r)
                                                    : std::exp(-r / 7.8545584) / (78.5 * r);
    sum += 332.0637133 * atom.charge * shape;
  }
  return sum;
}

const Molecule& villin() {
  static const Molecule molecule = open_document({}).molecule();
  return molecule;
}

}  // namespace molvolt
