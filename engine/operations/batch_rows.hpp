#pragma once

#include "compute/analysis/skin_similarity.hpp"
#include "compute/parallel/worker_group.hpp"
#include "engine/input/batch_list.hpp"
#include "engine/operations/engine.hpp"

// Working out a batch's rows.
namespace molvolt {

// A BatchPlan is what all rows have in common.
struct BatchPlan {
  std::vector<BatchItem> items;
  Arguments arguments;  // without those that say where the work is done
  Request request;      // what all the arguments come to
  const BatchFiles& files;
  Molecule reference;  // that the others are superposed on, for their similarity; or null
  std::string reference_key;

  // It changes with the item, with its files' contents, and with the reference.
  std::string key_of(const BatchItem& item) const;
  std::string mutations_of(const BatchItem& item) const;  // with those that all rows have
  Arguments arguments_for(const BatchItem& item) const;
  InputSpec input_for(const BatchItem& item) const;
  bool has_part() const { return !request.settings.selections.part.empty(); }
  std::vector<Table::Column> figure_columns() const;
  std::filesystem::path map_of(const BatchItem& item) const {
    return files.maps / (item.file_stem + '.' + files.map_format);
  }
  std::filesystem::path picture_of(const BatchItem& item) const { return files.pictures / (item.file_stem + ".png"); }
};

// A BatchRow is one item's result, or its error.
struct BatchRow {
  std::string key;              // of what it was computed from
  std::vector<double> figures;  // as in figure_columns()
  std::vector<std::string> notes;
  std::string error;
  Skin skin;  // with no places
  bool has_picture = false;
};

// As a row travels between workers, and lies in the journal.
Json record_of(const BatchRow& row);
BatchRow row_of(const Json& record);

// Takes tasks until there are none; each is a place in `pending`, which has items' numbers. Other threads read and
// prepare the next structures while the worker's device solves one.
void work_on_rows(const Worker& worker, const BatchPlan& plan, std::span<const Index> pending);

}  // namespace molvolt
