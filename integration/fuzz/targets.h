#pragma once

#include <string_view>

/// Each target takes any bytes. It returns if the parser refuses them with the error that its header
/// promises, or accepts them and gives something that its callers can rely on.
namespace testd::fuzz {

void scene(std::string_view input);
/// A prefab, which a scene then instantiates.
void prefab(std::string_view input);
/// A manifest, or a file of layers or levels.
void config(std::string_view input);
/// A line with a target such as "move+x", then a file of actions; with none, the default actions.
void inputTarget(std::string_view input);
void layout(std::string_view input);
void atlas(std::string_view input);
void locale(std::string_view input);
/// A .png, .ogg, .glb or .oanim.
void media(std::string_view input);
void artifact(std::string_view input);
void snapshot(std::string_view input);

/// Ends the process, as a finding, unless `holds`.
void require(bool holds, const char* promise);

}  // namespace testd::fuzz
