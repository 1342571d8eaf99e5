#pragma once

namespace testd {

/// The release of both programs, such as "1.2.0".
const char* version();

/// The processor that this program runs on, such as "x86_64".
const char* architecture();

}  // namespace testd
