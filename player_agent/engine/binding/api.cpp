#include "player_agent/engine/binding/api.h"

#include <fmt/core.h>

#include "player_agent/engine/components/component.h"
#include "player_agent/engine/search.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

int raiseRefusal(Call& call) {
  const Binding& binding = call.binding();
  throw ScriptError(
      fmt::format("{} is not available in the headless player: {}. Replace it for the test with t.stub, or "
                  "run on Orkige's "
                  "own player with --stock-player",
                  binding.title(), binding.note));
}

int getProperty(Call& call) { return push(call.lua(), read<Component&>(call).get(call.binding().property)); }

Value readValue(Call& call, Kind kind) {
  switch (kind) {
    case Kind::integer:
      return read<int>(call);
    case Kind::number:
      return call.number();
    case Kind::boolean:
      return call.boolean();
    case Kind::vector:
      return call.userdata<Vec3>();
    case Kind::quaternion:
      return call.userdata<Quat>();
    case Kind::colour:
      return Colour{read<float>(call), read<float>(call), read<float>(call),
                    read<std::optional<float>>(call).value_or(1)};
    case Kind::text:
    case Kind::asset:
      break;
  }
  return std::string(call.text());
}

int setProperty(Call& call) {
  auto& component = read<Component&>(call);
  const std::string& property = call.binding().property;
  component.set(property, readValue(call, component.type().require(property).kind));
  return 0;
}

}  // namespace

std::string Binding::title() const {
  if (section->place == Section::Place::globals) return signature;
  return section->name + (form == Form::constructor ? "" : form == Form::method ? ":" : ".") + signature;
}

Binding& Section::add(Binding::Form form, std::string signature, int (*invoke)(Call&)) {
  bindings.push_back({.section = this,
                      .form = form,
                      .fidelity = next_,
                      .signature = std::move(signature),
                      .invoke = invoke,
                      .strict = strict_});
  return bindings.back();
}

Section& Section::constants(const char* tableName, std::vector<std::pair<std::string, int>> values) {
  add(Binding::Form::constants, tableName, nullptr).constants = std::move(values);
  return *this;
}

Section& Section::enumeration(const char* tableName, std::string_view names) {
  std::vector<std::pair<std::string, int>> values;
  for (const std::string_view each : split(names, ' '))
    values.emplace_back(each, static_cast<int>(values.size()));
  return constants(tableName, std::move(values));
}

Section& Section::getter(std::string signature, std::string property) {
  add(Binding::Form::method, std::move(signature), getProperty).property = std::move(property);
  return *this;
}

Section& Section::setter(std::string signature, std::string property) {
  add(Binding::Form::method, std::move(signature), setProperty).property = std::move(property);
  return *this;
}

Section& Section::accessors(std::string_view names) {
  for (const std::string_view each : split(names, ' ')) {
    const std::string property = lowercase(each.substr(0, 1)).append(each.substr(1));
    getter(fmt::format("get{}()", each), property).setter(fmt::format("set{}({})", each, property), property);
  }
  return *this;
}

Section& Section::refuse(Binding::Form form, std::string_view names, const char* why) {
  for (const std::string_view each : split(names, ' ')) {
    Binding& binding = add(form, std::string(each), raiseRefusal);
    binding.fidelity = Fidelity::refused;
    binding.note = why;
  }
  return *this;
}

Section& Section::refuseFunctions(std::string_view names, const char* why) {
  return refuse(Binding::Form::function, names, why);
}
Section& Section::refuseMethods(std::string_view names, const char* why) {
  return refuse(Binding::Form::method, names, why);
}

Section& Section::as(Fidelity fidelity) {
  next_ = fidelity;
  return *this;
}

Section& Section::note(const char* text) {
  (bindings.empty() ? remark : bindings.back().note) = text;
  return *this;
}

const Section* Api::find(std::string_view name) const { return findBy(sections_, &Section::name, name); }

Section& Api::open(std::string_view name, Section::Place place, Fidelity fidelity) {
  if (Section* section = findBy(sections_, &Section::name, name)) return section->as(fidelity).strict(false);
  return sections_.emplace_back(name, place, fidelity);
}

}  // namespace testd::engine
