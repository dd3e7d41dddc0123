#include "app/drawing/drawn_commands.hpp"

#include "app/drawing/drawing.hpp"
#include "engine/commands/output_checks.hpp"
#include "engine/commands/perform.hpp"

namespace molvolt {

RenderCall::RenderCall(const Call& call)
    : call_(call), context_(is_picture_name(call.output) ? open_drawing_context() : nullptr) {}

PictureResult RenderCall::perform(Engine& engine) const {
  return context_ ? draw_pictures(engine, call_) : perform_undrawn_render(engine, call_);
}

BatchResult perform_batch(Engine& engine, const Call& call) {
  BatchFiles files = call.batch_files;
  files.draw = [](const Engine::Paths& inputs, const Arguments& arguments, const std::filesystem::path& picture) {
    const Call row{.files = inputs, .arguments = arguments, .output = picture};
    const RenderCall render(row);
    Engine quiet({.graphics = graphics()});
    quiet.open(inputs, arguments);
    protect_inputs(row, quiet.document());
    render.perform(quiet);
  };
  return engine.batch(call.files, files, call.arguments);
}

}  // namespace molvolt
