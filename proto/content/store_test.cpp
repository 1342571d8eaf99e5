#include "proto/content/store.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <thread>

#include "proto/content/store_folder.h"

namespace testd {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Bounds nothing{};
constexpr Bounds plenty{.bytes = UINT64_MAX, .seconds = secondsPerDay};

Blob blobOf(std::string_view bytes) { return {Digest::of(bytes), bytes.size()}; }

std::string snapshotOf(const std::vector<std::string>& contents) {
  const TempFolder project;
  for (size_t i = 0; i < contents.size(); ++i) project.write(std::to_string(i), contents[i]);
  return Snapshot::take(project.path(), "").encode();
}

class Store : public testing::Test {
 protected:
  Blob putAs(const Blob& blob, const std::string& bytes) {
    const auto intake = store.receive(blob);
    intake->add(bytes);
    intake->commit();
    return blob;
  }

  Blob put(const std::string& bytes) { return putAs(blobOf(bytes), bytes); }

  /// Stores a project as a client would, and returns its snapshot.
  Blob use(const std::vector<std::string>& contents) {
    const std::string encoded = snapshotOf(contents);
    const auto pin = store.pin(blobOf(encoded));
    for (const std::string& bytes : contents) put(bytes);
    return put(encoded);
  }

  [[nodiscard]] bool has(std::string_view bytes) const { return store.has(blobOf(bytes)); }
  [[nodiscard]] std::string pathOf(const Blob& blob) const { return layout.entry(blob.digest); }

  TempFolder temp;
  fs::path folder = temp.path() / "deep/cache";
  ContentStore store{folder};
  StoreFolder layout{folder};
};

TEST_F(Store, GivesBackWhatItReceived) {
  const Blob blob = blobOf("hello");
  const auto intake = store.receive(blob);
  intake->add("he");
  intake->add("llo");
  EXPECT_FALSE(store.has(blob));
  intake->commit();
  EXPECT_TRUE(store.has(blob));
  std::vector<std::string> parts;
  EXPECT_TRUE(store.stream(blob, 3, [&](std::string_view part) { parts.emplace_back(part); }));
  EXPECT_THAT(parts, testing::ElementsAre("hel", "lo"));
  EXPECT_EQ(store.read(put("")), "");
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

TEST_F(Store, KeepsNothingOfWhatIsWrongOrAbandoned) {
  for (const char* bytes : {"hell", "hello!", "jello"})
    EXPECT_THROW(putAs(blobOf("hello"), bytes), InputError);
  store.receive(blobOf("hello"))->add("hello");
  EXPECT_FALSE(has("hello"));
  EXPECT_TRUE(fs::is_empty(layout.incoming()));
}

TEST_F(Store, DropsAnEntryThatWasOverwrittenOrCut) {
  for (const char* damage : {"jello", "he", ""}) {
    std::ofstream(pathOf(put("hello"))) << damage;
    EXPECT_FALSE(has("hello"));
    EXPECT_FALSE(fs::exists(pathOf(blobOf("hello"))));
  }
  fs::rename(pathOf(put("jello")), pathOf(put("hello")));
  EXPECT_FALSE(has("hello"));
}

TEST_F(Store, VerifiesOnReadingEvenUnderAnUnbrokenSeal) {
  const Blob blob = put("hello");
  const auto seal = fs::last_write_time(pathOf(blob));
  std::ofstream(pathOf(blob)) << "jello";
  fs::last_write_time(pathOf(blob), seal);
  EXPECT_TRUE(store.has(blob));
  EXPECT_FALSE(store.read(blob));
  EXPECT_FALSE(store.has(blob));
}

TEST_F(Store, KeepsASoundEntryThatWasTouchedOrAskedForWithAWrongSize) {
  const Blob blob = put("hello");
  const auto seal = fs::last_write_time(pathOf(blob));
  std::ofstream(pathOf(blob)) << "hello";
  EXPECT_FALSE(store.has({blob.digest, 4}));
  EXPECT_FALSE(store.read({blob.digest, UINT64_MAX}));
  EXPECT_TRUE(store.has(blob));
  EXPECT_EQ(fs::last_write_time(pathOf(blob)), seal);
}

TEST_F(Store, OutlivesTheRemovalOfItsFolder) {
  fs::remove_all(folder);
  EXPECT_EQ(store.read(put("hello")), "hello");
  fs::remove_all(folder);
  EXPECT_TRUE(store.pin(blobOf("hello")));
}

TEST_F(Store, RefusesANewerFormat) {
  std::ofstream(folder / "format") << "orkige-content 2\n";
  EXPECT_THAT([&] { ContentStore{folder}; }, ThrowsMessage<Error>(HasSubstr("format version 2")));
}

TEST_F(Store, NamesItsFolderWhenTheDiskRefuses) {
  const auto fill = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit small{4096, 4096};
    ::setrlimit(RLIMIT_FSIZE, &small);
    try {
      put(std::string(8192, 'x'));
    } catch (const Error& error) {
      ::_exit(std::string(error.what()).find(folder) != std::string::npos ? 0 : 1);
    }
  };
  EXPECT_EXIT(fill(), testing::ExitedWithCode(0), "");
  EXPECT_TRUE(fs::is_empty(layout.incoming()));
}

TEST_F(Store, TrimsTheLongestUnusedFirstAndWhatNothingNames) {
  const Blob first = use({"shared", "first"});
  const Blob second = use({"shared", "second"});
  put("stray");
  EXPECT_EQ(store.trim(plenty), first.size + second.size + 17);
  EXPECT_FALSE(has("stray"));

  EXPECT_TRUE(store.pin(first));
  EXPECT_EQ(store.trim({first.size + 11, secondsPerDay}), first.size + 11);
  EXPECT_TRUE(has("shared") && has("first") && store.has(first));
  EXPECT_FALSE(has("second") || store.has(second));

  fs::last_write_time(layout.pins() + first.digest.hex(),
                      fs::file_time_type::clock::now() - std::chrono::hours(25));
  EXPECT_EQ(store.trim(plenty), 0);
  EXPECT_TRUE(fs::is_empty(layout.pins()));
}

TEST_F(Store, KeepsWhatIsPinnedEvenBeforeItsSnapshotArrives) {
  const std::string encoded = snapshotOf({"early"});
  auto pin = store.pin(blobOf(encoded));
  put("early");
  EXPECT_EQ(store.trim(nothing), 5);
  put(encoded);
  put("stray");
  EXPECT_EQ(store.trim(nothing), 5 + encoded.size());
  pin.reset();
  EXPECT_EQ(store.trim(nothing), 0);
}

TEST_F(Store, LetsPinsAndIntakesDieWithTheirProcess) {
  const Blob snapshot = use({"held"});
  const pid_t child = ::fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    const auto pin = store.pin(snapshot);
    const auto intake = store.receive(blobOf("unfinished"));
    ::raise(SIGSTOP);
    ::_exit(0);
  }
  ::waitpid(child, nullptr, WUNTRACED);
  store.trim(nothing);
  EXPECT_TRUE(has("held"));
  EXPECT_FALSE(fs::is_empty(layout.incoming()));

  ::kill(child, SIGKILL);
  ::waitpid(child, nullptr, 0);
  EXPECT_EQ(store.trim(nothing), 0);
  EXPECT_TRUE(fs::is_empty(layout.incoming()));
}

TEST_F(Store, LosesNothingPinnedToATrimThatRunsMeanwhile) {
  std::atomic<bool> done = false;
  std::thread trimmer([&] {
    const ContentStore other(folder);
    while (!done) other.trim(nothing);
  });
  for (int round = 0; round < 150; ++round) {
    std::vector<std::string> contents{"shared", std::to_string(round % 3)};
    contents.push_back(snapshotOf(contents));
    const auto pin = store.pin(blobOf(contents.back()));
    for (const std::string& bytes : contents) {
      if (!has(bytes)) put(bytes);
    }
    for (const std::string& bytes : contents) EXPECT_EQ(store.read(blobOf(bytes)), bytes);
  }
  done = true;
  trimmer.join();
}

}  // namespace
}  // namespace testd
