#include <gmock/gmock.h>

#include "player_agent/engine/gui/atlas.h"
#include "player_agent/engine/gui/layout_file.h"
#include "player_agent/lua/sandbox.h"

namespace testd::engine::gui {
namespace {

TEST(LayoutFile, ANumberBeyondAFloatIsNotRead) {
  const LayoutSection section =
      parseLayout("[Button ok]\nsize = 38 201e39\nitemHeight = -1e39\nposition = 1e38 2", "a.oui").at(0);
  EXPECT_EQ(section.pair("size"), Vec2(38, 0));
  EXPECT_FALSE(section.number("itemHeight"));
  EXPECT_TRUE(section.pair("position"));
}

TEST(AtlasFile, ANumberBeyondAFloatIsNoNumber) {
  EXPECT_THAT([] { Atlas::parse("[Font.9]\nlineheight 1e39", "a.ogui"); },
              testing::ThrowsMessage<ScriptError>("a.ogui:2: 'lineheight' needs a number"));
  EXPECT_TRUE(Atlas::parse("[Sprites]\nplate 0 0 1e39 24", "a.ogui").sprites.empty());
}

}  // namespace
}  // namespace testd::engine::gui
