#include "proto/reports/options.h"

#include "proto/base/error.h"

namespace testd {
namespace {

constexpr const char* group = "For CI";

}  // namespace

void addReportFlags(Flags& flags, ReportOptions& options) {
  addGroup(flags, group,
           {{"--junit", "FILE", "Write a JUnit XML report here",
             [&options](const std::string& path) {
               if (path.empty()) throw InputError("name a file, such as junit.xml");
               options.junit = path;
             }},
            flag::toggle("--junit-files", options.junitFiles,
                         "Name each test's file in it, as GitLab wants and Jenkins's schema forbids"),
            flag::choice("--github", "WHEN", options.github, {"auto", "always", "never"},
                         "Annotations and a step summary: always, never or auto, when GITHUB_ACTIONS=true")});
}

void addReportFlags(Flags& flags, ReportOptions& options, std::string& project) {
  addReportFlags(flags, options);
  addGroup(flags, group,
           {flag::text("--project", "PATH", project,
                       "Where the project is, for paths in annotations and JUnit (default: this folder)")});
}

}  // namespace testd
