#include "derived_file.hpp"

#include "base/errors.hpp"
#include "output.hpp"
#include "store/atomic_file.hpp"
#include "store/destination.hpp"

namespace beadwork::app {

void write_derived_file(const Arguments& arguments, const std::string& extension,
                        std::string_view text) {
  const std::filesystem::path source = arguments.operands.front();
  const std::optional<std::filesystem::path> output = arguments.path("output");
  std::error_code ignored;
  if (output && std::filesystem::equivalent(source, *output, ignored)) {
    throw InputError(output->string() + " is the result being read; choose another name with -o");
  }
  const store::Destination destination(output, source.stem().string(), output_mode(arguments),
                                       extension);
  store::save_text(destination.path(), text);
  print_written(arguments, destination.path());
}

}  // namespace beadwork::app
