#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "orchestrator/commands/options.h"

namespace testd {

void startLogging(const std::string& level) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("orkige-testd"));
  spdlog::set_pattern("%H:%M:%S.%f %l: %v");
  spdlog::set_level(spdlog::level::from_str(level));
}

}  // namespace testd
