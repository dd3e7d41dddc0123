#include "engine/output/probe_output.hpp"

#include <fmt/format.h>

#include <sstream>

#include "compute/io/json.hpp"

namespace molvolt {

std::string readings_as_csv(const ProbeLayout& layout, const ProbeFrame& frame) {
  const double scale = layout.units.units_per_kcal();
  const auto points = static_cast<std::size_t>(layout.points);
  std::string text;
  if (frame.number == 0)
    text = fmt::format(
        "frame,point,x (Å),y (Å),z (Å),potential ({0}),field x ({0}/Å),field y ({0}/Å),field z ({0}/Å),field "
        "(MV/cm),along bond (MV/cm),probe\n",
        info(layout.units.unit).name);
  for (std::size_t n = 0; n < frame.rows.size(); ++n) {
    const auto& [at, reading, along] = frame.rows[n];
    const Vec3d field = reading.field * scale;
    text += fmt::format("{},{},{:.10g},{:.10g},{:.10g},{:.7g},{:.7g},{:.7g},{:.7g},{:.7g},{},{}\n",
                        layout.first_frame + frame.number + 1, n + 1, at.x, at.y, at.z, reading.potential * scale,
                        field.x, field.y, field.z, length(reading.field) * kMegavoltsPerCmPerKcal,
                        std::isnan(along) ? "" : fmt::format("{:.7g}", along * kMegavoltsPerCmPerKcal),
                        n < points ? "" : csv_text(layout.names[n - points]));
  }
  return text;
}

std::string readings_as_json(const ProbeLayout& layout, const ProbeFrame& frame) {
  const double scale = layout.units.units_per_kcal();
  Json lists{{"potential", Json::array()}, {"field", Json::array()}};
  for (const ProbeRow& row : frame.rows) {
    lists["potential"].push_back(row.reading.potential * scale);
    lists["field"].push_back(to_json(row.reading.field * scale));
    lists["field_mv_per_cm"].push_back(length(row.reading.field) * kMegavoltsPerCmPerKcal);
    if (!layout.names.empty()) lists["along_bond_mv_per_cm"].push_back(row.along_bond * kMegavoltsPerCmPerKcal);
  }
  const std::string before =
      frame.number > 0 ? ","
                       : fmt::format(R"({{"model":{},"units":{},"probes":{},"frames":[)", to_text(layout.model),
                                     to_text(info(layout.units.unit).name), to_text(layout.names));
  return before + to_text(lists) + (frame.number + 1 == layout.frames ? "]}\n" : "");
}

std::string shares_as_csv(const ProbeFrame& frame) {
  if (frame.shares.columns.empty()) return "";
  std::ostringstream text;
  (frame.number == 0 ? write_csv : write_csv_rows)(text, frame.shares);
  return text.str();
}

}  // namespace molvolt
