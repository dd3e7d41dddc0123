#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/gui/still.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/png.hpp"

namespace molvolt::cli {

void run_render(const Options& options) {
  check_output("-o", options.output, ".png");
  const Document document = open_one_frame(options);
  Machine devices(options.backend, options.threads);
  tell_device(devices, options);
  const Image image = draw_still(devices, document, picture_settings(options, devices, document), options.viewer.size,
                                 options.viewer.allow_interop, ProgressBar("summing").callback());
  write_file(options.output, [&](std::ostream& out) { write_png(out, image); });
  if (options.json) {
    print_json({{"picture", options.output.string()}, {"size", {image.width, image.height}}});
  } else {
    fmt::print("wrote {}\n", options.output.string());
  }
}

}  // namespace molvolt::cli
