#include "tests/fuzz/parsers.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

TEST(Fuzzing, StartsFromInputThatEachParserTakes) {
  for (const Parser& parser : parsers()) EXPECT_NO_THROW(parser.parse_bytes(parser.seed())) << parser.name;
}

// Each once crashed, hung or had undefined behaviour. One whose name starts with "fine" is good input.
TEST(Fuzzing, EachFindingIsNowRefusedOrRead) {
  for (const auto& file : std::filesystem::directory_iterator("tests/fuzz/findings")) {
    const auto parser = std::ranges::find(parsers(), file.path().extension().string().substr(1), &Parser::name);
    ASSERT_NE(parser, parsers().end()) << file;
    if (file.path().filename().string().starts_with("fine")) {
      EXPECT_NO_THROW(parser->parse_bytes(contents_of(file))) << file;
    } else {
      EXPECT_THROW(parser->parse_bytes(contents_of(file)), std::runtime_error) << file;
    }
  }
}

}  // namespace
}  // namespace molvolt
