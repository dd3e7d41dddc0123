#pragma once

#include <string>

#include "app/cli/options.hpp"

namespace molvolt::cli {

void tell(const std::string& news);  // on standard error
void print_json(const Json& object);
void print_csv(const Table& table);

// Prints these columns, or all, aligned for reading and after a blank line.
void print_table(const Table& table, std::vector<int> columns = {}, std::size_t most_rows = SIZE_MAX);

// It has the engine's notes told, and its progress shown as a bar.
Host console_host(const Options& options);

// A console engine is an engine with that host, which has opened the command's files.
struct ConsoleEngine : Engine {
  explicit ConsoleEngine(const Options& options);
};

}  // namespace molvolt::cli
