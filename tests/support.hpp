#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <ranges>
#include <string>

#include "compute/core/point_charges.hpp"
#include "compute/device/devices.hpp"
#include "compute/field/models.hpp"
#include "engine/input/document.hpp"

namespace molvolt {

// A test that runs once on the CPU and once on CUDA. With no GPU, the second reports itself skipped.
class OnEachDevice : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override;
  Devices& devices() { return *devices_; }
  Device& device() { return devices_->chosen(); }

 private:
  std::unique_ptr<Devices> devices_;
};

#define ON_EACH_DEVICE(Suite)                                                       \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(Backend::cpu, Backend::cuda), \
                           [](const auto& test) { return name_of(test.param); })

#define EXPECT_REFUSAL(statement, words) \
  EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words)))

// A folder that is removed when the tests end.
std::filesystem::path scratch_folder();

// Writes a file there. Its name may begin with subfolders.
std::filesystem::path scratch_file(const std::string& name, const std::string& contents);

std::string contents_of(const std::filesystem::path& path);
std::string unpacked_sample(const std::string& name);
std::string replaced(std::string text, const std::string& from, const std::string& to);  // everywhere

const Molecule& villin();

inline auto pair_models() {
  return models() | std::views::filter([](const ModelInfo& model) { return model.law.has_value(); });
}

inline Model model_with(PairLaw law) { return std::ranges::find(models(), law, &ModelInfo::law)->value; }

// In kcal/(mol e), written out again so that it shares nothing with the kernels.
double plain_potential(std::span<const PointCharge> charges, const Vec3d& point, Model model);

}  // namespace molvolt
