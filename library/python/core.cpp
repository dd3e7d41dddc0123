// molvolt._core: engine.hpp for Python, one call for one. The package beside this file makes it pleasant to use.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "molvolt/engine.hpp"

namespace nb = nanobind;
using namespace molvolt::api;

namespace {

using Doubles = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// A file's name, or a name within a file, need not be UTF-8.
nb::str python_text(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

void raise_as_python(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* kind, const std::exception& error) {
    PyErr_SetObject(nb::module_::import_("molvolt._errors").attr(kind).ptr(), python_text(error.what()).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const UsageError& error) {
    raise("UsageError", error);
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const DeviceError& error) {
    raise("DeviceError", error);
  } catch (const OutOfMemory& error) {
    raise("OutOfMemory", error);
  } catch (const NoOpenGl& error) {
    raise("NoOpenGL", error);
  } catch (const std::bad_alloc&) {
    raise("OutOfMemory", OutOfMemory("out of memory"));
  } catch (const std::exception& error) {
    raise("Error", error);
  }
}

// The package has made it of None, bools, numbers, bytes and lists.
Value value_from(nb::handle object) {
  if (object.is_none()) return {};
  if (nb::isinstance<nb::bool_>(object)) return nb::cast<bool>(object);
  if (nb::isinstance<nb::bytes>(object)) {
    const auto bytes = nb::borrow<nb::bytes>(object);
    return std::string(bytes.c_str(), bytes.size());
  }
  if (nb::isinstance<nb::list>(object)) {
    std::vector<Value> list;
    for (const nb::handle item : object) list.push_back(value_from(item));
    return list;
  }
  if (std::int64_t whole = 0; nb::try_cast(object, whole, false)) return whole;
  if (std::uint64_t whole = 0; nb::try_cast(object, whole, false)) return whole;
  return nb::cast<double>(object);
}

Array view_of(const Doubles& array) {
  return Array::view(array.data(), {array.shape_ptr(), array.shape_ptr() + array.ndim()});
}

// It shares the array's memory, and keeps that alive.
template <class... Traits>
nb::ndarray<Traits...> shared(const Array& array) {
  const nb::capsule owner(new Array(array), [](void* kept) noexcept { delete static_cast<Array*>(kept); });
  const std::vector<std::size_t> shape(array.shape.begin(), array.shape.end());
  const nb::dlpack::dtype type = array.type == Array::Type::float64   ? nb::dtype<double>()
                                 : array.type == Array::Type::float32 ? nb::dtype<float>()
                                                                      : nb::dtype<std::int32_t>();
  const bool is_on_gpu = array.gpu >= 0;
  return {const_cast<void*>(array.data.get()),
          shape.size(),
          shape.data(),
          owner,
          nullptr,
          type,
          is_on_gpu ? nb::device::cuda::value : nb::device::cpu::value,
          is_on_gpu ? array.gpu : 0};
}

template <class Get>
auto numpy_without_gil(const Get& get) {
  const Array array = [&] {
    const nb::gil_scoped_release released;
    return get();
  }();
  return shared<nb::numpy, nb::ro>(array);
}

// An array in a GPU's memory may have gaps, so all that it spans is copied first.
auto copy_to_host(const nb::ndarray<nb::ro>& array) {
  const bool is_double = array.dtype() == nb::dtype<double>();
  if (!is_double && array.dtype() != nb::dtype<float>())
    throw InputError("an array on a GPU must be of float32 or float64");
  const std::vector<std::int64_t> shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
  std::int64_t span = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (array.stride(axis) < 0) throw InputError("an array on a GPU must not run backwards; give a copy");
    span += (shape[axis] - 1) * array.stride(axis);
  }
  if (array.size() == 0) span = 0;
  const Array spanned = is_double ? Array::view(static_cast<const double*>(array.data()), {span}, array.device_id())
                                  : Array::view(static_cast<const float*>(array.data()), {span}, array.device_id());
  auto* numbers = new std::vector<double>(spanned.to_vector());
  const nb::capsule owner(numbers, [](void* kept) noexcept { delete static_cast<std::vector<double>*>(kept); });
  const std::vector<std::size_t> sizes(shape.begin(), shape.end());
  return nb::ndarray<nb::numpy, double>(numbers->data(), sizes.size(), sizes.data(), owner, array.stride_ptr());
}

void bind_atoms(nb::module_& module) {
  using ReadFrame = std::function<nb::object(std::int64_t)>;
  nb::class_<Atoms>(module, "Atoms")
      .def("__init__", [](Atoms* atoms, const Doubles& positions,
                          const std::string& title) { new (atoms) Atoms(view_of(positions), title); })
      .def("set_numbers", [](Atoms& atoms, const std::string& column,
                             const Doubles& values) { atoms.set_numbers(column, view_of(values)); })
      .def("set_texts", &Atoms::set_texts)
      .def("set_bonds", [](Atoms& atoms, const Doubles& pairs) { atoms.set_bonds(view_of(pairs)); })
      .def("set_box", &Atoms::set_box)
      .def("set_frames", [](Atoms& atoms, std::int64_t count, ReadFrame read) {
        atoms.set_frames(count, [read = std::move(read)](std::int64_t frame) {
          const nb::gil_scoped_acquire gil;
          const auto [positions, box] = nb::cast<std::pair<Doubles, PeriodicBox>>(read(frame));
          return Atoms::Frame{view_of(positions).to_vector(), box};
        });
      });
}

void bind_entry(nb::module_& module) {
  nb::class_<Entry>(module, "Entry")
      .def("title", [](const Entry& entry) { return python_text(entry.title()); })
      .def("frames", &Entry::frames)
      .def("positions", [](const Entry& entry,
                           std::int64_t frame) { return numpy_without_gil([&] { return entry.positions(frame); }); })
      .def("box", &Entry::box, WithoutGil())
      .def("charges", [](const Entry& entry) { return numpy_without_gil([&] { return entry.charges(); }); })
      .def("radii", [](const Entry& entry) { return numpy_without_gil([&] { return entry.radii(); }); })
      .def("arguments", [](const Entry& entry) { return entry.arguments().json(); })
      .def("save", &Entry::save, WithoutGil())
      .def(
          "moved_to",
          [](const Entry& entry, const Doubles& positions, const PeriodicBox& box) {
            return entry.moved_to(view_of(positions), box);
          },
          WithoutGil())
      .def("with_map", &Entry::with_map)
      .def("compared_with", nb::overload_cast<const Entry&>(&Entry::compared_with, nb::const_))
      .def("compared_with", nb::overload_cast<const GridMap&>(&Entry::compared_with, nb::const_));
}

void bind_map(nb::module_& module) {
  using Triple = std::array<double, 3>;
  nb::class_<GridMap>(module, "GridMap")
      .def(
          "__init__",
          [](GridMap* map, const Doubles& values, const Triple& origin, const Triple& spacing, const std::string& units,
             double temperature, const std::string& description, const std::optional<Entry>& of) {
            new (map) GridMap(view_of(values), origin, spacing, units, temperature, description, of);
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("values", [](const GridMap& map) { return numpy_without_gil([&] { return map.values(); }); })
      .def("dlpack", [](const GridMap& map,
                        bool on_host) { return shared<nb::array_api>(on_host ? map.values() : map.device_values()); })
      .def("gpu", [](const GridMap& map) { return map.device_values().gpu; })
      .def("shape", [](const GridMap& map) { return map.device_values().shape; })
      .def("origin", &GridMap::origin)
      .def("spacing", &GridMap::spacing)
      .def("units", &GridMap::units)
      .def("temperature", &GridMap::temperature)
      .def("description", [](const GridMap& map) { return python_text(map.description()); })
      .def("save", &GridMap::save, WithoutGil())
      .def("alone", &GridMap::alone);
}

void bind_result(nb::module_& module) {
  nb::class_<Result>(module, "Result")
      .def(
          "json", [](const Result& result) { return result.value().json(); }, WithoutGil())
      .def("table_names", &Result::table_names)
      .def(
          "table", [](const Result& result, const std::string& name) { return result.table(name).json(); },
          WithoutGil())
      .def("units", [](const Result& result, const std::string& name) { return result.units(name).json(); })
      .def("array_names", &Result::array_names)
      .def("array",
           [](const Result& result, const std::string& name) { return shared<nb::numpy, nb::ro>(result.array(name)); })
      .def("map_names", &Result::map_names)
      .def("map", &Result::map);
}

// The arguments are converted while the GIL is held, so that the engine's calls can release it.
struct Keywords {
  Arguments arguments;
};

void bind_engine(nb::module_& module) {
  nb::class_<Keywords>(module, "Keywords").def("__init__", [](Keywords* keywords, const nb::dict& given) {
    Arguments arguments;
    for (const auto [name, value] : given) arguments.emplace_back(nb::cast<std::string>(name), value_from(value));
    new (keywords) Keywords{std::move(arguments)};
  });
  using Hear = std::function<void(nb::str)>;
  nb::class_<Engine>(module, "Engine")
      .def(nb::init<>())
      .def("on_note",
           [](Engine& engine, Hear hear) {
             engine.on_note([hear = std::move(hear)](const std::string& note) {
               const nb::gil_scoped_acquire gil;
               hear(python_text(note));
             });
           })
      .def("on_progress", &Engine::on_progress)
      .def(
          "open",
          [](Engine& engine, const Paths& files, const Keywords& given) { return engine.open(files, given.arguments); },
          WithoutGil())
      .def(
          "open_atoms",
          [](Engine& engine, const Atoms& atoms, const Keywords& given) {
            return engine.open_atoms(atoms, given.arguments);
          },
          WithoutGil())
      .def(
          "open_text",
          [](Engine& engine, const std::string& name, const std::string& text, const Keywords& given) {
            return engine.open_text(name, text, given.arguments);
          },
          WithoutGil())
      .def(
          "reopen",
          [](Engine& engine, const Entry& entry, const Keywords& given) {
            return engine.reopen(entry, given.arguments);
          },
          WithoutGil())
      .def(
          "run",
          [](Engine& engine, const std::string& command, const Entry& entry, const Keywords& given) {
            return engine.run(command, entry, given.arguments);
          },
          WithoutGil())
      .def(
          "run_on_files",
          [](Engine& engine, const std::string& command, const Paths& files, const Keywords& given) {
            return engine.run_on_files(command, files, given.arguments);
          },
          WithoutGil())
      .def(
          "probe",
          [](Engine& engine, const Entry& entry, const Doubles& points, const Keywords& given) {
            return engine.probe(entry, view_of(points), given.arguments);
          },
          WithoutGil());
}

}  // namespace

NB_MODULE(_core, module) {
  nb::set_leak_warnings(false);  // a notebook's variables may outlive the module
  nb::register_exception_translator(raise_as_python);
  bind_atoms(module);
  bind_entry(module);
  bind_map(module);
  bind_result(module);
  bind_engine(module);
  module.def("version", version);
  module.def("describe_commands", [] { return describe_commands().json(); });
  module.def("copy_to_host", copy_to_host);
  module.def("keep_for_ever", [](nb::handle object) { object.inc_ref(); });
}
