#pragma once

#include <filesystem>
#include <string>

#include "app/cli/options.hpp"

namespace molvolt::cli {

void tell(const std::string& news);  // on standard error
void print_json(const Json& object);

// Prints the table, or writes it if there is a path.
void deliver(const Table& table, const std::filesystem::path& path);

// Prints these columns, or all, aligned for reading and after a blank line.
void print_table(const Table& table, std::vector<int> columns = {}, std::size_t most_rows = SIZE_MAX);

// For a command whose outputs are all tables. Refuses any that could not be written.
void check_tables(const Options& options);

// It has the engine's notes told, and its progress shown as a bar.
Host console_host(const Options& options);

// Refuses the command if any of its outputs is a file that it reads.
void protect_inputs(const Options& options, const Document& document);

// Says so if a map's file cannot place its grid.
void note_placement(const std::filesystem::path& path, const Grid& grid);

// A console engine is an engine with that host, which has opened the command's files.
struct ConsoleEngine : Engine {
  explicit ConsoleEngine(const Options& options) : Engine(console_host(options)) {
    if (!options.arguments.has("random-atoms")) open(options.files, options.arguments);
    protect_inputs(options, document());
  }
};

}  // namespace molvolt::cli
