// All that molvolt's commands can do, for a C++17 program. docs/library.md is its manual.
//
//   molvolt::api::Engine engine;
//   const auto protein = engine.open({"1aki.cif.gz"}, {{"ph", 7}});
//   const double energy = engine.run("solvation", protein, {{"salt", 0.1}})["solvation"].number();
//
// Commands, arguments and results go by the names that the command line has, so all three can grow while this header
// stays. Lengths are in Å and charges in e. The classes are handles: copies are cheap, and share what never changes.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "molvolt/value.hpp"

#pragma GCC visibility push(default)
namespace molvolt::api {

using Paths = std::vector<std::filesystem::path>;
using PeriodicBox = std::array<double, 6>;  // its lengths, and then its angles in degrees; zeros stand for none

// Atoms are a molecule that a program describes itself. With no charges it is prepared, as a PDB file is.
class Atoms {
 public:
  struct Frame {
    std::vector<double> positions;  // x, y and z of each atom
    PeriodicBox box{};
  };

  // The positions are (atoms, 3), or (frames, atoms, 3). The title is for messages and captions.
  explicit Atoms(const Array& positions, const std::string& title = "the atoms");

  // A column has one value for each atom. Those of numbers are charge, radius, element (the atomic number), mass,
  // formal_charge, occupancy, b_factor and hetero (0 or 1). Those of text are name, element (the symbol), residue_name,
  // residue_number, chain, segment and location (the letter of an alternate one).
  void set_numbers(const std::string& column, const Array& values);
  void set_texts(const std::string& column, const std::vector<std::string>& values);
  void set_bonds(const Array& pairs);    // all of them, counting atoms from 0; otherwise distances show them
  void set_box(const PeriodicBox& box);  // of a simulation, not of a crystal
  // For a trajectory that is read as it is needed. The positions above are its frame 0. One thread at a time calls
  // `read`, and that may be any.
  void set_frames(std::int64_t count, std::function<Frame(std::int64_t frame)> read);

 private:
  friend struct Access;
  std::shared_ptr<struct AtomsState> state_;
};

class GridMap;

// An Entry is a molecule that has been opened. It may be used with any engine, and may outlive them.
class Entry {
 public:
  std::string title() const;
  std::int64_t frames() const;
  Array positions(std::int64_t frame = 0) const;  // (atoms, 3); here frames count from 0
  PeriodicBox box(std::int64_t frame = 0) const;
  Array charges() const;
  Array radii() const;  // that the pb model takes by default; 0 for a box's water, and for atoms that are only drawn

  // Given to the function that opened it, with the same files or atoms, these give this entry again, and spare any
  // titration.
  Value arguments() const;

  void save(const std::filesystem::path& path) const;  // the first frame, as .pqr, .pdb or .cif

  // The positions are (atoms, 3), or (frames, atoms, 3). All else stays, and so does the box unless one is given.
  Entry moved_to(const Array& positions, const std::optional<PeriodicBox>& box = std::nullopt) const;
  Entry with_map(const GridMap& map) const;  // commands then take the field from the map, as from a file's
  // Commands then compare it with the other, as with the flag --with.
  Entry compared_with(const Entry& other) const;
  Entry compared_with(const GridMap& other) const;

 private:
  friend struct Access;
  std::shared_ptr<const struct EntryState> state_;
};

// A GridMap is the potential on a grid. One that a GPU has made stays there until the host asks for its values.
class GridMap {
 public:
  // The values are (nx, ny, nz), in units such as "kT/e" at this temperature in K. A cube file lists the entry's atoms.
  GridMap(const Array& values, const std::array<double, 3>& origin, const std::array<double, 3>& spacing,
          const std::string& units, double temperature, const std::string& description = "",
          const std::optional<Entry>& of = std::nullopt);

  Array values() const;         // float32, on the host
  Array device_values() const;  // the same, wherever they were made
  std::array<double, 3> origin() const;
  std::array<double, 3> spacing() const;
  std::string units() const;
  double temperature() const;
  std::string description() const;  // of the model, as a file's header has it

  // As .dx, .cube or .mrc. A failure leaves any older file whole. Returns what the user should know, if anything.
  std::string save(const std::filesystem::path& path) const;

  Entry alone() const;  // an entry with no atoms, for commands that need none

 private:
  friend struct Access;
  GridMap() = default;
  std::shared_ptr<struct GridMapState> state_;
};

// A Result is what a command gives. Asking for a part that it does not have throws UsageError.
class Result {
 public:
  Value value() const;  // what the command prints with --json
  Value operator[](const std::string& key) const { return value()[key]; }
  std::vector<std::string> notes() const;  // show these to your user

  // Beside that it may have tables, arrays and maps. docs/library.md lists each command's.
  std::vector<std::string> table_names() const;
  Value table(const std::string& name) const;   // a list of records
  Value units(const std::string& table) const;  // a record of each column's unit, in their order
  std::vector<std::string> array_names() const;
  Array array(const std::string& name) const;
  std::vector<std::string> map_names() const;
  GridMap map(const std::string& name = "map") const;

 private:
  friend struct Access;
  std::shared_ptr<const struct ResultState> state_;
};

// An Engine keeps its devices open from one call to the next. One thread at a time may use it.
class Engine {
 public:
  Engine();

  // It hears each note as soon as that is known, and perhaps on another thread.
  void on_note(std::function<void(const std::string& note)> listener);
  // It hears how much of an activity such as "summing" is done, from 0 to 1, and returns whether to go on.
  void on_progress(std::function<bool(const std::string& activity, double done)> listener);

  // These take the flags that say how to read and prepare a molecule. They also take backend and threads, which then
  // hold for the entry's commands too. With no files a sample is opened.
  Entry open(const Paths& files, const Arguments& arguments = {});
  Entry open_atoms(const Atoms& atoms, const Arguments& arguments = {});
  Entry open_text(const std::string& name, const std::string& text, const Arguments& arguments = {});  // as "a.sdf"
  // With these arguments beside the entry's own. Mutations, ligands and protonations add up, and null takes one away.
  Entry reopen(const Entry& entry, const Arguments& arguments);

  // Any command, with any of its flags. The files that the flags name are written. With no output, map gives its map in
  // memory.
  Result run(const std::string& command, const Entry& entry, const Arguments& arguments = {});
  // The same for files, as the command line does it. It is the only way for info, batch, apbs and doctor.
  Result run_on_files(const std::string& command, const Paths& files, const Arguments& arguments = {});
  Result probe(const Entry& entry, const Array& points, const Arguments& arguments = {});  // points are (count, 3)

 private:
  std::shared_ptr<struct EngineHandle> state_;
};

std::string version();

// A record for each command, and for "open": its summary, and its options with their kinds, defaults and help.
Value describe_commands();

}  // namespace molvolt::api
#pragma GCC visibility pop
