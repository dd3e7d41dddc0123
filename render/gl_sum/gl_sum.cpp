#include "render/gl_sum/gl_sum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "assets/embedded.hpp"
#include "compute/core/progress.hpp"
#include "compute/physics/formulas.hpp"
#include "render/gl_sum/gl_thread.hpp"
#include "render/headless_context.hpp"
#include "render/program.hpp"

namespace molvolt {
namespace {

constexpr Index kWidth = 1024;          // of the texture that the fragment shader draws into
constexpr Index kMostPoints = 1 << 22;  // in one draw or dispatch

// ShaderSums computes the direct sum with a fragment or a compute shader. It is made and used only on its context's
// thread.
class ShaderSums {
 public:
  static bool has_compute() { return 10 * gl::limit(GL_MAJOR_VERSION) + gl::limit(GL_MINOR_VERSION) >= 43; }

  double sum(const SumJob& job, const LaunchSettings& launch) {
    const bool by_fragments = launch.block_size == 0;
    const gl::Program& program = program_for(job.potential.law, launch);
    gl::set_storage(atoms_, job.charge_count * Index{sizeof(PointCharge)}, job.charges, GL_STREAM_DRAW);
    glBindTexture(GL_TEXTURE_BUFFER, atoms_texture_.id());
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, atoms_.id());
    const Grid& grid = job.grid;
    program.use();
    program.set("atom_count", static_cast<int>(job.charge_count));
    program.set("kappa", static_cast<float>(job.potential.kappa));
    program.set("prefactor", static_cast<float>(job.potential.prefactor));
    program.set("spacing", gl::to_glm(grid.spacing));
    program.set("ny", static_cast<int>(grid.shape.y));
    program.set("nz", static_cast<int>(grid.shape.z));

    double seconds = 0;
    const Index all_rows = grid.shape.x * grid.shape.y;
    for (Index first = 0, rows = 0; first < all_rows; first += rows) {
      rows = std::clamp<Index>(kMostPoints / grid.shape.z, 1, all_rows - first);
      program.set("origin", gl::to_glm(grid.point(first / grid.shape.y, 0, 0)));
      program.set("first_row", static_cast<int>(first % grid.shape.y));
      program.set("rows", static_cast<int>(rows));
      seconds += by_fragments ? draw(rows * grid.shape.z) : dispatch(rows, grid.shape.z, launch);
      gl::check("summing the potential");
      for (Index n = 0; n < rows * grid.shape.z; ++n) job.store(first * grid.shape.z + n, values_[n]);
    }
    return seconds;
  }

 private:
  const gl::Program& program_for(PairLaw law, const LaunchSettings& launch) {
    const std::string settings =
        fmt::format("#define MODEL_{}\n#define SOFTENING {:e}\n#define BLOCK_SIZE {}\n#define POINTS {}\n{}",
                    name_of(law), kSoftening, launch.block_size, launch.points_per_thread, embedded("sum.glsl"));
    if (const auto found = programs_.find(settings); found != programs_.end()) return found->second;
    if (launch.block_size > 0)
      return programs_
          .emplace(settings, gl::Program({{GL_COMPUTE_SHADER, "sum.comp"}}, "#version 430 core\n" + settings))
          .first->second;
    return programs_
        .emplace(settings, gl::Program({{GL_VERTEX_SHADER, "sum.vert"}, {GL_FRAGMENT_SHADER, "sum.frag"}},
                                       "#version 330 core\n" + settings))
        .first->second;
  }

  template <class Work>
  static double timed(Work work) {
    glFinish();
    const Stopwatch watch;
    work();
    glFinish();
    return watch.seconds();
  }

  double draw(Index points) {
    const auto height = static_cast<GLsizei>(ceil_div(points, kWidth));
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    if (height > target_height_) {
      glBindTexture(GL_TEXTURE_2D, target_.id());
      glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, kWidth, height, 0, GL_RED, GL_FLOAT, nullptr);
      glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target_.id(), 0);
      target_height_ = height;
    }
    glViewport(0, 0, kWidth, height);
    glBindVertexArray(no_attributes_.id());
    const double seconds = timed([] { glDrawArrays(GL_TRIANGLES, 0, 3); });
    values_.resize(kWidth * height);
    glReadPixels(0, 0, kWidth, height, GL_RED, GL_FLOAT, values_.data());
    return seconds;
  }

  double dispatch(Index rows, Index nz, const LaunchSettings& launch) {
    constexpr Index kMostGroupsInRow = 65535;
    values_.resize(rows * nz);
    const Index bytes = std::ssize(values_) * Index{sizeof(float)};
    if (bytes > results_bytes_) gl::set_storage(results_, results_bytes_ = bytes, nullptr, GL_DYNAMIC_COPY);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, results_.id());
    const Index groups = ceil_div(rows * ceil_div(nz, launch.points_per_thread), launch.block_size);
    const Index lines = ceil_div(groups, kMostGroupsInRow);
    const double seconds =
        timed([&] { dispatch_compute_(static_cast<GLuint>(ceil_div(groups, lines)), static_cast<GLuint>(lines), 1); });
    memory_barrier_(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, bytes, values_.data());
    return seconds;
  }

  HeadlessContext context_;
  // The window's context may have been an older one, for which these were not loaded.
  PFNGLDISPATCHCOMPUTEPROC dispatch_compute_ = HeadlessContext::function<PFNGLDISPATCHCOMPUTEPROC>("glDispatchCompute");
  PFNGLMEMORYBARRIERPROC memory_barrier_ = HeadlessContext::function<PFNGLMEMORYBARRIERPROC>("glMemoryBarrier");
  std::map<std::string, gl::Program> programs_;
  gl::Buffer atoms_, results_;
  gl::Texture atoms_texture_, target_;
  gl::Framebuffer framebuffer_;
  gl::VertexArray no_attributes_;
  GLsizei target_height_ = 0;
  Index results_bytes_ = 0;
  std::vector<float> values_;
};

// The GlBackend runs the shader sums on a thread of their own, and starts OpenGL there when it is first needed.
class GlBackend {
 public:
  ~GlBackend() {
    thread_.call([this] { sums_.reset(); });
  }

  // A Driver says which OpenGL was found, or why none can be used.
  struct Driver {
    std::string name, problem;
    bool has_compute = false;
  };

  const Driver& driver() {
    std::call_once(started_, [this] {
      try {
        thread_.call([this] {
          sums_ = std::make_unique<ShaderSums>();
          driver_ = {.name = gl::renderer_name(), .has_compute = ShaderSums::has_compute()};
        });
      } catch (const NoOpenGl& error) {
        driver_ = {.name = "OpenGL", .problem = error.what()};
      }
    });
    return driver_;
  }

  double sum(const SumJob& job, const LaunchSettings& launch) {
    if (!driver().problem.empty()) throw NoOpenGl(driver_.problem);
    double seconds = 0;
    thread_.call([&] { seconds = sums_->sum(job, launch); });
    return seconds;
  }

 private:
  std::once_flag started_;
  Driver driver_;
  std::unique_ptr<ShaderSums> sums_;
  GlThread thread_;
};

}  // namespace

void add_gl_kernels(Devices& devices, bool required) {
  const auto backend = std::make_shared<GlBackend>();
  if (required && !backend->driver().problem.empty())
    throw NoOpenGl("the gl back end cannot run: " + backend->driver().problem);
  const auto add = [&](KernelVariant row) {
    row.backend = Backend::gl;
    row.saturating_points = 1 << 15;
    row.device_name = [backend] { return backend->driver().name; };
    row.run = [backend](const SumJob& job, const LaunchSettings& launch) { return backend->sum(job, launch); };
    row.obstacle = [backend](PairLaw, const LaunchSettings& launch) -> std::optional<std::string> {
      if (!backend->driver().problem.empty()) return backend->driver().problem;
      if (launch.block_size > 0 && !backend->driver().has_compute) return "compute shaders need OpenGL 4.3";
      return std::nullopt;
    };
    devices.add_kernel(std::move(row));
  };
  add({.name = "fragment",
       .explanation =
           "As it was done before CUDA: a fragment shader draws the grid into a texture, a pixel for each point.",
       .is_fastest = required && !backend->driver().has_compute});
  add({.name = "compute",
       .explanation = "A compute shader has work groups and shared memory, on a card of any make.",
       .is_fastest = true,
       .tunables = {block_size_of({32, 64, 128, 256, 512, 1024}, "Invocations in a work group."),
                    points_per_thread_of({1, 2, 4, 8, 16})},
       .defaults = {.block_size = 128, .points_per_thread = 8}});
}

}  // namespace molvolt
