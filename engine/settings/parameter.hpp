#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/limits.hpp"
#include "compute/io/json.hpp"
#include "engine/settings/request.hpp"
#include "engine/settings/workload.hpp"

namespace molvolt {

// A parameter's value travels as JSON, whether it comes from a flag, a scene or a program. This says what form it has,
// and takes it to and from its member of a request.
struct ParameterValue {
  enum class Kind : std::uint8_t { flag, real, whole, unsigned_whole, choice, text, texts, record };

  Kind kind;
  std::function<Json(const Request&)> get;         // empty if the parameter only acts on other members
  std::function<void(Request&, const Json&)> set;  // throws WrongValue, or UsageError with a message of its own
  Bounds bounds{};                                 // of a number
  int count = 1;                                   // of numbers
  std::function<std::vector<std::string>()> choices;
};

// Its message says what the value must be, as "a number from 0 to 20".
class WrongValue : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// A command takes whole groups of flags, and names those that are in none.
enum class ParameterGroup : std::uint8_t {
  none,
  input,
  model,
  field,
  pb,
  pb_launch,
  solvent,
  dynamics,
  picture,
  layers,
  surface,
  comparison,
  complex,
  scan,
  figure,
  ions,
  device,
  kernel,
  workers
};

// What is out of date when a parameter changes.
enum class Invalidates : std::uint8_t {
  picture,  // no more than the picture, the measures or a file that is written
  input,    // the entry, which must be opened again
  field,    // the map. A solver is given the default of every setting that does not say this
  motion,   // a checkpoint, though the window's run goes on with the new value
  run,      // a checkpoint and the window's run, which starts again
};

// A parameter applies to a job if all its conditions hold.
struct Condition {
  bool (*holds)(const Request&, const Workload&);
  const char* otherwise;  // the reason that a warning gives
};

constexpr int kSceneVersion = 2;

// A scene stores a parameter under this key. One that came after version 1 is written only if it is not at its default,
// so a scene that uses nothing new is still one that every release opens.
struct SceneKey {
  const char* section = nullptr;  // null if it is not stored; empty for the top
  const char* name = nullptr;
  int version = kSceneVersion;
};

// A parameter is one row of the table in parameters_of_*.cpp. The row alone makes its flag, its argument for C++, its
// key in a scene and in a checkpoint, its part in the caches' keys, and the warning when it has no effect.
struct Parameter {
  const char* name = nullptr;  // its flag, without the dashes; null if only a scene or a panel sets it
  SceneKey key;
  ParameterGroup group = ParameterGroup::none;
  ParameterValue value;
  const char* unit = "";
  const char* help = nullptr;  // null if it has no flag
  std::vector<Condition> when;
  Invalidates invalidates = Invalidates::picture;

  void (*when_given)(Request&) = nullptr;  // what else it sets when it is an argument, and not from a scene
  const char* needs = nullptr;             // another parameter, without which it is refused
  std::vector<const char*> excludes;       // others, with which it is refused

  // For the command line's help.
  const char* spelling = nullptr;     // in place of --NAME
  const char* alias = nullptr;        // another flag, for the commands in which that means nothing else
  const char* placeholder = nullptr;  // for its value, as "X Y Z"
  bool hides_default = false;         // set it if the default depends on the molecule
  const char* joined_by = nullptr;    // if its flag may be repeated, and the texts then add up

  std::string flag() const { return std::string("--") + name; }

  // Whether a scene or a checkpoint of this request has the parameter; see SceneKey.
  bool is_stored(const Request& request) const { return key.version == 1 || value.get(request) != value.get({}); }

  // The first that does not hold, or null if the parameter applies.
  const Condition* failed_condition(const Request& request, const Workload& work) const {
    for (const Condition& condition : when)
      if (!condition.holds(request, work)) return &condition;
    return nullptr;
  }
};

const std::vector<Parameter>& parameters();
const Parameter& parameter(std::string_view name);  // throws UsageError if there is none

}  // namespace molvolt
