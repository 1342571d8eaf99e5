#pragma once

#include <string>
#include <vector>

namespace testd {

class Session;
struct Test;

/// Why Orkige's own player could not run `test`; nothing if it could.
///
/// How the test was declared is known exactly. Which verbs it uses is read from the source of its body and
/// of the local functions that the body names, so a verb reached in some other way is missed.
std::vector<std::string> findUnportable(Session& session, const Test& test);

}  // namespace testd
