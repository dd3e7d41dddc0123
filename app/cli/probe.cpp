#include <fstream>
#include <iostream>

#include "app/cli/console.hpp"
#include "compute/io/output_file.hpp"
#include "compute/platform/temporary_folder.hpp"
#include "engine/commands/perform.hpp"

namespace molvolt::cli {

void run_probe(const Options& options) {
  if (!options.output.empty() && options.leads())
    require_extension("-o", options.output, options.json ? ".json" : ".csv");
  const ProbeSites sites = probe_sites_of(options);

  ConsoleEngine engine(options);
  ProbeSink sink{.encode = [&](const ProbeLayout& layout, const ProbeFrame& frame) {
    return TaskOutput{(options.json ? readings_as_json : readings_as_csv)(layout, frame), shares_as_csv(frame)};
  }};
  if (!options.leads()) return void(engine.probe(sites, options.arguments, sink));

  // Even printed readings go through a file, so that memory does not grow with the frames, and a bad frame leaves no
  // half of a result.
  const TemporaryFolder folder;
  const std::filesystem::path path = options.output.empty() ? folder.path() / "readings" : options.output;
  OutputFile readings(path);
  std::optional<OutputFile> shares;
  if (sites.wants_shares) shares.emplace(options.share_table);
  sink.collect = [&](const TaskOutput& frame) {
    readings.write([&](std::ostream& out) { out << frame.body; });
    if (shares) shares->write([&](std::ostream& out) { out << frame.note; });
  };
  engine.probe(sites, options.arguments, sink);
  readings.commit();
  if (shares) shares->commit();
  if (options.output.empty() || options.json) std::cout << std::ifstream(path).rdbuf();
}

}  // namespace molvolt::cli
